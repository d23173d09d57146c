//! The keys and values that the game reads and sets, and what they were at the last save.
//!
//! Here a *save* is a call of `take_changes`. From then on the journal has the changes, whether or
//! not they reach the disk.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hasher};
use std::iter::zip;

use hashbrown::{DefaultHashBuilder, HashTable, hash_table};
use smallvec::SmallVec;

use crate::journal::{self, Changes, Journal, MAX_SIZE, Record, Records};
use crate::value::{Token, int_len, tag, take_tagged};

/// The most unused memory that a buffer keeps for next time, in bytes.
pub(crate) const MAX_SPARE: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Table {
    entries: Entries,
    /// A record for each key that has changed since the last save, with the value that it had then.
    /// A key that was removed and set again has more records, and its first counts.
    undo: Vec<u8>,
    /// How long `undo` may get before the records that do not count are swept out.
    sweep_at: usize,
    /// How many saves there have been.
    saves: u64,
    /// The size of all keys and values at the last save.
    saved_size: usize,
}

/// Unlike a `HashMap`, it hashes a key in one step, and lets a new entry be filled in place.
#[derive(Default)]
struct Entries(HashTable<Entry>, DefaultHashBuilder);

#[derive(Default)]
struct Entry {
    key: SmallVec<[u8; 32]>,
    value: Value,
    /// The number, from 1, of the save that its last change belongs to. While that save is still to
    /// come, `undo` has a record of it.
    save: u64,
}

enum Value {
    /// Not encoded, since a varint takes as long to read or write as its key takes to find.
    Int(i64),
    Encoded(Bytes),
}

/// An encoded value. A number or a short string needs no allocation.
type Bytes = SmallVec<[u8; 16]>;

impl Default for Value {
    fn default() -> Self {
        Self::Encoded(Bytes::new())
    }
}

impl Value {
    #[inline(always)]
    fn new(encoded: &[u8]) -> Self {
        let other = || Self::Encoded(Bytes::from_slice(encoded));
        take_tagged(&mut { encoded }, tag::INT).map_or_else(other, Self::Int)
    }

    fn encoded(&self) -> Cow<'_, Bytes> {
        match self {
            Self::Int(n) => Cow::Owned(Token::Int(*n).encoded()),
            Self::Encoded(bytes) => Cow::Borrowed(bytes),
        }
    }
}

#[inline(always)]
fn hash(hasher: &DefaultHashBuilder, key: &[u8]) -> u64 {
    let mut hasher = hasher.build_hasher();
    hasher.write(key);
    hasher.finish()
}

impl Entries {
    #[inline(always)]
    fn get(&self, key: &[u8]) -> Option<&Value> {
        let entry = self.0.find(hash(&self.1, key), |entry| *entry.key == *key);
        Some(&entry?.value)
    }

    /// A new entry has an empty value.
    #[inline(always)]
    fn get_or_insert(&mut self, key: &[u8]) -> &mut Entry {
        let (has_key, rehash) = (
            |e: &Entry| *e.key == *key,
            |e: &Entry| hash(&self.1, &e.key),
        );
        let vacant = match self.0.entry(hash(&self.1, key), has_key, rehash) {
            hash_table::Entry::Occupied(entry) => return entry.into_mut(),
            hash_table::Entry::Vacant(vacant) => vacant,
        };
        let entry = vacant.insert(Entry::default()).into_mut();
        // The key is copied in place: moving bytes that were just copied stalls the processor.
        entry.key.extend_from_slice(key);
        entry
    }

    /// Makes a record the key's saved state.
    #[inline(always)]
    fn apply(&mut self, Record { key, value }: Record<'_>) {
        if !value.is_empty() {
            let entry = self.get_or_insert(key);
            (entry.value, entry.save) = (Value::new(value), 0);
        } else if let Ok(entry) = self.0.find_entry(hash(&self.1, key), |e| *e.key == *key) {
            entry.remove();
        }
    }

    /// The records in `undo` that count: each key's first, unless the key has come and gone.
    fn old_records<'a>(&self, undo: &'a [u8]) -> Vec<Record<'a>> {
        let mut olds = journal::first_of_each_key(Records(undo).collect());
        olds.retain(|old| !old.value.is_empty() || self.get(old.key).is_some());
        olds
    }
}

