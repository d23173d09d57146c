//! Long work that a frame loop polls, waits for or awaits.

mod progress;
#[cfg(test)]
mod tests;

use std::panic::{self, AssertUnwindSafe};
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, atomic::Ordering::Relaxed};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};
use std::{fmt, thread};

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
/// Dropping a job cancels it, and returns at once: the work stops soon after. If the work panics,
/// the call that would have returned its result panics in the same way.
///
/// ```no_run
/// # fn draw_bar(_: f32) {}
/// let mut job = sortie_bundle::Bundle::open("game.pack")?.verify();
/// let damage = loop {
///     // Once a frame.
///     match job.try_take() {
///         Some(result) => break result?,
///         None => draw_bar(job.progress().fraction()),
///     }
/// };
/// # Ok::<(), sortie_bundle::Error>(())
/// ```
#[must_use = "dropping a job cancels it"]
#[doc(alias = "AsyncOperation")]
pub struct Job<T, E = Error> {
    promise: Arc<Promise<T, E>>,
    /// `None` for a job that has no thread, and only advances when it is polled. Such a job reads
    /// no clock, since a browser has none.
    started: Option<Instant>,
    /// This mutex and the next are only there to make the job `Sync`.
    speedometer: Mutex<Speedometer>,
    /// Work that the caller's thread does at each poll.
    on_poll: Mutex<Box<dyn FnMut() + Send>>,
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
    /// The work's result, or its panic.
    outcome: Delivery<thread::Result<Result<T, E>>>,
    /// Wakes a task that awaits the job.
    waker: Mutex<Option<Waker>>,
}

/// A value that one thread sets once, and another takes once. Looking for it takes no lock.
pub(crate) type Delivery<T> = OnceLock<Mutex<Option<T>>>;

const TAKEN: &str = "the job's result has already been taken";

impl<T: Send + 'static> Job<T> {
    /// Runs `work` on a new thread. All that it owns is dropped before its result can be taken.
    pub(crate) fn spawn(
        name: &str,
        work: impl FnOnce(&Reporter) -> Result<T, Error> + Send + 'static,
    ) -> Self {
        let promise = Promise::new();
        let job = Self::new(Arc::clone(&promise), || ()).on_threads();
        thread::Builder::new()
            .name(name.into())
            .spawn(move || promise.complete(|| work(&promise.reporter)))
            .expect("the system refused a thread for a job");
        job
    }
}

impl<T, E> Job<T, E> {
    /// A job that calls `on_poll` at each poll until its promise is complete. It reads no clock.
    pub(crate) fn new(promise: Arc<Promise<T, E>>, on_poll: impl FnMut() + Send + 'static) -> Self {
        Self {
            promise,
            started: None,
            speedometer: Mutex::default(),
            on_poll: Mutex::new(Box::new(on_poll)),
            reported: None,
        }
    }

    /// Tells the job that other threads complete its promise. It then measures their speed, and
    /// `wait` blocks after one poll.
    pub(crate) fn on_threads(mut self) -> Self {
        self.started = Some(Instant::now());
        self
    }

    /// How far the work has come.
    pub fn progress(&self) -> Progress {
        let reporter = &self.promise.reporter;
        let age = self.started.map_or(Duration::ZERO, |at| at.elapsed());
        reporter.progress(lock(&self.speedometer).at(age, reporter.worked.load(Relaxed)))
    }

    /// The result, if the work has ended. It is returned once; later calls return `None`.
    pub fn try_take(&mut self) -> Option<Result<T, E>> {
        if self.promise.outcome.get().is_none() {
            lock(&self.on_poll)();
        }
        let outcome = lock(self.promise.outcome.get()?).take()?;
        Some(outcome.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }

    /// Blocks until the work ends, and returns its result.
    ///
    /// # Errors
    ///
    /// Those that the call which made the job names.
    ///
    /// # Panics
    ///
    /// If the result has already been taken.
    pub fn wait(mut self) -> Result<T, E> {
        while self.promise.outcome.get().is_none() {
            lock(&self.on_poll)();
            if self.started.is_some() {
                self.promise.outcome.wait();
            }
        }
        self.try_take().expect(TAKEN)
    }

    /// What happened since the last call, in order: at most one event of each kind.
    ///
    /// Over a job's life that is one start, any number of progress events, and one success or
    /// failure, which carries the result that [`try_take`](Self::try_take) would have returned.
    ///
    /// ```no_run
    /// use sortie_bundle::{Bundle, Event};
    ///
    /// let mut job = Bundle::open("game.pack")?.verify();
    /// // Once a frame.
    /// for event in job.events() {
    ///     match event {
    ///         Event::Started => println!("checking"),
    ///         Event::Progressed(progress) => println!("{} bytes", progress.done),
    ///         Event::Succeeded(damage) => println!("{} damaged", damage.len()),
    ///         Event::Failed(error) => println!("{error}"),
    ///     }
    /// }
    /// # Ok::<(), sortie_bundle::Error>(())
    /// ```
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
        if job.promise.outcome.get().is_some() {
            return Poll::Ready(job.try_take().expect(TAKEN));
        } else if job.started.is_some() {
            // The waker is stored before the result is checked, so that no wake-up is lost.
            *lock(&job.promise.waker) = Some(context.waker().clone());
        }
        let result = job.try_take();
        if result.is_none() && job.started.is_none() {
            context.waker().wake_by_ref();
        }
        result.map_or(Poll::Pending, Poll::Ready)
    }
}

impl<T, E> Drop for Job<T, E> {
    fn drop(&mut self) {
        self.promise.reporter.cancelled.store(true, Relaxed);
    }
}

impl<T, E> fmt::Debug for Job<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Job({:?})", self.progress())
    }
}

impl<T, E> Promise<T, E> {
    pub(crate) fn new() -> Arc<Self> {
        Arc::new(Self {
            reporter: Reporter::default(),
            outcome: Delivery::new(),
            waker: Mutex::new(None),
        })
    }

    /// Ends the job with what `result` returns, or with its panic.
    pub(crate) fn complete(&self, result: impl FnOnce() -> Result<T, E>) {
        let outcome = panic::catch_unwind(AssertUnwindSafe(result));
        let _ = self.outcome.set(Some(outcome).into());
        // Last, and outside the locks: some engines' wakers panic.
        let waker = lock(&self.waker).take();
        if let Some(waker) = waker {
            waker.wake();
        }
    }
}

/// Locks a mutex whose data stays valid when a holder panics.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
