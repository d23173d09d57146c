//! The threads that run decoders, and which of them waits for which.
//!
//! A decoder may wait for assets of any loader, so these two lists are of the whole process. A
//! decoder's thread blocks only for an [`Entry`] that another thread is decoding, and never if that
//! would close a cycle:
//!
//! ```text
//! thread 1 --waits for--> "sword" --is decoded by--> thread 2
//!    ^                                                  |
//!    '--is decoded by-- "knight" <------refused---------'
//! ```

use std::iter;
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread::{self, ThreadId};

use super::Cause;
use crate::job::lock;

static DECODERS: Mutex<Vec<ThreadId>> = Mutex::new(Vec::new());
static WAITS: Mutex<Vec<Wait>> = Mutex::new(Vec::new());

/// A thread, and the entry that it waits for.
type Wait = (ThreadId, Arc<Entry<dyn Send>>);

/// Marks this thread as one that runs decoders, until it is dropped.
pub(super) struct Decoder(ThreadId);

impl Decoder {
    pub(super) fn enter() -> Self {
        let id = thread::current().id();
        lock(&DECODERS).push(id);
        Self(id)
    }

    pub(super) fn is_this_thread() -> bool {
        lock(&DECODERS).contains(&thread::current().id())
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        lock(&DECODERS).retain(|id| *id != self.0);
    }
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
        let decoded = decode();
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
