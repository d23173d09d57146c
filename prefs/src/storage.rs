//! Where saves go. The backends that write nothing are here; files and browsers have their own.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::journal::{Changes, Journal};

pub(crate) trait Backend: Send + 'static {
    /// Makes the journal's pending records durable, and marks them saved. On an error they stay
    /// pending. `path` is for that error.
    fn save(&mut self, journal: &mut Journal, path: &Path) -> Result<(), Error>;

    /// Whether a save should write, even with nothing pending.
    fn needs_repair(&self) -> bool {
        false
    }
}

/// A journal and the backend that saves it.
pub(crate) struct Storage {
    pub(crate) path: PathBuf,
    pub(crate) journal: Journal,
    backend: Box<dyn Backend>,
}

impl Storage {
    pub(crate) fn new(path: &Path, journal: Journal, backend: impl Backend) -> Self {
        Self {
            path: path.into(),
            journal,
            backend: Box::new(backend),
        }
    }

    pub(crate) fn in_memory() -> Self {
        Self::new("memory".as_ref(), Journal::default(), Memory)
    }

    /// Whether a save would write, even with no new changes.
    pub(crate) fn is_behind(&self) -> bool {
        self.journal.has_pending() || self.backend.needs_repair()
    }

    pub(crate) fn save(&mut self, changes: Changes) -> Result<(), Error> {
        self.journal.pending.merge(changes);
        self.backend.save(&mut self.journal, &self.path)
    }
}

/// Keeps no records. The journal is read only after a failed save, and here none fails.
struct Memory;

impl Backend for Memory {
    fn save(&mut self, journal: &mut Journal, _: &Path) -> Result<(), Error> {
        *journal = Journal::default();
        Ok(())
    }
}

/// A copy of a file.
pub(crate) struct ReadOnly;

impl Backend for ReadOnly {
    fn save(&mut self, journal: &mut Journal, path: &Path) -> Result<(), Error> {
        if journal.has_pending() {
            return Err(Error::ReadOnly { path: path.into() });
        }
        Ok(())
    }
}
