//! The stamp that ends each save, by which a handle knows its own file with one small read.

use std::io::{Read, Seek};

use super::blocks;
use super::frame::{Frame, HEAD_LEN, LogEnd};
use crate::record::Record;

/// A record that removes a key that no game has: a NUL, then half of the file's fingerprint in hex.
/// So a reader needs to know nothing of stamps.
pub(super) struct Stamp {
    record: Vec<u8>,
}

impl Stamp {
    /// The key's length, the NUL, eight hex digits, and the length of the empty value.
    pub(super) const LEN: usize = 1 + 1 + 8 + 1;

    /// The stamp for a save that adds `records` at `end`.
    pub(super) fn new(end: LogEnd, records: &[u8]) -> Self {
        // The stamp cannot hash itself, so it names the fingerprint as it would be without it.
        let unstamped = Frame::new(end.at, end.number, records);
        let fingerprint = end.after(&unstamped).fingerprint;
        let key = format!("\0{:08x}", fingerprint >> 32);

        let mut record = Vec::with_capacity(Self::LEN);
        Record::removal(key.as_bytes()).write(&mut record);
        Self { record }
    }

    pub(super) fn as_bytes(&self) -> &[u8] {
        &self.record
    }

    /// Whether the file has this stamp just before `end`, and no frame after it.
    pub(super) fn ends_log_of(&self, file: &mut (impl Read + Seek), end: LogEnd) -> bool {
        let Ok(tail) = blocks::read(file, end.at - Self::LEN..end.at + HEAD_LEN) else {
            return false;
        };
        let (found, next_head) = tail.split_at(Self::LEN);
        found == self.record && next_head == [0; HEAD_LEN]
    }
}
