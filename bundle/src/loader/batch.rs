//! One call of `load`: a task for each asset that is not in memory, and the results so far.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use hashbrown::HashMap;

use super::cache::{self, Entry};
use super::{Assets, Cause, LoadError, Shared};
use crate::Error;
use crate::job::{Promise, lock};

/// Any number of threads work on it at once.
pub(super) struct Batch<T> {
    shared: Arc<Shared<T>>,
    pub(super) promise: Arc<Promise<Assets<T>, LoadError<T>>>,
    tasks: Vec<Task<T>>,
    /// The first task that nobody has claimed.
    next: AtomicUsize,
    /// Taken by whoever brings the last result, so that no worker holds an asset afterwards.
    results: Mutex<Option<Results<T>>>,
}

/// An asset's position in the order asked for, its name, and its entry in the cache.
type Task<T> = (usize, Arc<str>, Entry<T>);

struct Results<T> {
    assets: Assets<T>,
    causes: HashMap<usize, Cause>,
    missing: usize,
}

/// The address of an entry whose decoder waits for a batch, and that batch.
pub(super) type Wait<T> = (usize, Arc<Batch<T>>);

thread_local! {
    /// The addresses of the loader and of the entry whose decoder runs on this thread, and whether
    /// that decoder has waited for a load.
    #[allow(clippy::missing_const_for_thread_local, reason = "a false alarm on Android")]
    static DECODING: Cell<(usize, usize, bool)> = const { Cell::new((0, 0, false)) };
}

fn address<T>(arc: &Arc<T>) -> usize {
    Arc::as_ptr(arc).addr()
}

impl<T> Batch<T> {
    pub(super) fn new(shared: Arc<Shared<T>>, mut assets: Assets<T>) -> Self {
        let (promise, total) = (Promise::new(), assets.slots.len());
        let (mut tasks, mut cache) = (Vec::with_capacity(total), lock(&shared.cache));
        cache::reserve(&mut cache, total);
        for (position, (name, asset)) in assets.slots.iter_mut().enumerate() {
            let entry = cache.entry(Arc::clone(name)).or_default();
            // The caller never waits for a decoder.
            *asset = entry.try_lock().ok().and_then(|known| known.upgrade());
            if asset.is_none() {
                tasks.push((position, Arc::clone(name), Arc::clone(entry)));
            }
        }
        drop(cache);
        promise.reporter.set_total(total as u64);
        promise.reporter.skip((total - tasks.len()) as u64);
        let results = Results {
            assets,
            causes: HashMap::new(),
            missing: tasks.len(),
        };
        let batch = Self {
            shared,
            promise,
            tasks,
            next: AtomicUsize::new(0),
            results: Mutex::new(Some(results)),
        };
        batch.end_if(|results| results.missing == 0);
        batch
    }

    /// How many tasks nobody has claimed. Once the job is dropped, there are none.
    pub(super) fn unclaimed(&self) -> usize {
        if self.promise.reporter.is_cancelled() {
            return 0;
        }
        self.tasks.len().saturating_sub(self.next.load(Relaxed))
    }

    /// Claims and runs up to `count` tasks. Gives the bytes that they read.
    pub(super) fn work(&self, count: usize) -> usize {
        let (first, mut size) = (self.next.fetch_add(count, Relaxed), 0);
        let tasks = self.tasks.iter().skip(first).take(count);
        let done = Vec::from_iter(tasks.map(|task| (task.0, self.get_or_decode(task, &mut size))));
        self.promise.reporter.advance(done.len() as u64);
        self.end_if(|results| {
            results.missing -= done.len();
            for (position, result) in done {
                match result {
                    Ok(asset) => results.assets.slots[position].1 = Some(asset),
                    Err(cause) => drop(results.causes.insert(position, cause)),
                }
            }
            results.missing == 0
        });
        size
    }

    fn get_or_decode(&self, (_, name, entry): &Task<T>, size: &mut usize) -> Result<Arc<T>, Cause> {
        let mut known = lock(entry);
        if let Some(asset) = known.upgrade() {
            return Ok(asset);
        } else if self.promise.reporter.is_cancelled() {
            return Err(Error::Cancelled.into());
        }
        let bytes = self.shared.bundle.read(name)?;
        *size += bytes.len();
        let outer = DECODING.replace((address(&self.shared), address(entry), false));
        let decoded = (self.shared.decode)(name, bytes);
        if let (_, ended, true) = DECODING.replace(outer) {
            lock(&self.shared.waits).retain(|(waiter, _)| *waiter != ended);
        }
        let asset = Arc::new(decoded?);
        *known = Arc::downgrade(&asset);
        Ok(asset)
    }

    /// Called at each poll of the job. If one of the loader's own decoders is waiting for it, every
    /// worker may be doing the same, so this thread runs the tasks.
    pub(super) fn help_from_decoder(self: &Arc<Self>) {
        let (loader, waiter, _) = DECODING.get();
        if loader != address(&self.shared) {
            return;
        }
        DECODING.set((loader, waiter, true));
        let mut waits = lock(&self.shared.waits);
        if self.needs(waiter, &waits) {
            drop(waits);
            self.next.fetch_max(self.tasks.len(), Relaxed);
            return self.end_if(|_| true);
        }
        waits.retain(|(_, batch)| {
            !Arc::ptr_eq(batch, self) && !batch.promise.reporter.is_cancelled()
        });
        waits.push((waiter, Arc::clone(self)));
        drop(waits);
        while self.unclaimed() > 0 {
            self.work(1);
        }
    }

    /// Whether this cannot end before the decoder of the entry at the address `entry` does.
    fn needs(&self, entry: usize, waits: &[Wait<T>]) -> bool {
        let has = |entry| self.tasks.iter().any(|task| address(&task.2) == entry);
        let through = |(waiter, batch): &Wait<T>| has(*waiter) && batch.needs(entry, waits);
        has(entry) || waits.iter().any(through)
    }

    fn end_if(&self, is_over: impl FnOnce(&mut Results<T>) -> bool) {
        let ended = lock(&self.results).take_if(is_over);
        if let Some(Results { assets, causes, .. }) = ended {
            self.promise.complete(|| assets.into_result(causes));
        }
    }
}
