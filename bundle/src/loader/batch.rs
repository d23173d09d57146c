//! One call of `load`: a task for each asset that is not in memory, and the results so far.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::cache::Entry;
use super::{Assets, Cause, Failure, LoadError, Source};
use crate::job::{Promise, lock};

/// Any number of threads work on it at once.
pub(super) struct Batch<T> {
    source: Arc<Source<T>>,
    pub(super) promise: Arc<Promise<Assets<T>, LoadError<T>>>,
    tasks: Vec<Task<T>>,
    /// The first task that nobody has begun.
    next: AtomicUsize,
    /// Taken by whoever brings the last result, so that no worker holds an asset afterwards.
    results: Mutex<Option<Results<T>>>,
}

struct Task<T> {
    /// The asset's place in the order asked for.
    place: usize,
    entry: Arc<Entry<T>>,
}

struct Results<T> {
    assets: Assets<T>,
    failures: Vec<(usize, Cause)>,
    missing: usize,
}

impl<T> Batch<T> {
    pub(super) fn new(source: Arc<Source<T>>, asked: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let assets = Assets::new(&source.cache, asked.into_iter());
        let slots = assets.slots.iter().enumerate();
        let tasks: Vec<_> = slots
            .filter(|(_, slot)| slot.asset.is_none())
            .map(|(place, slot)| Task {
                place,
                entry: Arc::clone(&slot.entry),
            })
            .collect();

        let (promise, total) = (Promise::new(), assets.slots.len());
        promise.reporter.set_total(total as u64);
        promise.reporter.skip((total - tasks.len()) as u64);
        let results = Mutex::new(Some(Results {
            assets,
            failures: Vec::new(),
            missing: tasks.len(),
        }));
        let batch = Self {
            source,
            promise,
            tasks,
            next: AtomicUsize::new(0),
            results,
        };
        // With no task, it has ended already.
        batch.record(Vec::new());
        batch
    }

    /// How many tasks nobody has begun. Once the job is dropped, there are none.
    pub(super) fn waiting(&self) -> usize {
        if self.promise.reporter.is_cancelled() {
            return 0;
        }
        self.tasks.len().saturating_sub(self.next.load(Relaxed))
    }

    /// Runs tasks for as long as `go_on`, which is told each one's size in bytes, says so.
    pub(super) fn work(&self, mut go_on: impl FnMut(usize) -> bool) {
        // Results are handed in together: a shared lock for each costs more than a small asset.
        let (reporter, mut done) = (&self.promise.reporter, Vec::new());
        while !reporter.is_cancelled()
            && let Some(task) = self.tasks.get(self.next.fetch_add(1, Relaxed))
        {
            let mut size = 0;
            let decode = || self.source.decode(&task.entry.name, &mut size);
            done.push((task.place, task.entry.get_or_decode(decode)));
            reporter.advance(1);
            if !go_on(size) {
                break;
            }
        }
        self.record(done);
    }

    /// Ends the job if these were the last results.
    fn record(&self, done: Vec<(usize, Result<Arc<T>, Cause>)>) {
        let whole = lock(&self.results).take_if(|results| {
            results.missing -= done.len();
            for (place, result) in done {
                match result {
                    Ok(asset) => results.assets.slots[place].asset = Some(asset),
                    Err(cause) => results.failures.push((place, cause)),
                }
            }
            results.missing == 0
        });
        if let Some(results) = whole {
            self.promise.complete(|| results.outcome());
        }
    }
}

impl<T> Results<T> {
    fn outcome(mut self) -> Result<Assets<T>, LoadError<T>> {
        if self.failures.is_empty() {
            return Ok(self.assets);
        }
        // In the order asked for, whichever worker came first.
        self.failures.sort_by_key(|&(place, _)| place);
        let failure = |(place, cause): (usize, Cause)| Failure {
            name: self.assets.slots[place].entry.name.to_string(),
            cause,
        };
        Err(LoadError {
            failures: self.failures.into_iter().map(failure).collect(),
            loaded: self.assets,
        })
    }
}
