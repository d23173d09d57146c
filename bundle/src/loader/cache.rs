//! Finds the assets that someone still holds, without keeping any alive, and decodes each once.

use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread::{self, ThreadId};

use hashbrown::HashMap;

use super::assets::Cause;
use super::waits::{self, Awaited};
use crate::job::lock;

/// An entry for each name that is loaded or being loaded, and for some that no longer are.
pub(super) struct Cache<T> {
    entries: HashMap<Arc<str>, Arc<Entry<T>>>,
}

impl<T: Send + Sync + 'static> Cache<T> {
    pub(super) fn new() -> Self {
        Self {
            entries: HashMap::new(),
        }
    }

    /// Makes room for `more` names. The unloaded names are forgotten only when the table would grow,
    /// so that this takes constant time for each name.
    pub(super) fn reserve(&mut self, more: usize) {
        if self.entries.len() + more <= self.entries.capacity() {
            return;
        }
        self.entries.retain(|_, entry| {
            let is_being_loaded = Arc::strong_count(entry) > 1;
            is_being_loaded || entry.get().is_some()
        });
        self.entries.reserve(self.entries.len() + more);
    }

    /// The entry of `name`, which is made if there is none.
    pub(super) fn entry(&mut self, name: &Arc<str>) -> Arc<Entry<T>> {
        let entry = self.entries.entry(name.clone()).or_insert_with(Entry::new);
        entry.clone()
    }
}

/// One name's asset, for as long as someone holds it.
pub(super) struct Entry<T> {
    decoded_by: Mutex<Option<ThreadId>>,
    /// Locked while the asset is decoded, so that two loads never both do so.
    asset: Mutex<Weak<T>>,
}

impl<T: Send + Sync + 'static> Entry<T> {
    fn new() -> Arc<Self> {
        Arc::new(Self {
            decoded_by: Mutex::new(None),
            asset: Mutex::new(Weak::new()),
        })
    }

    /// The asset, if it is in memory. It never waits.
    pub(super) fn get(&self) -> Option<Arc<T>> {
        self.asset.try_lock().ok()?.upgrade()
    }

    /// The asset, from memory, from a thread that is decoding it now, or else from `decode`.
    pub(super) fn get_or_decode(
        self: &Arc<Self>,
        decode: impl FnOnce() -> Result<T, Cause>,
    ) -> Result<Arc<T>, Cause> {
        let mut known = self.lock_asset()?;
        if let Some(asset) = known.upgrade() {
            return Ok(asset);
        }
        *lock(&self.decoded_by) = Some(thread::current().id());
        let decoded = waits::run_decoder(decode);
        *lock(&self.decoded_by) = None;

        let asset = Arc::new(decoded?);
        *known = Arc::downgrade(&asset);
        Ok(asset)
    }

    /// Waits for the thread that is decoding the asset, unless that one waits for this one.
    fn lock_asset(self: &Arc<Self>) -> Result<MutexGuard<'_, Weak<T>>, Cause> {
        if let Ok(asset) = self.asset.try_lock() {
            return Ok(asset);
        }
        if waits::begin(self.clone()).is_err() {
            return Err("the load needs an asset whose decoder is waiting for it".into());
        }
        let asset = lock(&self.asset);
        waits::end();
        Ok(asset)
    }
}

impl<T: Send + Sync> Awaited for Entry<T> {
    fn decoded_by(&self) -> Option<ThreadId> {
        *lock(&self.decoded_by)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unloaded_names_are_forgotten_and_held_ones_are_not() {
        let mut cache = Cache::new();
        let _held = cache.entry(&"held".into()).get_or_decode(|| Ok(7));
        for name in 0..10_000 {
            cache.reserve(1);
            cache.entry(&name.to_string().into());
        }
        assert!(cache.entries.len() < 20 && cache.entries.contains_key("held"));
    }
}
