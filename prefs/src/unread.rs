//! Remembers the values whose last load failed or dropped fields, until a save overwrites them.
//!
//! Games answer a failed load with a default, and store that. The save then keeps a copy first.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::record::{Record, Records};
use crate::table::Table;

/// Each such key, with the encoded value that it had. A load has only `&self`, hence the mutex.
#[derive(Default)]
pub(crate) struct Unread(Mutex<BTreeMap<String, Vec<u8>>>);

impl Unread {
    /// Notes that a load of `key` did not give all of `value`. An earlier such value stays noted,
    /// since that is the one that was saved.
    pub(crate) fn note_incomplete_load(&self, key: &str, value: &[u8]) {
        self.values()
            .entry(key.into())
            .or_insert_with(|| value.into());
    }

    /// Notes that a load of `key` gave all of `value`.
    pub(crate) fn note_whole_load(&self, key: &str, value: &[u8]) {
        let mut values = self.values();
        if values.get(key).is_some_and(|unread| unread == value) {
            values.remove(key);
        }
    }

    /// A record of each unread value that `table` no longer holds.
    pub(crate) fn overwritten(&self, table: &Table) -> Vec<u8> {
        let mut records = Vec::new();
        for (key, value) in self.values().iter() {
            if !table.holds(key, value) {
                Record {
                    key: key.as_bytes(),
                    value,
                }
                .write(&mut records);
            }
        }
        records
    }

    /// Forgets the unread values that `table` no longer holds.
    pub(crate) fn forget_overwritten(&self, table: &Table) {
        self.values().retain(|key, value| table.holds(key, value));
    }

    /// Notes the values in `records`, which [`overwritten`](Self::overwritten) gave.
    pub(crate) fn restore(&self, records: &[u8]) {
        let mut values = self.values();
        for record in Records::new(records) {
            let key = String::from_utf8_lossy(record.key);
            values.insert(key.into(), record.value.into());
        }
    }

    /// Whether `other` has an unread value that `table` no longer holds.
    pub(crate) fn has_overwritten_in(&self, table: &Table, other: &Table) -> bool {
        let values = self.values();
        values
            .iter()
            .any(|(key, value)| !table.holds(key, value) && other.holds(key, value))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.values().is_empty()
    }

    fn values(&self) -> MutexGuard<'_, BTreeMap<String, Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
