//! Notes which threads wait for which assets, so that decoders never wait for each other in a cycle.
//!
//! A decoder may wait for assets of any loader. Its thread blocks only for an asset that another
//! thread is decoding, and never if that would close a cycle:
//!
//! ```text
//! thread 1 --waits for--> "sword" --is decoded by--> thread 2
//!    ^                                                  |
//!    '--is decoded by-- "knight" <------refused---------'
//! ```

use std::cell::Cell;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use crate::job::lock;

thread_local! {
    #[allow(clippy::missing_const_for_thread_local, reason = "a false alarm on Android")]
    static IS_IN_DECODER: Cell<bool> = const { Cell::new(false) };
}

/// A cycle may pass through several loaders, so this list is of the whole process.
static WAITS: Mutex<Vec<Wait>> = Mutex::new(Vec::new());

/// An asset of any type that a thread can wait for.
pub(super) trait Awaited: Send + Sync {
    /// The thread that is decoding it now.
    fn decoded_by(&self) -> Option<ThreadId>;
}

struct Wait {
    thread: ThreadId,
    asset: Arc<dyn Awaited>,
}

/// The wait would never end: the asset's decoder is waiting for this thread.
pub(super) struct Cycle;

/// Whether this thread is inside a decoder, of any loader.
pub(super) fn is_in_decoder() -> bool {
    IS_IN_DECODER.get()
}

/// Runs `decode`, which must not panic. Meanwhile this thread [is in a decoder](is_in_decoder).
pub(super) fn run_decoder<T>(decode: impl FnOnce() -> T) -> T {
    let was_in_decoder = IS_IN_DECODER.replace(true);
    let decoded = decode();
    IS_IN_DECODER.set(was_in_decoder);
    decoded
}

/// Notes that this thread is about to wait for `asset`. Call [`end`] after the wait.
pub(super) fn begin(asset: Arc<dyn Awaited>) -> Result<(), Cycle> {
    let this_thread = thread::current().id();
    // The list stays locked from the search to the push, so that two threads cannot close a cycle
    // at the same moment.
    let mut waits = lock(&WAITS);
    let mut decoder = asset.decoded_by();
    while let Some(thread) = decoder {
        if thread == this_thread {
            return Err(Cycle);
        }
        let its_wait = waits.iter().find(|wait| wait.thread == thread);
        decoder = its_wait.and_then(|wait| wait.asset.decoded_by());
    }
    waits.push(Wait {
        thread: this_thread,
        asset,
    });
    Ok(())
}

/// Notes that this thread waits no longer.
pub(super) fn end() {
    let this_thread = thread::current().id();
    lock(&WAITS).retain(|wait| wait.thread != this_thread);
}
