//! The calls that a save makes, behind a trait so that tests can cut the power at each one.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::copies;
use super::lock::Lock;
use super::os;
use crate::copy_kind::CopyKind;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    ReadWrite,
}

/// One prefs file, its lock, and its *draft*: the temporary file that a rewrite renames over it.
pub(super) trait Disk: Send + 'static {
    type File: Read + Write + Seek;

    /// False once another program has deleted or replaced the lock file.
    fn holds_lock(&self) -> bool;

    /// Takes the lock again if it was lost. Fails with `WouldBlock` if another handle took it.
    fn ensure_lock(&mut self) -> io::Result<()>;

    /// Opens whatever has the file's name now.
    fn open(&self, access: Access) -> io::Result<Self::File>;

    /// Makes earlier writes durable.
    fn sync(&self, file: &Self::File) -> io::Result<()>;

    /// Creates an empty draft, in place of any that a crash has left.
    fn create_draft(&self) -> io::Result<Self::File>;

    /// Deletes the draft if it can.
    fn delete_draft(&self);

    /// Keeps `contents` under a name beside the file, durably, and gives that copy's path.
    fn keep_conflict_copy(&self, contents: impl Read) -> io::Result<PathBuf>;

    /// Renames the draft over the file.
    fn rename_draft(&self) -> io::Result<()>;

    /// Makes that rename durable.
    fn sync_folder(&self) -> io::Result<()>;
}

/// The real file, with its lock held.
pub(super) struct LockedFile {
    /// Absolute and not a link, so that the draft and the lock are beside the file itself.
    pub(super) path: PathBuf,
    /// The absolute path that the game gave, which differs if that is a link.
    given: PathBuf,
    lock: Lock,
}

impl LockedFile {
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        let given = std::path::absolute(path)?;
        let path = os::resolve(path)?;
        let lock = Lock::new(lock_path(&path))?;
        Ok(Self { path, given, lock })
    }

    fn draft(&self) -> PathBuf {
        draft_path(&self.path)
    }
}

pub(super) fn lock_path(file: &Path) -> PathBuf {
    file.with_added_extension("lock")
}

pub(super) fn draft_path(file: &Path) -> PathBuf {
    file.with_added_extension("sortie-draft")
}

impl Disk for LockedFile {
    type File = File;

    fn holds_lock(&self) -> bool {
        self.lock.is_held()
    }

    fn ensure_lock(&mut self) -> io::Result<()> {
        // If the link has been deleted or replaced, the next launch will open another file.
        let was_link = self.given != self.path;
        if was_link && os::resolve(&self.given)? != self.path {
            *self = Self::new(&self.given)?;
        }
        self.lock.acquire()
    }

    fn open(&self, access: Access) -> io::Result<File> {
        File::options()
            .read(true)
            .write(access == Access::ReadWrite)
            .open(&self.path)
    }

    fn sync(&self, file: &File) -> io::Result<()> {
        os::sync(file)
    }

    fn create_draft(&self) -> io::Result<File> {
        os::create_like(&self.draft(), &self.path)
    }

    fn delete_draft(&self) {
        let _ = fs::remove_file(self.draft());
    }

    fn keep_conflict_copy(&self, contents: impl Read) -> io::Result<PathBuf> {
        copies::keep(&self.path, CopyKind::Conflict, contents)
    }

    fn rename_draft(&self) -> io::Result<()> {
        os::rename(&self.draft(), &self.path)
    }

    fn sync_folder(&self) -> io::Result<()> {
        if cfg!(windows) {
            // The nearest that Windows has: flush the file's own metadata under its new name.
            let file = self.open(Access::ReadWrite)?;
            return file.sync_all();
        }
        os::sync_folder_of(&self.path)
    }
}
