//! Records of sets and removals, as the file holds them, and the saver's own copy of them.

use std::cmp::Reverse;

use hashbrown::HashSet;

use crate::value::{put, take};

/// The most that one file's keys and values may come to, in bytes: 1 GiB.
pub const MAX_SIZE: usize = 1 << 30;

/// A key and its encoded value. No value is empty, so an empty one removes the key.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub(crate) key: &'a [u8],
    pub(crate) value: &'a [u8],
}

impl Record<'_> {
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        for field in [self.key, self.value] {
            put(out, &field.len());
            out.extend_from_slice(field);
        }
    }

    /// What the key and value count for against `MAX_SIZE`. A removal counts for nothing.
    pub(crate) fn size(&self) -> usize {
        match self.value {
            [] => 0,
            value => self.key.len() + value.len(),
        }
    }
}

/// Encodes records into memory that is allocated once, since a value may be very large.
pub(crate) fn concat(records: &[Record<'_>]) -> Vec<u8> {
    let most = records.iter().map(|r| r.key.len() + r.value.len() + 10);
    let mut out = Vec::with_capacity(most.sum());
    records.iter().for_each(|record| record.write(&mut out));
    out
}

/// Reads records until the bytes that are left do not start with one.
pub(crate) struct Records<'a>(pub(crate) &'a [u8]);

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Record<'a>> {
        let mut rest = self.0;
        let (key, value) = (take_field(&mut rest)?, take_field(&mut rest)?);
        self.0 = rest;
        Some(Record { key, value })
    }
}

#[inline(always)]
fn take_field<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    // Opening a file is mostly this, and most lengths are one byte.
    let len = match input.first()? {
        ..0x80 => usize::from(*input.split_off_first()?),
        _ => take(input)?,
    };
    input.split_off(..len)
}

/// How many records `bytes` is, if it is nothing else and every key is text.
pub(crate) fn count(bytes: &[u8]) -> Option<usize> {
    let mut records = Records(bytes);
    let is_text = |key: &[u8]| key.is_ascii() || str::from_utf8(key).is_ok();
    let mut count = 0;
    while !records.0.is_empty() {
        records.next().filter(|record| is_text(record.key))?;
        count += 1;
    }
    Some(count)
}

pub(crate) fn first_of_each_key(mut records: Vec<Record<'_>>) -> Vec<Record<'_>> {
    let mut seen = HashSet::with_capacity(records.len());
    records.retain(|record| seen.insert(record.key));
    records
}

/// The last record of each key, the newest first.
fn latest<'a>(records: impl Iterator<Item = Record<'a>>) -> Vec<Record<'a>> {
    let mut records = Vec::from_iter(records);
    records.reverse();
    first_of_each_key(records)
}

/// What a save hands to the saver. A later record replaces an earlier one of the same key.
#[derive(Default)]
pub(crate) struct Changes {
    pub(crate) records: Vec<u8>,
    /// The size of all keys and values once these records are applied.
    pub(crate) size: usize,
}

impl Changes {
    /// Adds the changes of a later save.
    pub(crate) fn merge(&mut self, newer: Self) {
        if self.records.is_empty() {
            *self = newer;
            return;
        }
        self.size = newer.size;
        self.records.extend(newer.records);
        // Waiting and failed saves must not pile up in memory, nor each copy those before it.
        if self.records.len() > 2 * self.size {
            self.records = concat(&latest(Records(&self.records)));
        }
    }
}

/// The records that are saved, and those that are waiting to be.
///
/// A whole new file can be written from this alone. So a rewrite needs neither the game's table,
/// which would cost the game a frame, nor the old file, which may be damaged or gone.
#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) saved: Vec<u8>,
    pub(crate) pending: Changes,
    /// About how many keys `saved` had when it was read, to size the table by.
    pub(crate) key_count: usize,
    /// The file is torn, damaged, or in doubt after an error. Nothing is added to such a file: the
    /// next save rewrites it, even with nothing pending.
    pub(crate) needs_repair: bool,
}

impl Journal {
    pub(crate) fn new(saved: Vec<u8>) -> Self {
        Self {
            saved,
            ..Self::default()
        }
    }

    pub(crate) fn has_pending(&self) -> bool {
        !self.pending.records.is_empty()
    }

    /// One record for each key that has a value once the pending records are applied.
    pub(crate) fn snapshot(&self) -> Vec<u8> {
        let mut live = latest(Records(&self.saved).chain(Records(&self.pending.records)));
        live.retain(|record| !record.value.is_empty());
        // Opening branches on each record's lengths. Sorted, those branches are predicted.
        live.sort_by_key(|record| Reverse((record.key.len(), record.value.len())));
        concat(&live)
    }
}
