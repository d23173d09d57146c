//! Noticing that a file or folder has been modified.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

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

    pub(crate) fn is_current(&self) -> bool {
        !self.was_recent && modified(&self.path) == self.modified
    }
}

fn is_recent(time: SystemTime) -> bool {
    // FAT ticks every 2 s. The clocks that keep fractions of a second tick within 20 ms.
    let fraction = time
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.subsec_nanos());
    let tick = Duration::from_millis(if fraction == 0 { 2000 } else { 20 });
    time.elapsed().unwrap_or_else(|ahead| ahead.duration()) <= tick
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
