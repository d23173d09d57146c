//! Records of sets and removals, as they stand in the file, and the saver's own copy of them.

use std::cmp::Reverse;

use hashbrown::HashMap;

use crate::value::{put, take_bytes};

/// The most that one file's keys and values may come to, in bytes: 1 GiB.
pub const MAX_SIZE: usize = 1 << 30;

/// A key and its new value. No value is empty, so an empty one removes the key.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub(crate) key: &'a [u8],
    pub(crate) value: &'a [u8],
}

impl Record<'_> {
    #[inline]
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        for field in [self.key, self.value] {
            put(out, &field.len());
            out.extend_from_slice(field);
        }
    }
}

/// Reads records until what is left, in the field, is not one.
pub(crate) struct Records<'a>(pub(crate) &'a [u8]);

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Record<'a>> {
        let mut rest = self.0;
        let (key, value) = (take_bytes(&mut rest)?, take_bytes(&mut rest)?);
        self.0 = rest;
        Some(Record { key, value })
    }
}

/// How many records `bytes` is, if it is nothing else and every key is text.
pub(crate) fn count(bytes: &[u8]) -> Option<usize> {
    let mut records = Records(bytes);
    let is_text = |key: &[u8]| key.is_ascii() || str::from_utf8(key).is_ok();
    let count = records.try_fold(0, |count, record| is_text(record.key).then_some(count + 1));
    count.filter(|_| records.0.is_empty())
}

/// The last record of each key, in the order in which the keys first came.
fn latest(bytes: &[u8], keys: usize) -> Vec<Record<'_>> {
    let mut positions = HashMap::with_capacity(keys);
    let mut latest = Vec::with_capacity(keys);
    for record in Records(bytes) {
        let position = *positions.entry(record.key).or_insert(latest.len());
        match latest.get_mut(position) {
            Some(earlier) => *earlier = record,
            None => latest.push(record),
        }
    }
    latest
}

/// What a save hands to the saver.
#[derive(Default)]
pub(crate) struct Changes {
    pub(crate) records: Vec<u8>,
    /// No less than the length of a snapshot that includes them.
    pub(crate) live: usize,
}

/// Everything saved, then everything that is waiting to be.
///
/// A whole new file can be written from this alone. So a compaction needs neither the game's table,
/// which would cost the game a frame, nor the old file, which may be what has failed.
#[derive(Default)]
pub(crate) struct Journal {
    records: Vec<u8>,
    saved: usize,
    /// From the newest `Changes`.
    live: usize,
    /// About how many keys there are, for a table to make room by.
    pub(crate) keys: usize,
}

impl Journal {
    /// A journal in which all of `records` are saved.
    pub(crate) fn new(records: Vec<u8>, keys: usize) -> Self {
        let saved = records.len();
        Self {
            records,
            saved,
            live: saved,
            keys,
        }
    }

    pub(crate) fn saved(&self) -> &[u8] {
        &self.records[..self.saved]
    }

    pub(crate) fn pending(&self) -> &[u8] {
        &self.records[self.saved..]
    }

    /// Whether so much has been removed or has shrunk that the save at hand should compact.
    pub(crate) fn is_mostly_dead(&self) -> bool {
        !self.pending().is_empty() && self.saved / 4 > self.live + (1 << 19)
    }

    pub(crate) fn add(&mut self, Changes { records, live }: Changes) {
        self.live = live;
        // What a failed save left is merged with this, or a full disk would fill the memory too.
        let merge = !self.pending().is_empty();
        self.records.extend(records);
        if merge {
            let pending = self.records.split_off(self.saved);
            latest(&pending, 0)
                .iter()
                .for_each(|record| record.write(&mut self.records));
        }
    }

    pub(crate) fn mark_saved(&mut self) {
        self.saved = self.records.len();
    }

    pub(crate) fn forget_pending(&mut self) {
        self.records.truncate(self.saved);
    }

    /// One record for each key that has a value, as it will be once the pending ones are saved.
    pub(crate) fn snapshot(&self) -> Self {
        let mut live = latest(&self.records, self.keys);
        live.retain(|record| !record.value.is_empty());
        // Reading a record branches on its lengths at every step. In runs, that is predicted.
        live.sort_by_key(|record| Reverse((record.key.len(), record.value.len())));
        let mut records = Vec::new();
        live.iter().for_each(|record| record.write(&mut records));
        Self::new(records, live.len())
    }
}
