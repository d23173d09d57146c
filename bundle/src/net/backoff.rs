//! Deciding whether a failed request is made again, and after what pause.

use std::time::Duration;

use crate::job::Reporter;
use crate::{Error, Result};

/// The pause before a first retry. Each further one is twice as long.
const FIRST_PAUSE: Duration = Duration::from_millis(200);
/// No pause is longer, whatever the host asks for.
const MAX_PAUSE: Duration = Duration::from_secs(30);
/// More doublings than it takes to reach [`MAX_PAUSE`], and few enough not to overflow.
const MAX_DOUBLINGS: u32 = 16;

/// The failures in a row of one request.
pub(super) struct Backoff<'a> {
    failures: u32,
    max_retries: u32,
    reporter: &'a Reporter,
}

impl<'a> Backoff<'a> {
    pub(super) fn new(max_retries: u32, reporter: &'a Reporter) -> Self {
        Self {
            failures: 0,
            max_retries,
            reporter,
        }
    }

    /// Pauses before the next try. It gives `error` back instead if a retry cannot help, or if the
    /// retries are used up.
    pub(super) fn pause_after(&mut self, error: Error) -> Result<()> {
        if self.failures == self.max_retries {
            return Err(error);
        }
        let asked_by_host = match error {
            Error::Network { .. } | Error::Corrupt { .. } => None,
            Error::Http { retry_after, .. } if error.is_retryable() => retry_after,
            _ => return Err(error),
        };
        let pause = self.own_pause().max(asked_by_host.unwrap_or_default());
        self.failures += 1;
        self.reporter.sleep(pause.min(MAX_PAUSE))
    }

    fn own_pause(&self) -> Duration {
        // Players who all failed at one moment must not all come back at one moment. So the pause
        // is up to a quarter shorter or longer.
        let random = getrandom::u32().unwrap_or_default();
        let jitter = 0.75 + f64::from(random % 512) / 1024.0;
        let doublings = self.failures.min(MAX_DOUBLINGS);
        FIRST_PAUSE.mul_f64(jitter) * 2_u32.pow(doublings)
    }
}
