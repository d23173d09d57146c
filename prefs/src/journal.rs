//! The saver's own copy of the records: those that are saved, and those that are waiting to be.

use std::cmp::Reverse;

use crate::record::{self, Records};

/// The most that one file's keys and values may come to, in bytes: 1 GiB.
pub const MAX_SIZE: usize = 1 << 30;

/// What a save hands to the saver. A later record replaces an earlier one of the same key.
#[derive(Default)]
pub(crate) struct Changes {
    pub(crate) records: Vec<u8>,
    /// The size of all keys and values once these records are applied.
    pub(crate) data_size: usize,
    /// The game has set a key, if only to the value that it had. It then expects a save to be there.
    pub(crate) was_set: bool,
    /// Records of the values that `records` overwrite, and whose last load was not whole.
    pub(crate) unread: Vec<u8>,
}

impl Changes {
    /// Adds the changes of a later save.
    pub(crate) fn merge(&mut self, newer: Self) {
        self.data_size = newer.data_size;
        self.was_set |= newer.was_set;
        // Of two unread values of one key, the older one counts: it is the one that is saved.
        self.unread.splice(..0, newer.unread);
        if self.records.is_empty() {
            self.records = newer.records;
            return;
        }
        self.records.extend(newer.records);

        // Waiting and failed saves must not pile up in memory. But dropping the replaced records
        // copies all the others, so it waits until they come to twice the data.
        if self.records.len() > 2 * self.data_size {
            let latest = record::last_of_each_key(Records::new(&self.records));
            self.records = record::concat(&latest);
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
        self.snapshot_with(&self.pending.records)
    }

    /// One record for each key that has a value once `newer` is applied to the saved records.
    pub(crate) fn snapshot_with(&self, newer: &[u8]) -> Vec<u8> {
        let saved = Records::new(&self.saved);
        let mut live = record::last_of_each_key(saved.chain(Records::new(newer)));
        live.retain(|record| !record.is_removal());

        // Opening a file branches on each record's lengths. When records of the same lengths come
        // together, the processor predicts those branches.
        live.sort_by_key(|record| Reverse((record.key.len(), record.value.len())));
        record::concat(&live)
    }
}
