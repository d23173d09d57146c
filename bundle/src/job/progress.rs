//! How far a job has come: the counters that work writes, and the figures that a game reads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How far a [`Job`](super::Job) has come: in assets for a load, and in bytes for all other jobs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "DownloadStatus")]
#[non_exhaustive]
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
    /// What the speed is measured from. Unlike `done`, it does not jump on a resume.
    worked: AtomicU64,
    cancelled: AtomicBool,
}

impl Reporter {
    /// How often waiting work checks whether its job has been cancelled.
    pub(crate) const CANCEL_CHECK: Duration = Duration::from_millis(20);

    /// Sets the total to the work done so far and `amount` more.
    pub(crate) fn set_left(&self, amount: u64) {
        self.total.store(self.done.load(Relaxed) + amount, Relaxed);
    }

    /// Counts work that was not foreseen, or has to be done again.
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

    /// The work done by this run alone.
    pub(super) fn worked(&self) -> u64 {
        self.worked.load(Relaxed)
    }

    pub(super) fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Fails once the job has been dropped, so that `?` ends its work.
    pub(crate) fn check_cancelled(&self) -> crate::Result<()> {
        if self.is_cancelled() {
            return Err(crate::Error::Cancelled);
        }
        Ok(())
    }

    /// Sleeps for `duration`, and fails as soon as the job is cancelled.
    pub(crate) fn sleep(&self, duration: Duration) -> crate::Result<()> {
        let end = Instant::now() + duration;
        while !self.is_cancelled() && Instant::now() < end {
            let left = end - Instant::now();
            std::thread::sleep(left.min(Self::CANCEL_CHECK));
        }
        self.check_cancelled()
    }

    pub(super) fn progress(&self, speed: f64) -> Progress {
        let total = self.total.load(Relaxed);
        let done = self.done.load(Relaxed).min(total);
        let time_left = if total == 0 {
            None
        } else if done == total {
            Some(Duration::ZERO)
        } else {
            // A speed of 0 gives an infinite time, which is no `Duration`.
            Duration::try_from_secs_f64((total - done) as f64 / speed).ok()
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
#[derive(Default)]
pub(super) struct Speedometer {
    /// The job's age at the last reading.
    last_age: Duration,
    /// The count of work at the last reading.
    last_worked: u64,
    /// The average, as if the speed had been 0 for ever before the start.
    average: f64,
}

impl Speedometer {
    /// Work this many seconds old counts for 1/e of new work.
    const MEMORY: f64 = 2.0;
    /// Slower than this, in units a second, is a stall: it has no time left worth showing.
    const STALLED: f64 = 0.01;

    /// The speed when the job is `age` old and the count of work has reached `worked`.
    pub(super) fn at(&mut self, age: Duration, worked: u64) -> f64 {
        let elapsed = age.saturating_sub(self.last_age);
        if !elapsed.is_zero() {
            let recent_speed = (worked - self.last_worked) as f64 / elapsed.as_secs_f64();
            self.average += (recent_speed - self.average) * Self::share(elapsed);
            self.last_age = age;
            self.last_worked = worked;
        }
        // This takes the time before the start out of the average.
        let speed = self.average / Self::share(age);
        if speed >= Self::STALLED { speed } else { 0.0 }
    }

    /// How much of the average the most recent `time` makes up, from 0 to 1.
    fn share(time: Duration) -> f64 {
        let exponent = -time.as_secs_f64() / Self::MEMORY;
        // This is 1 - e^exponent, and stays exact for very short times.
        -exponent.exp_m1()
    }
}
