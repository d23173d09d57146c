//! A bounded set of threads that serve all of a loader's batches in turn.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::batch::Batch;
use crate::job::lock;

/// A turn is one task, or [`RUN`] tasks if the last turn took less than this. Cores that claim
/// small assets one at a time spend much of their time passing the counters to each other.
const QUICK: Duration = Duration::from_micros(100);
const RUN: usize = 16;

pub(super) struct Workers<T> {
    limit: usize,
    queue: Mutex<Queue<T>>,
}

struct Queue<T> {
    batches: VecDeque<Arc<Batch<T>>>,
    /// Threads that will look at `batches` again before they end.
    running: usize,
}

impl<T: Send + Sync + 'static> Workers<T> {
    pub(super) fn new(limit: usize) -> Arc<Self> {
        let (batches, running) = Default::default();
        let queue = Mutex::new(Queue { batches, running });
        Arc::new(Self { limit, queue })
    }

    /// Takes on `batch`, unless no thread runs and none can be started for it.
    pub(super) fn accept(self: &Arc<Self>, batch: &Arc<Batch<T>>) -> bool {
        let mut queue = lock(&self.queue);
        for _ in 0..batch.unclaimed().min(self.limit - queue.running) {
            let workers = Arc::clone(self);
            let thread = thread::Builder::new().name("sortie-load".into());
            queue.running += usize::from(thread.spawn(move || workers.work()).is_ok());
        }
        if queue.running > 0 {
            queue.batches.push_back(Arc::clone(batch));
        }
        queue.running > 0
    }

    fn work(&self) {
        let mut was_quick = false;
        while let Some((batch, is_alone)) = self.next_batch() {
            // The last tasks go one at a time, so that the workers end together.
            let takes_run = was_quick && is_alone && batch.unclaimed() > RUN * self.limit;
            let (count, start) = (if takes_run { RUN } else { 1 }, Instant::now());
            // Ending a job calls the game's waker, which may panic. Other jobs need this thread.
            drop(panic::catch_unwind(AssertUnwindSafe(move || {
                batch.work(count)
            })));
            was_quick = start.elapsed() < QUICK;
        }
    }

    /// The next batch, and whether it is the only one. A finished batch is given out a last time:
    /// freeing its assets may be slow, or panic, and so must not happen under the lock.
    fn next_batch(&self) -> Option<(Arc<Batch<T>>, bool)> {
        let mut queue = lock(&self.queue);
        let batch = queue.batches.pop_front();
        match &batch {
            Some(batch) if batch.unclaimed() > 0 => queue.batches.push_back(Arc::clone(batch)),
            Some(_) => {}
            None => queue.running -= 1,
        }
        Some((batch?, queue.batches.len() == 1))
    }
}
