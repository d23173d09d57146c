//! One call of `load`: a task for each different name, and the results so far.

use std::iter;
use std::sync::atomic::{AtomicUsize, Ordering::AcqRel, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use hashbrown::HashMap;

use super::cache::{self, Entry};
use super::{Assets, Cause, Failure, LoadError, Shared};
use crate::Error;
use crate::job::{Delivery, Promise, lock};

/// Any number of threads work on it at once.
pub(super) struct Batch<T> {
    shared: Arc<Shared<T>>,
    pub(super) promise: Arc<Promise<Assets<T>, LoadError<T>>>,
    tasks: Vec<Task<T>>,
    /// Where each name is in `tasks`.
    positions: Arc<HashMap<Arc<str>, usize>>,
    /// The first task that nobody has claimed.
    next: AtomicUsize,
    /// The number of tasks that are not done.
    left: AtomicUsize,
}

struct Task<T> {
    name: Arc<str>,
    entry: Arc<Entry<Weak<T>>>,
    /// A waiting decoder also runs tasks that a worker has claimed, and the first result counts. It
    /// is taken when the load ends, so that no worker holds an asset afterwards.
    result: Delivery<Result<Arc<T>, Cause>>,
}

impl<T: Send + Sync + 'static> Batch<T> {
    /// The tasks of the assets that are in memory are done at once.
    pub(super) fn new(shared: Arc<Shared<T>>, mut names: Vec<Arc<str>>) -> Self {
        let mut positions = HashMap::with_capacity(names.len());
        names.retain(|name| positions.try_insert(name.clone(), positions.len()).is_ok());
        let mut cache = lock(&shared.cache);
        cache::reserve(&mut cache, names.len());
        let tasks = Vec::from_iter(names.into_iter().map(|name| Task {
            entry: cache.entry(Arc::clone(&name)).or_default().clone(),
            name,
            result: Delivery::new(),
        }));
        drop(cache);
        let batch = Self {
            shared,
            promise: Promise::new(),
            next: AtomicUsize::new(0),
            left: AtomicUsize::new(tasks.len()),
            tasks,
            positions: Arc::new(positions),
        };
        batch.promise.reporter.set_left(batch.tasks.len() as u64);
        for task in &batch.tasks {
            if let Some(asset) = task.entry.get() {
                batch.finish(task, Ok(asset));
            }
        }
        if batch.tasks.is_empty() {
            batch.promise.complete(|| batch.take_results());
        }
        batch
    }

    /// At most this many tasks wait for a thread. Once the job is dropped, none do.
    pub(super) fn unclaimed(&self) -> usize {
        if self.promise.reporter.is_cancelled() {
            return 0;
        }
        (self.tasks.len().saturating_sub(self.next.load(Relaxed))).min(self.left.load(Relaxed))
    }

    /// Claims and runs a task. Gives the bytes that it read, or `None` if there was no task.
    pub(super) fn run_next(&self) -> Option<usize> {
        let mut claimed = iter::from_fn(|| self.tasks.get(self.next.fetch_add(1, Relaxed)));
        Some(self.run(claimed.find(|task| task.result.get().is_none())?))
    }

    /// Ends the load on a decoder's thread. It runs the tasks that others have claimed too, and so
    /// waits for those threads only in [`Entry::get_or_decode`], where a cycle is noticed.
    pub(super) fn run_all(&self) {
        while self.run_next().is_some() {}
        for task in self.tasks.iter().filter(|task| task.result.get().is_none()) {
            self.run(task);
        }
    }

    fn run(&self, task: &Task<T>) -> usize {
        let mut size = 0;
        let result = task.entry.get_or_decode(|| {
            if self.promise.reporter.is_cancelled() || task.result.get().is_some() {
                return Err(Error::Cancelled.into());
            }
            let bytes = self.shared.bundle.read(&task.name)?;
            size = bytes.len();
            (self.shared.decode)(&task.name, bytes)
        });
        self.finish(task, result);
        size
    }

    /// Keeps a task's first result, and ends the job with the last task.
    fn finish(&self, task: &Task<T>, result: Result<Arc<T>, Cause>) {
        if task.result.set(Some(result).into()).is_ok() {
            self.promise.reporter.advance(1);
            if self.left.fetch_sub(1, AcqRel) == 1 {
                self.promise.complete(|| self.take_results());
            }
        }
    }

    fn take_results(&self) -> Result<Assets<T>, LoadError<T>> {
        let (mut slots, mut failures) = (Vec::with_capacity(self.tasks.len()), Vec::new());
        for Task { name, result, .. } in &self.tasks {
            let result = lock(result.wait()).take().expect("a load ends once");
            let fail = |cause| {
                let name = name.to_string();
                failures.push(Failure { name, cause });
            };
            slots.push((name.clone(), result.map_err(fail).ok()));
        }
        let positions = self.positions.clone();
        let loaded = Assets { slots, positions };
        if failures.is_empty() {
            return Ok(loaded);
        }
        Err(LoadError { failures, loaded })
    }
}
