//! Work on every core, with results in a fixed order.

use std::sync::mpsc;
use std::thread;

use crate::job::Reporter;
use crate::{Error, Result};

/// The finished results that a thread may hold. This bounds memory.
const AHEAD: usize = 4;

/// Passes each of `items` through `work` on any of the `threads`, and then through `finish` on this
/// one, in their order. It stops at the first error.
pub(super) fn in_order<I: Sync, T: Send>(
    items: &[I],
    threads: usize,
    reporter: &Reporter,
    work: impl Fn(&I) -> Result<T> + Sync,
    mut finish: impl FnMut(&I, T) -> Result<()>,
) -> Result<()> {
    thread::scope(|scope| {
        // The threads take the items in rotation, so their results come back in order.
        let start = |first: usize| {
            let (sender, receiver) = mpsc::sync_channel(AHEAD);
            let mut results = items.iter().skip(first).step_by(threads).map(&work);
            scope.spawn(move || results.all(|result| sender.send(result).is_ok()));
            receiver
        };
        let workers: Vec<_> = (0..threads.min(items.len())).map(start).collect();
        for (item, worker) in items.iter().zip(workers.iter().cycle()) {
            reporter.check_cancelled()?;
            // A worker hangs up only by a panic, which the scope then passes on.
            finish(item, worker.recv().map_err(|_| Error::Cancelled)??)?;
        }
        Ok(())
    })
}
