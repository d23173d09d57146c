//! The hash table from keys to values.

use std::hash::{BuildHasher, Hasher};

use hashbrown::{DefaultHashBuilder, HashTable, hash_table};
use smallvec::SmallVec;

use super::value::Value;
use crate::record::Record;

/// Unlike a `HashMap`, it hashes a key in one step, and lets a new entry be filled in place.
pub(super) struct Entries {
    table: HashTable<Entry>,
    hash_builder: DefaultHashBuilder,
}

#[derive(Default)]
pub(super) struct Entry {
    pub(super) key: SmallVec<[u8; 32]>,
    pub(super) value: Value,
    /// The number of the save that its last change belongs to. Saves count from 1, and 0 stands
    /// for a value that was read from a record.
    pub(super) changed_in_save: u64,
}

impl Entries {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self {
            table: HashTable::with_capacity(capacity),
            hash_builder: DefaultHashBuilder::default(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.table.len()
    }

    /// Every entry, in no order.
    pub(super) fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.table.iter()
    }

    #[inline]
    pub(super) fn get(&self, key: &[u8]) -> Option<&Value> {
        let hash = hash_key(&self.hash_builder, key);
        let entry = self.table.find(hash, |entry| *entry.key == *key)?;
        Some(&entry.value)
    }

    /// A new entry has an empty value.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the row prefs/set needs it")]
    pub(super) fn get_or_insert(&mut self, key: &[u8]) -> &mut Entry {
        let found = self.table.entry(
            hash_key(&self.hash_builder, key),
            |entry| *entry.key == *key,
            |entry| hash_key(&self.hash_builder, &entry.key),
        );
        match found {
            hash_table::Entry::Occupied(occupied) => occupied.into_mut(),
            hash_table::Entry::Vacant(vacant) => {
                // The key is copied into an entry that is already in its place. Moving bytes that
                // were just copied would stall the processor.
                let entry = vacant.insert(Entry::default()).into_mut();
                entry.key.extend_from_slice(key);
                entry
            }
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, key: &[u8]) {
        let hash = hash_key(&self.hash_builder, key);
        if let Ok(occupied) = self.table.find_entry(hash, |entry| *entry.key == *key) {
            occupied.remove();
        }
    }

    /// Expands the compressed values, and gives the size of all keys and values. `None` if that is
    /// past `max_size`; nothing has then been expanded.
    pub(super) fn expand_values(&mut self, max_size: usize) -> Option<usize> {
        let mut size = 0_usize;
        let mut compressed = Vec::new();
        for entry in &mut self.table {
            size = size.saturating_add(entry.key.len());
            match entry.value.compressed() {
                Some(value) => {
                    size = size.saturating_add(value.len);
                    compressed.push(&mut entry.value);
                }
                None => size = size.saturating_add(entry.value.encoded_len()),
            }
        }
        if size > max_size {
            return None;
        }

        for value in compressed {
            let claimed_len = value.compressed()?.len;
            value.expand();
            // One that does not expand stays as it is, and is refused when it is loaded.
            size = size - claimed_len + value.encoded_len();
        }
        Some(size)
    }

    /// Makes a record the key's saved state.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the row prefs/open needs it")]
    pub(super) fn apply(&mut self, record: Record<'_>) {
        if record.is_removal() {
            self.remove(record.key);
            return;
        }
        let entry = self.get_or_insert(record.key);
        entry.value = Value::from_encoded(record.value);
        entry.changed_in_save = 0;
    }
}

#[inline]
fn hash_key(hash_builder: &DefaultHashBuilder, key: &[u8]) -> u64 {
    let mut hasher = hash_builder.build_hasher();
    hasher.write(key);
    hasher.finish()
}
