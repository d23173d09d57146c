//! Finds the assets that someone still holds, without keeping any alive, and decodes each once.
//!
//! A decoder may wait for assets of any loader. Its thread blocks only for an [`Entry`] that another
//! thread is decoding, and never if that would close a cycle:
//!
//! ```text
//! thread 1 --waits for--> "sword" --is decoded by--> thread 2
//!    ^                                                  |
//!    '--is decoded by-- "knight" <------refused---------'
//! ```

use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread::{self, ThreadId};
use std::{cell::Cell, iter};

use hashbrown::HashMap;

use super::Cause;
use crate::job::lock;

thread_local! {
    #[allow(clippy::missing_const_for_thread_local, reason = "a false alarm on Android")]
    static IS_IN_DECODER: Cell<bool> = const { Cell::new(false) };
}
/// A cycle may pass through several loaders, so this list is of the whole process.
static WAITS: Mutex<Vec<Wait>> = Mutex::new(Vec::new());

/// A thread, and the entry that it waits for.
type Wait = (ThreadId, Arc<Entry<dyn Send>>);
pub(super) type Cache<T> = HashMap<Arc<str>, Arc<Entry<Weak<T>>>>;

/// Makes room for more names. Forgetting the unloaded ones only when the table would grow costs a
/// constant for each name.
pub(super) fn reserve<T: Send + Sync + 'static>(cache: &mut Cache<T>, more: usize) {
    if cache.len() + more > cache.capacity() {
        cache.retain(|_, entry| Arc::strong_count(entry) > 1 || entry.get().is_some());
        cache.reserve(cache.len() + more);
    }
}

/// Whether this thread is inside a decoder, of any loader.
pub(super) fn is_in_decoder() -> bool {
    IS_IN_DECODER.get()
}

/// One name's asset, for as long as someone holds it. `A` is a `Weak<T>`.
#[derive(Default)]
pub(super) struct Entry<A: ?Sized> {
    decoded_by: Mutex<Option<ThreadId>>,
    /// Locked while the asset is decoded, so that two loads never both do so.
    asset: Mutex<A>,
}

impl<T: Send + Sync + 'static> Entry<Weak<T>> {
    /// The asset, if it is in memory. It never waits.
    pub(super) fn get(&self) -> Option<Arc<T>> {
        self.asset.try_lock().ok()?.upgrade()
    }

    pub(super) fn get_or_decode(
        self: &Arc<Self>,
        decode: impl FnOnce() -> Result<T, Cause>,
    ) -> Result<Arc<T>, Cause> {
        let free = self.asset.try_lock().ok();
        let mut known = free.map_or_else(|| self.wait(), Ok)?;
        if let Some(asset) = known.upgrade() {
            return Ok(asset);
        }
        *lock(&self.decoded_by) = Some(thread::current().id());
        let was_in_decoder = IS_IN_DECODER.replace(true);
        let decoded = decode();
        IS_IN_DECODER.set(was_in_decoder);
        *lock(&self.decoded_by) = None;
        let asset = Arc::new(decoded?);
        *known = Arc::downgrade(&asset);
        Ok(asset)
    }

    /// Waits for the thread that is decoding the asset, unless that one waits for this one.
    fn wait(self: &Arc<Self>) -> Result<MutexGuard<'_, Weak<T>>, Cause> {
        let (this, mut waits) = (thread::current().id(), lock(&WAITS));
        let first = *lock(&self.decoded_by);
        let next = |id: &ThreadId| *lock(&waits.iter().find(|wait| wait.0 == *id)?.1.decoded_by);
        if iter::successors(first, next).any(|id| id == this) {
            return Err("the load needs an asset whose decoder is waiting for it".into());
        }
        waits.push((this, self.clone()));
        drop(waits);
        let asset = lock(&self.asset);
        lock(&WAITS).retain(|(id, _)| *id != this);
        Ok(asset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unloaded_names_are_forgotten_and_held_ones_are_not() {
        let mut cache = Cache::new();
        let entry = cache.entry("held".into()).or_default();
        let _held = entry.get_or_decode(|| Ok(7));
        for name in 0..10_000 {
            reserve(&mut cache, 1);
            cache.insert(name.to_string().into(), Arc::default());
        }
        assert!(cache.len() < 20 && cache.contains_key("held"));
    }
}
