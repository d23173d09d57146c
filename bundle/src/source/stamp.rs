//! Noticing that a file or folder has been modified.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// The tick of a file system's clock that keeps only whole seconds. FAT's is the longest.
const COARSE_TICK: Duration = Duration::from_secs(2);
/// The longest tick of a clock that keeps fractions of a second.
const FINE_TICK: Duration = Duration::from_millis(20);

/// When a path was last modified, as a scan saw it.
#[derive(Debug)]
pub(crate) struct Stamp {
    path: PathBuf,
    /// `None` if nothing was there.
    modified: Option<SystemTime>,
    /// Two changes within one tick of a file system's clock get the same time, so a time that was
    /// this recent proves nothing.
    was_recent: bool,
}

impl Stamp {
    pub(super) fn new(path: &Path) -> Self {
        let modified = modified(path);
        Self {
            path: path.into(),
            modified,
            was_recent: modified.is_some_and(is_recent),
        }
    }

    /// Whether the path is sure not to have been modified since the scan.
    pub(crate) fn is_current(&self) -> bool {
        !self.was_recent && modified(&self.path) == self.modified
    }
}

/// Whether `time` is within one tick of now, on the clock of the file system that gave it.
fn is_recent(time: SystemTime) -> bool {
    let since_epoch = time.duration_since(UNIX_EPOCH).unwrap_or_default();
    let tick = if since_epoch.subsec_nanos() == 0 {
        COARSE_TICK
    } else {
        FINE_TICK
    };
    let distance = time.elapsed().unwrap_or_else(|ahead| ahead.duration());
    distance <= tick
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
