//! The keys and encoded values that the game reads and sets, and what they were at the last save.

use std::hash::{BuildHasher, Hasher};

use hashbrown::{DefaultHashBuilder, HashTable};
use smallvec::SmallVec;

use crate::journal::{self, Changes, MAX_SIZE, Record, Records};

/// The most unused memory that a buffer keeps for next time, in bytes.
pub(crate) const MAX_SPARE: usize = 1 << 20;

/// An encoded value. A number or a short string needs no allocation.
pub(crate) type Value = SmallVec<[u8; 16]>;

#[derive(Default)]
pub(crate) struct Table {
    entries: Entries,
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
    key: SmallVec<[u8; 32]>,
    /// Empty if the key has been removed since the last save.
    value: Value,
    changed: bool,
}

/// Unlike a `HashMap`, it lets a new entry be filled in place, which makes opening much faster.
#[derive(Default)]
struct Entries(HashTable<Entry>, DefaultHashBuilder);

#[inline(always)]
fn hash(hasher: &DefaultHashBuilder, key: &[u8]) -> u64 {
    let mut hasher = hasher.build_hasher();
    hasher.write(key);
    hasher.finish()
}

/// As `SmallVec::from_slice`, in place: moving bytes that were just copied stalls the processor.
#[inline(always)]
fn assign<const N: usize>(to: &mut SmallVec<[u8; N]>, bytes: &[u8]) {
    if bytes.len() <= N {
        *to = SmallVec::from_buf_and_len([0; N], bytes.len());
        to.copy_from_slice(bytes);
    } else {
        *to = SmallVec::from_slice(bytes);
    }
}

impl Entries {
    #[inline(always)]
    fn get_or_insert(&mut self, key: &[u8]) -> &mut Entry {
        let (hash_of, has_key) = (|key: &[u8]| hash(&self.1, key), |e: &Entry| *e.key == *key);
        let entry = self
            .0
            .entry(hash_of(key), has_key, |entry| hash_of(&entry.key));
        let entry = entry.or_insert_with(Entry::default).into_mut();
        if entry.key.is_empty() {
            assign(&mut entry.key, key);
        }
        entry
    }

    fn remove(&mut self, key: &[u8]) {
        if let Ok(entry) = self.0.find_entry(hash(&self.1, key), |e| *e.key == *key) {
            entry.remove();
        }
    }

    /// Makes a record the key's saved state.
    #[inline(always)]
    fn apply(&mut self, Record { key, value }: Record<'_>) {
        if value.is_empty() {
            return self.remove(key);
        }
        let entry = self.get_or_insert(key);
        entry.changed = false;
        assign(&mut entry.value, value);
    }
}

impl Table {
    /// The table that saved records describe. `keys` is about how many keys they set.
    pub(crate) fn replay(records: &[u8], keys: usize) -> Self {
        let mut table = Self::default();
        table.entries.0 = HashTable::with_capacity(keys);
        for record in Records(records) {
            table.entries.apply(record);
        }
        table.len = table.entries.0.len();
        table.saved_size = table.records().map(|record| record.size()).sum();
        table
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The encoded value. Empty if the key has none.
    #[inline(always)]
    pub(crate) fn get(&self, key: &(impl AsRef<[u8]> + ?Sized)) -> &[u8] {
        let key = key.as_ref();
        let Entries(entries, hasher) = &self.entries;
        let entry = entries.find(hash(hasher, key), |entry| *entry.key == *key);
        entry.map_or(&[], |entry| &entry.value)
    }

    /// Every key that has a value, in no order.
    pub(crate) fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let live = self.entries.0.iter().filter(|e| !e.value.is_empty());
        live.map(|Entry { key, value, .. }| Record { key, value })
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
        self.set_with(key, |value| assign(value, encoded));
    }

    /// As `set`, to what `write` appends to an empty value.
    #[inline]
    pub(crate) fn set_with(&mut self, key: &str, write: impl FnOnce(&mut Value)) {
        let key = key.as_bytes();
        // Keys that come and go between two saves must not pile up.
        if self.entries.0.len() > self.sweep_at.max(2 * self.len) + 64 {
            self.sweep();
        }
        let Entry { value, changed, .. } = self.entries.get_or_insert(key);
        if !std::mem::replace(changed, true) {
            Record { key, value }.write(&mut self.undo);
        }
        self.len -= usize::from(!value.is_empty());
        value.clear();
        write(value);
        self.len += usize::from(!value.is_empty());
        // A small value must not keep the memory of a large one that it replaced.
        if value.spilled() && value.capacity() - value.len() > MAX_SPARE.min(3 * value.len() + 4096)
        {
            value.shrink_to_fit();
        }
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
        self.sweep_at = 2 * self.entries.0.len();
    }

    /// Goes back to the last save.
    pub(crate) fn discard(&mut self) {
        for old in Records(&std::mem::take(&mut self.undo)) {
            self.entries.apply(old);
        }
        self.len = self.entries.0.len();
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
            match self.entries.get_or_insert(key) {
                entry if entry.value.is_empty() => self.entries.remove(key),
                entry => entry.changed = false,
            }
        }
        // The same keys are likely to change again, and a warm `set` must not allocate.
        self.undo.clear();
        self.undo.reserve(records.len().min(MAX_SPARE));
        self.undo.shrink_to(MAX_SPARE);
        (self.saved_size, self.sweep_at) = (size, 0);
        Some(Changes { records, size })
    }
}
