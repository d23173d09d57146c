//! A bounded set of threads that serve all of a loader's batches in turn.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};
use std::thread;

use super::batch::Batch;
use crate::job::lock;

pub(super) struct Workers<T> {
    /// The most threads that run at once.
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
        let queue = Mutex::new(Queue {
            batches: VecDeque::new(),
            running: 0,
        });
        Arc::new(Self { limit, queue })
    }

    /// Takes on `batch`. Returns `false` if no thread runs and none can be started for it.
    pub(super) fn accept(self: &Arc<Self>, batch: &Arc<Batch<T>>) -> bool {
        let mut queue = lock(&self.queue);
        let room = self.limit - queue.running;
        let new_threads = batch.unclaimed().min(room);
        for _ in 0..new_threads {
            let workers = Arc::clone(self);
            let thread = thread::Builder::new().name("sortie-load".into());
            let spawned = thread.spawn(move || workers.work());
            if spawned.is_ok() {
                queue.running += 1;
            }
        }
        if queue.running == 0 {
            return false;
        }
        queue.batches.push_back(Arc::clone(batch));
        true
    }

    fn work(&self) {
        while let Some(batch) = self.next_batch() {
            // Ending a job calls the game's waker, which may panic. Other jobs need this thread.
            let _ = panic::catch_unwind(AssertUnwindSafe(move || batch.run_one()));
        }
    }

    /// The batch whose turn it is. A finished batch is given out a last time: freeing
    /// its assets may be slow, or panic, and so must not happen under the lock.
    fn next_batch(&self) -> Option<Arc<Batch<T>>> {
        let mut queue = lock(&self.queue);
        let Some(batch) = queue.batches.pop_front() else {
            // The caller's thread ends now.
            queue.running -= 1;
            return None;
        };
        if batch.unclaimed() > 0 {
            queue.batches.push_back(Arc::clone(&batch));
        }
        Some(batch)
    }
}
