//! A journal, and where its saves go: to a file, to a browser's storage, or nowhere.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::journal::{Changes, Journal};

/// A place that saves go to.
pub(crate) trait Backend: Send + 'static {
    /// Makes the journal's pending records durable, and moves them to its saved ones. On an error
    /// they stay pending. `path` is for that error.
    fn save(&mut self, journal: &mut Journal, path: &Path) -> Result<(), Error>;
}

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
        Self::new(Path::new("memory"), Journal::default(), Nowhere)
    }

    /// Saves `changes`, with any that an earlier save has left pending.
    pub(crate) fn save(&mut self, changes: Changes) -> Result<(), Error> {
        self.journal.pending.merge(changes);
        self.backend.save(&mut self.journal, &self.path)
    }
}

/// The backend of prefs that have no file.
struct Nowhere;

impl Backend for Nowhere {
    /// Keeps no records. The journal is read only after a failed save, and here none fails.
    fn save(&mut self, journal: &mut Journal, _: &Path) -> Result<(), Error> {
        *journal = Journal::default();
        Ok(())
    }
}

/// The backend of a read-only copy.
pub(crate) struct ReadOnly;

impl Backend for ReadOnly {
    fn save(&mut self, journal: &mut Journal, path: &Path) -> Result<(), Error> {
        if journal.has_pending() {
            return Err(Error::ReadOnly { path: path.into() });
        }
        Ok(())
    }
}
