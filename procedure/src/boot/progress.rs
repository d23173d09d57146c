//! How far a stage is, for a progress bar.

use core::time::Duration;

const MILLISECONDS_PER_SECOND: u64 = 1000;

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
        if self.total == 0 {
            return 0.0;
        }
        self.done.min(self.total) as f32 / self.total as f32
    }

    /// The time that the rest takes at this speed, if there is a speed and a total.
    pub fn time_left(&self) -> Option<Duration> {
        if self.total == 0 || self.speed == 0 {
            return None;
        }
        let work_left = self.total.saturating_sub(self.done);
        let seconds = work_left as f64 / self.speed as f64;
        Duration::try_from_secs_f64(seconds).ok()
    }

    /// The progress of a wait of this `length`, in milliseconds.
    pub(super) fn of_time(elapsed: Duration, length: Duration) -> Self {
        Self {
            done: elapsed.as_millis() as u64,
            total: length.as_millis() as u64,
            speed: MILLISECONDS_PER_SECOND,
        }
    }
}
