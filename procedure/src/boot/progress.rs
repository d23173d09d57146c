//! How far a stage is, how fast it goes, and how long it has stood still.

use core::time::Duration;

/// The most that one tick counts towards a time-out.
const LONGEST_TICK: Duration = Duration::from_secs(1);
/// The speed is an average over about this many seconds.
const SMOOTHING: f64 = 2.0;

/// How far the current stage is: in bytes for a download, in milliseconds for the splash, and
/// in the host's own unit elsewhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How much is finished.
    pub done: u64,
    /// How much there is, or 0 when that is not known.
    pub total: u64,
    /// How much gets done in a second, over the last few seconds.
    pub speed: u64,
}

impl Progress {
    /// From 0 to 1, for a progress bar. It is 0 while the total is not known.
    pub fn fraction(&self) -> f32 {
        match self.total {
            0 => 0.0,
            total => self.done.min(total) as f32 / total as f32,
        }
    }

    /// The time that the rest takes at this speed, if there is a speed and a total.
    pub fn time_left(&self) -> Option<Duration> {
        let left = self.total.saturating_sub(self.done) as f64;
        let time = Duration::try_from_secs_f64(left / self.speed as f64).ok();
        time.filter(|_| self.total > 0)
    }
}

/// Watches one attempt at a stage.
#[derive(Debug, Default)]
pub(super) struct Meter {
    /// The highest `done` so far, so that work which goes round in circles is no progress.
    /// `None` before the first report.
    done: Option<u64>,
    total: u64,
    stalled: Duration,
    /// Work that is not in `speed` yet, because no time has passed since.
    untimed: u64,
    seconds: f64,
    speed: f64,
}

impl Meter {
    /// Takes the host's report for a tick of `dt`. False when it has stalled for `timeout`.
    pub fn report(&mut self, done: u64, total: u64, dt: Duration, timeout: Duration) -> bool {
        if total > 0 {
            self.total = total;
        }
        // The first report is where the attempt starts from: resumed bytes are not speed.
        let Some(before) = self.done else {
            self.done = Some(done);
            return true;
        };
        self.done = Some(done.max(before));
        self.measure(done.saturating_sub(before), dt.as_secs_f64());
        if done > before {
            self.stalled = Duration::ZERO;
            return true;
        }
        let longest = LONGEST_TICK.min(timeout / 2).max(Duration::from_nanos(1));
        self.stalled = self.stalled.saturating_add(dt.min(longest));
        self.stalled < timeout
    }

    pub fn progress(&self) -> Progress {
        Progress {
            done: self.done.unwrap_or(0),
            total: self.total,
            speed: (self.speed + 0.5) as u64,
        }
    }

    fn measure(&mut self, gained: u64, dt: f64) {
        self.untimed += gained;
        if dt > 0.0 {
            // A plain mean at first, then a moving one.
            self.seconds += dt;
            let weight = dt / self.seconds.min(SMOOTHING + dt);
            self.speed += (self.untimed as f64 / dt - self.speed) * weight;
            self.untimed = 0;
        }
    }
}
