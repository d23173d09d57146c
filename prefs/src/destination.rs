//! A journal, and where its saves go: to a file, to a storage, or nowhere.

use std::mem;
use std::path::{Path, PathBuf};

use crate::journal::{Changes, Journal};
use crate::record::{Record, Records};
use crate::{Error, Saved, Slot, compress};

/// A place that saves go to. `path` is only for errors.
pub(crate) trait Backend: Send + 'static {
    /// Makes the journal's pending records durable, and moves them to its saved ones. On an error
    /// they stay pending. It notes in `report` what it meets, even if it then fails.
    fn save(&mut self, journal: &mut Journal, report: &mut Saved, path: &Path)
    -> Result<(), Error>;

    /// Keeps prefs with the records `snapshot` as a conflict copy, durably.
    fn keep_copy(&mut self, snapshot: &[u8], path: &Path) -> Result<Option<Slot>, Error>;
}

pub(crate) struct Destination {
    pub(crate) path: PathBuf,
    /// The slot that it writes to, if any. For a file, links are followed.
    pub(crate) own_slot: Option<Slot>,
    pub(crate) journal: Journal,
    /// What the next save that succeeds reports. So a copy that a failed save made is not forgotten.
    pub(crate) report: Saved,
    backend: Box<dyn Backend>,
}

impl Destination {
    pub(crate) fn new(path: &Path, journal: Journal, backend: impl Backend) -> Self {
        Self {
            path: path.into(),
            own_slot: None,
            journal,
            report: Saved::default(),
            backend: Box::new(backend),
        }
    }

    pub(crate) fn in_memory() -> Self {
        Self::new(Path::new("memory"), Journal::default(), Nowhere)
    }

    /// Saves `changes`, with any that an earlier save has left pending.
    pub(crate) fn save(&mut self, mut changes: Changes) -> Result<Saved, Error> {
        changes.records = compress::large_values(changes.records);
        self.journal.pending.merge(changes);

        // The copy comes first, so that the unread values are always somewhere.
        if self.journal.has_pending() && !self.journal.pending.unread.is_empty() {
            self.keep_backup()?;
        }
        self.backend
            .save(&mut self.journal, &mut self.report, &self.path)?;
        self.journal.pending = Changes::default();
        Ok(mem::take(&mut self.report))
    }

    /// Saves `everything` in place of all that is saved now.
    pub(crate) fn replace(&mut self, mut everything: Changes) -> Result<Saved, Error> {
        if everything.records.is_empty() {
            // With no record at all, the save would count as having no changes.
            Record::removal(b"").write(&mut everything.records);
        }
        self.journal.saved.clear();
        self.journal.needs_repair = true;
        self.save(everything)
    }

    /// Keeps the saved records as a conflict copy.
    pub(crate) fn keep_conflict(&mut self) -> Result<(), Error> {
        self.report.conflict = self.backend.keep_copy(&self.journal.saved, &self.path)?;
        Ok(())
    }

    /// Keeps a copy of the saved records, with the unread values that are about to be overwritten.
    pub(crate) fn keep_backup(&mut self) -> Result<(), Error> {
        let unread = compress::large_values(self.journal.pending.unread.clone());
        // An unread value may never have been saved, as after an import. The saved one that it hides
        // may be unread too, so that gets a copy of its own.
        let saved = self.journal.snapshot_with(&[]);
        if has_other_values(&saved, &unread) {
            self.backend.keep_copy(&saved, &self.path)?;
        }
        let snapshot = self.journal.snapshot_with(&unread);
        self.report.backup = self.backend.keep_copy(&snapshot, &self.path)?;
        self.journal.pending.unread = Vec::new();
        Ok(())
    }
}

/// Whether `snapshot` has one of the keys of `records`, with another value.
fn has_other_values(snapshot: &[u8], records: &[u8]) -> bool {
    Records::new(records)
        .any(|new| Records::new(snapshot).any(|old| old.key == new.key && old.value != new.value))
}

/// The backend of prefs that have no file.
struct Nowhere;

impl Backend for Nowhere {
    /// Keeps no records. The journal is read only after a failed save, and here none fails.
    fn save(&mut self, journal: &mut Journal, _: &mut Saved, _: &Path) -> Result<(), Error> {
        *journal = Journal::default();
        Ok(())
    }

    fn keep_copy(&mut self, _: &[u8], _: &Path) -> Result<Option<Slot>, Error> {
        Ok(None)
    }
}

/// The backend of a read-only copy.
pub(crate) struct ReadOnly;

impl Backend for ReadOnly {
    fn save(&mut self, journal: &mut Journal, _: &mut Saved, path: &Path) -> Result<(), Error> {
        if journal.has_pending() {
            return Err(Error::ReadOnly { path: path.into() });
        }
        Ok(())
    }

    fn keep_copy(&mut self, _: &[u8], path: &Path) -> Result<Option<Slot>, Error> {
        Err(Error::ReadOnly { path: path.into() })
    }
}
