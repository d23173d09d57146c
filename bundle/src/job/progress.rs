//! How far a job has come: the counters that work writes, and the figures that a game reads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How far a [`Job`](super::Job) has come: in assets for a load, and in bytes for all other jobs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "DownloadStatus")]
pub struct Progress {
    /// The work done, never more than `total`.
    pub done: u64,
    /// All the work, or 0 while that is not known.
    pub total: u64,
    /// Work per second, over the last few seconds. It is 0 for a job that has no thread.
    pub speed: f64,
    /// The time to the end at this speed, or `None` while there is no speed to go by.
    pub time_left: Option<Duration>,
}

impl Progress {
    /// `done` out of `total`, from 0 to 1, for a progress bar. It is 0 while `total` is.
    #[doc(alias = "PercentComplete")]
    pub fn fraction(&self) -> f32 {
        (self.done as f64 / self.total.max(1) as f64) as f32
    }
}

/// The work's side of a job: it counts its progress here, and checks here for a cancel.
///
/// Any number of threads may share one. `Reporter::default()` serves work that nobody watches.
#[derive(Debug, Default)]
pub(crate) struct Reporter {
    done: AtomicU64,
    total: AtomicU64,
    /// What the speed is measured from. Unlike `done`, it neither jumps on a resume nor falls on a retry.
    worked: AtomicU64,
    cancelled: AtomicBool,
}

impl Reporter {
    /// How often waiting work checks whether its job has been cancelled.
    #[cfg(any(test, feature = "pack", feature = "update"))]
    pub(crate) const CANCEL_CHECK: Duration = Duration::from_millis(20);

    pub(crate) fn set_total(&self, total: u64) {
        self.total.store(total, Relaxed);
    }

    /// Sets the total to the work done so far and `amount` more.
    #[cfg(feature = "update")]
    pub(crate) fn set_left(&self, amount: u64) {
        self.set_total(self.done.load(Relaxed) + amount);
    }

    #[cfg(feature = "update")]
    pub(crate) fn add_total(&self, amount: u64) {
        self.total.fetch_add(amount, Relaxed);
    }

    /// Counts work just done.
    pub(crate) fn advance(&self, amount: u64) {
        self.skip(amount);
        self.worked.fetch_add(amount, Relaxed);
    }

    /// Counts work that was done already, such as resumed bytes. It does not affect the speed.
    pub(crate) fn skip(&self, amount: u64) {
        self.done.fetch_add(amount, Relaxed);
    }

    /// Takes back counted work that has to be done again.
    #[cfg(any(test, feature = "update"))]
    pub(crate) fn rewind(&self, amount: u64) {
        self.done.fetch_sub(amount, Relaxed);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Fails once the job has been dropped, so that `?` ends its work.
    #[cfg(any(feature = "pack", feature = "update"))]
    pub(crate) fn check_cancelled(&self) -> crate::Result<()> {
        if self.is_cancelled() {
            return Err(crate::Error::Cancelled);
        }
        Ok(())
    }

    /// Sleeps for `duration`, or until the job is cancelled.
    #[cfg(any(test, feature = "pack", feature = "update"))]
    pub(crate) fn sleep(&self, duration: Duration) {
        let end = Instant::now() + duration;
        while !self.is_cancelled() && Instant::now() < end {
            std::thread::sleep((end - Instant::now()).min(Self::CANCEL_CHECK));
        }
    }

    pub(super) fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(super) fn progress(&self, speed: f64) -> Progress {
        let total = self.total.load(Relaxed);
        let done = self.done.load(Relaxed).min(total);
        let time_left = match total - done {
            0 => (total > 0).then_some(Duration::ZERO),
            left => Duration::try_from_secs_f64(left as f64 / speed).ok(),
        };
        Progress {
            done,
            total,
            speed,
            time_left,
        }
    }
}

/// An average of the speed in which older work counts for less, however often it is read.
pub(super) struct Speedometer {
    read_at: Instant,
    worked: u64,
    recent_work: f64,
    recent_seconds: f64,
}

impl Speedometer {
    /// Work this many seconds old counts for 1/e of new work.
    const MEMORY: f64 = 2.0;
    /// Slower than this, in units a second, is a stall: it has no time left worth showing.
    const STALLED: f64 = 0.01;

    pub(super) fn start() -> Self {
        Self {
            read_at: Instant::now(),
            worked: 0,
            recent_work: 0.0,
            recent_seconds: 0.0,
        }
    }

    pub(super) fn read(&mut self, reporter: &Reporter) -> f64 {
        self.after(self.read_at.elapsed(), reporter.worked.load(Relaxed))
    }

    /// The speed once `elapsed` has passed and the count of work has reached `worked`.
    pub(super) fn after(&mut self, elapsed: Duration, worked: u64) -> f64 {
        let seconds = elapsed.as_secs_f64();
        if seconds > 0.0 {
            let kept = (-seconds / Self::MEMORY).exp();
            let speed = (worked - self.worked) as f64 / seconds;
            self.recent_work = self.recent_work * kept + speed * (1.0 - kept);
            self.recent_seconds = self.recent_seconds * kept + (1.0 - kept);
            self.read_at += elapsed;
            self.worked = worked;
        }
        let speed = self.recent_work / self.recent_seconds;
        if speed >= Self::STALLED { speed } else { 0.0 }
    }
}