impl Table {
    /// The table that the journal's saved records describe.
    pub(crate) fn replay(journal: &Journal) -> Self {
        let mut table = Self::default();
        table.entries.0 = HashTable::with_capacity(journal.key_count);
        Records(&journal.saved).for_each(|record| table.entries.apply(record));
        table.saved_size = table.size();
        table
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.0.len()
    }

    /// The size of all keys and values.
    pub(crate) fn size(&self) -> usize {
        let size = |entry: &Entry| match &entry.value {
            Value::Int(n) => entry.key.len() + int_len(*n),
            Value::Encoded(bytes) => entry.key.len() + bytes.len(),
        };
        self.entries.0.iter().map(size).sum()
    }

    /// Every key, in no order.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.0.iter().flat_map(|e| str::from_utf8(&e.key))
    }

    /// The encoded value. Empty if the key has none.
    pub(crate) fn get(&self, key: impl AsRef<[u8]>) -> Cow<'_, Bytes> {
        let value = self.entries.get(key.as_ref());
        value.map(Value::encoded).unwrap_or_default()
    }

    /// The token that the value starts with.
    #[inline(always)]
    pub(crate) fn token(&self, key: &str) -> Option<Token<'_>> {
        match self.entries.get(key.as_bytes())? {
            Value::Int(n) => Some(Token::Int(*n)),
            Value::Encoded(bytes) => Token::read(&mut &bytes[..]),
        }
    }

    /// Sets a key to an encoded value, or removes it if that is empty.
    pub(crate) fn set(&mut self, key: &str, value: &[u8]) {
        let key = key.as_bytes();
        *self.change(key) = Value::new(value);
        if value.is_empty() {
            self.entries.apply(Record { key, value });
            // Keys that come and go between two saves must not pile up.
            if self.undo.len() > self.sweep_at + 4096 {
                self.undo = journal::concat(&self.entries.old_records(&self.undo));
                self.sweep_at = 2 * self.undo.len();
            }
        }
    }

    /// Sets a key to a scalar, in the memory of its old value if it can.
    #[inline(always)]
    pub(crate) fn set_token(&mut self, key: &str, token: Token<'_>) {
        match (self.change(key.as_bytes()), token) {
            (value, Token::Int(n)) => *value = Value::Int(n),
            (value @ Value::Int(_), _) => *value = Value::Encoded(token.encoded()),
            (Value::Encoded(bytes), _) => {
                bytes.clear();
                token.write(bytes);
                // A small value must not keep the memory of a large one that it replaced.
                if bytes.capacity() - bytes.len() > MAX_SPARE.min(3 * bytes.len() + 4096) {
                    bytes.shrink_to_fit();
                }
            }
        }
    }

    /// The key's value, once `undo` has a record of it.
    #[inline(always)]
    fn change(&mut self, key: &[u8]) -> &mut Value {
        let entry = self.entries.get_or_insert(key);
        if entry.save <= self.saves {
            entry.save = self.saves + 1;
            let value = &entry.value.encoded();
            Record { key, value }.write(&mut self.undo);
        }
        &mut entry.value
    }

    /// Goes back to the last save.
    pub(crate) fn discard(&mut self) {
        for old in self.entries.old_records(&std::mem::take(&mut self.undo)) {
            self.entries.apply(old);
        }
    }

    /// A record of each value that differs from the last save's. They now count as saved.
    ///
    /// `None` if the table is past `MAX_SIZE`. Nothing has then been copied or changed.
    pub(crate) fn take_changes(&mut self) -> Option<Changes> {
        let olds = self.entries.old_records(&self.undo);
        let values = Vec::from_iter(olds.iter().map(|old| self.get(old.key)));
        let (mut changed, mut size) = (Vec::new(), self.saved_size);
        for (old, value) in zip(olds, &values) {
            let new = Record { value, ..old };
            size = size + new.size() - old.size();
            changed.extend((new.value != old.value).then_some(new));
        }
        let records = (size <= MAX_SIZE).then(|| journal::concat(&changed))?;
        // The same keys are likely to change again, and a warm `set` must not allocate.
        self.undo.clear();
        self.undo.reserve(records.len().min(MAX_SPARE));
        self.undo.shrink_to(MAX_SPARE);
        (self.saves, self.saved_size, self.sweep_at) = (self.saves + 1, size, 0);
        Some(Changes { records, size })
    }
}
