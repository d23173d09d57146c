//! The keys and encoded values that the game reads and sets, and what they were at the last save.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::journal::{self, Changes, MAX_SIZE, Record, Records};

/// The most unused memory that a buffer keeps for next time, in bytes.
pub(crate) const MAX_SPARE: usize = 1 << 20;

pub(crate) type Value = SmallVec<[u8; 16]>;

#[derive(Default)]
pub(crate) struct Table {
    entries: HashMap<SmallVec<[u8; 32]>, Entry>,
    /// One record for each changed entry, with the value that it had at the last save.
    undo: Vec<u8>,
    /// How many entries have a value.
    len: usize,
    /// The size of all keys and values at the last save.
    saved_size: usize,
    /// How many entries there may be before those of removed keys are swept out.
    sweep_at: usize,
}

#[derive(Default)]
struct Entry {
    /// Empty if the key has been removed since the last save.
    value: Value,
    changed: bool,
}

impl Table {
    /// The table that saved records describe. `keys` is about how many keys they set.
    pub(crate) fn replay(records: &[u8], keys: usize) -> Self {
        let mut table = Self::default();
        table.entries.reserve(keys);
        Records(records).for_each(|record| table.put_saved(record));
        table.len = table.entries.len();
        table.saved_size = table.records().map(|record| record.size()).sum();
        table
    }

    fn put_saved(&mut self, Record { key, value }: Record<'_>) {
        if value.is_empty() {
            self.entries.remove(key);
        } else {
            let (value, changed) = (Value::from_slice(value), false);
            self.entries
                .insert(SmallVec::from_slice(key), Entry { value, changed });
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The encoded value. Empty if the key has none.
    #[inline]
    pub(crate) fn get(&self, key: &[u8]) -> &[u8] {
        self.entries.get(key).map_or(&[], |entry| &entry.value)
    }

    /// Every key that has a value, in no order.
    fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let live = self
            .entries
            .iter()
            .filter(|(_, entry)| !entry.value.is_empty());
        live.map(|(key, Entry { value, .. })| Record { key, value })
    }

    /// Every key and its value, sorted by key.
    pub(crate) fn sorted(&self) -> Vec<(&str, &[u8])> {
        let records = self.records();
        let as_text = records.filter_map(|r| Some((str::from_utf8(r.key).ok()?, r.value)));
        let mut sorted = Vec::from_iter(as_text);
        sorted.sort_unstable();
        sorted
    }

    /// Sets a key to an encoded value, or removes it if that is empty.
    pub(crate) fn set(&mut self, key: &str, encoded: &[u8]) {
        self.set_with(key.as_bytes(), |value| {
            value.reserve_exact(encoded.len());
            value.extend_from_slice(encoded);
        });
    }

    /// As `set`, to what `write` appends to an empty value.
    #[inline]
    pub(crate) fn set_with(&mut self, key: &[u8], write: impl FnOnce(&mut Value)) {
        let value = match self.entries.get_mut(key) {
            Some(entry) if entry.changed => &mut entry.value,
            _ => return self.first_change(key, write),
        };
        self.len -= usize::from(!value.is_empty());
        value.clear();
        write(value);
        self.len += usize::from(!value.is_empty());
        if value.capacity() - value.len() > MAX_SPARE.min(3 * value.len() + 4096) {
            value.shrink_to_fit();
        }
    }

    #[inline(never)]
    fn first_change(&mut self, key: &[u8], write: impl FnOnce(&mut Value)) {
        if self.entries.len() > self.sweep_at.max(2 * self.len) + 64 {
            self.sweep();
        }
        let entry = self.entries.raw_entry_mut().from_key(key);
        let (_, entry) = entry.or_insert_with(|| (SmallVec::from_slice(key), Entry::default()));
        entry.changed = true;
        let value = &entry.value;
        Record { key, value }.write(&mut self.undo);
        self.set_with(key, write);
    }

    /// Forgets the keys that were both added and removed since the last save.
    fn sweep(&mut self) {
        for old in Records(&std::mem::take(&mut self.undo)) {
            if old.value.is_empty() && self.get(old.key).is_empty() {
                self.entries.remove(old.key);
            } else {
                old.write(&mut self.undo);
            }
        }
        self.sweep_at = 2 * self.entries.len();
    }

    /// Goes back to the last save.
    pub(crate) fn discard(&mut self) {
        let undo = std::mem::take(&mut self.undo);
        for old in Records(&undo) {
            self.len -= usize::from(!self.get(old.key).is_empty());
            self.len += usize::from(!old.value.is_empty());
            self.put_saved(old);
        }
    }

    /// A record of each value that differs from the last save's. They now count as saved.
    ///
    /// `None` if the table is past `MAX_SIZE`. Nothing has then been copied or changed.
    pub(crate) fn take_changes(&mut self) -> Option<Changes> {
        let (mut changed, mut size) = (Vec::new(), self.saved_size);
        for old in Records(&self.undo) {
            let value = self.get(old.key);
            let new = Record { value, ..old };
            size = size + new.size() - old.size();
            changed.extend((new.value != old.value).then_some(new));
        }
        let records = (size <= MAX_SIZE).then(|| journal::concat(&changed))?;
        for Record { key, .. } in Records(&self.undo) {
            match self.entries.get_mut(key) {
                Some(entry) if !entry.value.is_empty() => entry.changed = false,
                _ => drop(self.entries.remove(key)),
            }
        }
        // The same keys are likely to change again, and a warm `set` must not allocate.
        self.undo.clear();
        self.undo.reserve(records.len().min(MAX_SPARE));
        self.undo.shrink_to(MAX_SPARE);
        self.saved_size = size;
        Some(Changes { records, size })
    }
}
