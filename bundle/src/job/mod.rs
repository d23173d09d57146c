//! Long work that a frame loop polls, waits for or awaits.

mod progress;
#[cfg(test)]
mod tests;

use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};
use std::thread;

pub use progress::Progress;
pub(crate) use progress::Reporter;
use progress::Speedometer;

use crate::Error;

/// Work in the background that ends with a `Result<T, E>`.
///
/// A frame loop calls [`progress`](Self::progress) and [`try_take`](Self::try_take), or
/// [`events`](Self::events) for both. None of them blocks or allocates. A tool calls
/// [`wait`](Self::wait). A job is also a [`Future`] that needs no particular runtime.
///
/// Dropping a job cancels it, and returns at once: the work stops at its next step. If the work
/// panics, the call that would have returned its result panics in the same way.
#[must_use = "dropping a job cancels it"]
#[doc(alias = "AsyncOperation")]
pub struct Job<T, E = Error> {
    promise: Arc<Promise<T, E>>,
    /// `None` for a job that has no thread, since a browser has no clock. This mutex and the next
    /// are only there to make the job `Sync`.
    speedometer: Option<Mutex<Speedometer>>,
    /// Work that the caller's thread does at each poll.
    step: Mutex<Box<dyn FnMut() + Send>>,
    taken: bool,
    /// The `done` and `total` that [`Job::events`] last reported; `None` before the start event.
    reported: Option<(u64, u64)>,
}

/// What happened to a job since the last call of [`Job::events`].
#[derive(Clone, Debug, PartialEq)]
pub enum Event<T, E = Error> {
    /// The first event of every job.
    Started,
    /// The work done, or the total, has changed.
    Progressed(Progress),
    /// The last event of a job that went well.
    Succeeded(T),
    /// The last event of a job that did not.
    Failed(E),
}

/// Where the work of one job leaves its progress and its result.
pub(crate) struct Promise<T, E> {
    pub(crate) reporter: Reporter,
    /// Set once `slot` holds the outcome, so that polling a running job takes no lock.
    finished: AtomicBool,
    slot: Mutex<Slot<Result<T, E>>>,
    filled: Condvar,
}

struct Slot<R> {
    outcome: Option<thread::Result<R>>,
    waker: Option<Waker>,
}

const TAKEN: &str = "the job's result has already been taken";

impl<T: Send + 'static> Job<T> {
    /// Runs `work` on a new thread. All that it owns is dropped before its result can be taken.
    pub(crate) fn spawn(
        name: &str,
        work: impl FnOnce(&Reporter) -> Result<T, Error> + Send + 'static,
    ) -> Self {
        let promise = Promise::new();
        let job = Self::on_threads(Arc::clone(&promise));
        thread::Builder::new()
            .name(name.into())
            .spawn(move || promise.complete(|| work(&promise.reporter)))
            .expect("the system refused a thread for a job");
        job
    }
}

impl<T, E> Job<T, E> {
    /// A job whose promise other threads complete.
    pub(crate) fn on_threads(promise: Arc<Promise<T, E>>) -> Self {
        let mut job = Self::on_polls(promise, || ());
        job.speedometer = Some(Mutex::new(Speedometer::start()));
        job
    }

    /// A job that calls `step` at each poll until its promise is complete. It reads no clock.
    pub(crate) fn on_polls(
        promise: Arc<Promise<T, E>>,
        step: impl FnMut() + Send + 'static,
    ) -> Self {
        Self {
            promise,
            speedometer: None,
            step: Mutex::new(Box::new(step)),
            taken: false,
            reported: None,
        }
    }

    /// Makes a job on threads call `step` at each poll, and before `wait` blocks.
    pub(crate) fn with_step(mut self, step: impl FnMut() + Send + 'static) -> Self {
        self.step = Mutex::new(Box::new(step));
        self
    }

    /// False for a job that only advances when it is polled.
    fn has_threads(&self) -> bool {
        self.speedometer.is_some()
    }

    /// How far the work has come.
    pub fn progress(&self) -> Progress {
        let reporter = &self.promise.reporter;
        let speed = self.speedometer.as_ref().map(|s| lock(s).read(reporter));
        reporter.progress(speed.unwrap_or(0.0))
    }

    /// The result, if the work has ended. It is returned once; later calls return `None`.
    pub fn try_take(&mut self) -> Option<Result<T, E>> {
        if self.taken {
            return None;
        }
        lock(&self.step)();
        if !self.promise.finished.load(Ordering::Acquire) {
            return None;
        }
        let outcome = lock(&self.promise.slot).outcome.take()?;
        self.taken = true;
        Some(outcome.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }

    /// Blocks until the work ends, and returns its result.
    ///
    /// # Panics
    ///
    /// If the result has already been taken.
    pub fn wait(mut self) -> Result<T, E> {
        assert!(!self.taken, "{TAKEN}");
        loop {
            if let Some(result) = self.try_take() {
                return result;
            } else if self.has_threads() {
                let Promise { slot, filled, .. } = &*self.promise;
                drop(filled.wait_while(lock(slot), |slot| slot.outcome.is_none()));
            }
        }
    }

    /// What happened since the last call, in order: at most one event of each kind.
    ///
    /// Over a job's life that is one start, any number of progress events, and one success or
    /// failure, which carries the result that [`try_take`](Self::try_take) would have returned.
    pub fn events(&mut self) -> impl Iterator<Item = Event<T, E>> + use<T, E> {
        // The result is read first, so that the progress reported before it is final.
        let ended = self.try_take();
        let progress = self.progress();
        let counts = (progress.done, progress.total);
        let before = self.reported.replace(counts);
        [
            before.is_none().then_some(Event::Started),
            (before.unwrap_or_default() != counts).then_some(Event::Progressed(progress)),
            ended.map(|result| result.map_or_else(Event::Failed, Event::Succeeded)),
        ]
        .into_iter()
        .flatten()
    }
}

impl<T, E> Future for Job<T, E> {
    type Output = Result<T, E>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let job = self.get_mut();
        assert!(!job.taken, "{TAKEN}");
        if job.has_threads() {
            // The waker is stored before the result is checked, so that no wake-up is lost.
            lock(&job.promise.slot).waker = Some(context.waker().clone());
        }
        if let Some(result) = job.try_take() {
            return Poll::Ready(result);
        }
        if !job.has_threads() {
            context.waker().wake_by_ref();
        }
        Poll::Pending
    }
}

impl<T, E> Drop for Job<T, E> {
    fn drop(&mut self) {
        self.promise.reporter.cancel();
    }
}

impl<T, E> fmt::Debug for Job<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job")
            .field("progress", &self.progress())
            .field("taken", &self.taken)
            .finish()
    }
}

impl<T, E> Promise<T, E> {
    pub(crate) fn new() -> Arc<Self> {
        Arc::new(Self {
            reporter: Reporter::default(),
            finished: AtomicBool::new(false),
            slot: Mutex::new(Slot {
                outcome: None,
                waker: None,
            }),
            filled: Condvar::new(),
        })
    }

    /// Ends the job with what `result` returns, or with its panic.
    pub(crate) fn complete(&self, result: impl FnOnce() -> Result<T, E>) {
        let outcome = panic::catch_unwind(AssertUnwindSafe(result));
        let waker = {
            let mut slot = lock(&self.slot);
            slot.outcome = Some(outcome);
            self.finished.store(true, Ordering::Release);
            slot.waker.take()
        };
        self.filled.notify_all();
        // Last, and outside the lock: some engines' wakers panic.
        if let Some(waker) = waker {
            waker.wake();
        }
    }
}

/// Locks a mutex whose data stays valid when a holder panics.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
