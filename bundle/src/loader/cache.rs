//! Finds the assets that someone still holds, without keeping any alive.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, Weak};

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::job::lock;

pub(super) struct Cache<T> {
    entries: Mutex<HashTable<Arc<Entry<T>>>>,
    pub(super) hasher: DefaultHashBuilder,
}

/// One name and its asset.
pub(super) struct Entry<T> {
    pub(super) name: Box<str>,
    /// Kept, so that no table has to go back to the name as it grows.
    pub(super) hash: u64,
    /// Locked while decoding, so that two loads never both decode it.
    asset: Mutex<Weak<T>>,
}

impl<T> Cache<T> {
    pub(super) fn new() -> Self {
        let (entries, hasher) = Default::default();
        Self { entries, hasher }
    }

    /// The one entry for `name`.
    pub(super) fn entry(&self, name: &str) -> Arc<Entry<T>> {
        let (hash, mut entries) = (self.hasher.hash_one(name), lock(&self.entries));
        if let Some(known) = entries.find(hash, |entry| *entry.name == *name) {
            return Arc::clone(known);
        }
        // Forgetting unloaded names only when the table would grow costs a constant for each name.
        if entries.len() == entries.capacity() {
            entries.retain(|entry| Arc::strong_count(entry) > 1 || entry.is_held());
            let room = entries.len() + 1;
            entries.reserve(room, |entry| entry.hash);
        }
        let (name, asset) = (name.into(), Mutex::default());
        let entry = Arc::new(Entry { name, hash, asset });
        entries.insert_unique(hash, Arc::clone(&entry), |entry| entry.hash);
        entry
    }
}

impl<T> Entry<T> {
    /// The asset, if it is in memory. Never waits for a decoder.
    pub(super) fn peek(&self) -> Option<Arc<T>> {
        self.asset.try_lock().ok()?.upgrade()
    }

    pub(super) fn get_or_decode<E>(
        &self,
        decode: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let mut known = lock(&self.asset);
        if let Some(asset) = known.upgrade() {
            return Ok(asset);
        }
        let asset = Arc::new(decode()?);
        *known = Arc::downgrade(&asset);
        Ok(asset)
    }

    fn is_held(&self) -> bool {
        lock(&self.asset).strong_count() > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unloaded_names_are_forgotten_and_held_ones_are_not() {
        let cache = Cache::new();
        let load = |name: usize| {
            let entry = cache.entry(&name.to_string());
            entry.get_or_decode(|| Ok::<_, ()>(name)).unwrap()
        };
        let held = load(0);
        (1..10_000).for_each(|name| drop(load(name)));
        assert!(lock(&cache.entries).len() < 20);
        assert!(Arc::ptr_eq(&held, &load(0)));
    }
}
