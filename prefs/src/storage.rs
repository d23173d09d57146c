//! A journal, and where its saves go: to a file, to a browser's storage, or nowhere.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::journal::{Changes, Journal};

/// Makes the journal's pending records durable, and moves them to its saved ones. On an error they
/// stay pending. The path is for that error.
pub(crate) type Save = Box<dyn FnMut(&mut Journal, &Path) -> Result<(), Error> + Send>;

pub(crate) struct Storage {
    pub(crate) path: PathBuf,
    pub(crate) journal: Journal,
    save: Save,
}

impl Storage {
    pub(crate) fn new(path: &Path, journal: Journal, save: Save) -> Self {
        Self {
            path: path.into(),
            journal,
            save,
        }
    }

    pub(crate) fn in_memory() -> Self {
        Self::new("memory".as_ref(), Journal::default(), Box::new(forget))
    }

    pub(crate) fn save(&mut self, changes: Changes) -> Result<(), Error> {
        self.journal.pending.merge(changes);
        (self.save)(&mut self.journal, &self.path)
    }
}

/// Keeps no records. The journal is read only after a failed save, and here none fails.
fn forget(journal: &mut Journal, _: &Path) -> Result<(), Error> {
    *journal = Journal::default();
    Ok(())
}

/// The `Save` of a read-only copy.
pub(crate) fn refuse_changes(journal: &mut Journal, path: &Path) -> Result<(), Error> {
    if journal.has_pending() {
        return Err(Error::ReadOnly { path: path.into() });
    }
    Ok(())
}
