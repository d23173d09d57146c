//! The lock that gives a file one writer. It is on a file of its own, which renames leave alone.
//!
//! A handle whose lock file was replaced must know whether another handle has had the new one. So
//! the first handle to lock a file writes a *note* into it: the file's identity on its volume, and
//! the time. In a copy, from a backup or from another device, the note has another file's identity,
//! and does not count.

use std::fs::File;
use std::hash::Hash;
use std::io::{self, ErrorKind, Read, Seek};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

// The standard library cannot lock on Android, and `fs4` does not build for a browser.
#[cfg(not(any(unix, windows)))]
use File as Locking;
#[cfg(any(unix, windows))]
use fs4::FileExt as Locking;
use same_file::Handle;

use super::os;
use crate::value::wire::take;

/// No note is longer than this, in bytes.
const MAX_NOTE_LEN: usize = 32;

pub(super) struct Lock {
    pub(super) path: PathBuf,
    file: Option<LockFile>,
    /// When this handle last took the lock, counted from 1970. `None` before the first time.
    taken_at: Option<Duration>,
}

impl Lock {
    /// Takes the lock. Fails with `WouldBlock` if another handle has it.
    pub(super) fn new(path: PathBuf) -> io::Result<Self> {
        let mut lock = Self {
            path,
            file: None,
            taken_at: None,
        };
        lock.acquire()?;
        Ok(lock)
    }

    /// False once the lock file has been deleted or replaced, since others can then lock the path.
    pub(super) fn is_held(&self) -> bool {
        self.file
            .as_ref()
            .is_some_and(|file| file.is_at(&self.path))
    }

    /// Takes the lock, unless it is still held. Fails with `WouldBlock` if another handle has it,
    /// or has had it since this one lost it.
    pub(super) fn acquire(&mut self) -> io::Result<()> {
        if self.is_held() {
            return Ok(());
        }
        self.file = None;

        // Lock first. Only the holder of the lock may read or write the note.
        let file = LockFile::open_and_lock(&self.path)?;
        let now = UNIX_EPOCH.elapsed().unwrap_or_default();
        match file.first_locked_at() {
            None => file.write_note(now),
            Some(time) if self.is_since_taken(time, now) => {
                return Err(ErrorKind::WouldBlock.into());
            }
            Some(_) => {}
        }

        self.file = Some(file);
        self.taken_at = Some(now);
        Ok(())
    }

    /// Whether `time` is after this handle last took the lock, and not in the future. A new handle
    /// has lost no lock, so no earlier holder counts against it.
    fn is_since_taken(&self, time: Duration, now: Duration) -> bool {
        self.taken_at
            .is_some_and(|taken_at| taken_at < time && time <= now)
    }
}

/// An open lock file. Dropping it frees the lock.
struct LockFile {
    handle: Handle,
}

impl LockFile {
    /// Creates the file and its folder if they are missing.
    fn open_and_lock(path: &Path) -> io::Result<Self> {
        os::create_folder(os::folder_of(path))?;
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        let lock_file = Self {
            handle: Handle::from_file(file)?,
        };
        let locked = Locking::try_lock(lock_file.handle.as_file());
        match locked.map_err(io::Error::from) {
            // Saving with no guard against a second writer is better than not saving.
            Err(error) if os::has_no_locks(&error) => Ok(lock_file),
            Err(error) => Err(error),
            Ok(()) => Ok(lock_file),
        }
    }

    /// Whether `path` still leads to this very file. Every save asks, and this way opens nothing.
    #[cfg(unix)]
    fn is_at(&self, path: &Path) -> bool {
        let Ok(named) = path.metadata() else {
            return false;
        };
        named.dev() == self.handle.dev() && named.ino() == self.handle.ino()
    }

    /// Whether `path` still leads to this very file.
    #[cfg(not(unix))]
    fn is_at(&self, path: &Path) -> bool {
        Handle::from_path(path).is_ok_and(|named| named == self.handle)
    }

    /// A hash of what tells this file from the others on its volume.
    fn identity(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        self.handle.hash(&mut hasher);
        hasher.finalize()
    }

    /// When a handle first locked this very file, by its note. `None` if none has.
    fn first_locked_at(&self) -> Option<Duration> {
        let mut file = self.handle.as_file();
        let mut note = [0; MAX_NOTE_LEN];
        // A note that cannot be read counts as none.
        let _ = file.read(&mut note);

        let (identity, time): (u32, Duration) = take(&mut note.as_slice())?;
        if identity != self.identity() {
            return None;
        }
        Some(time)
    }

    /// A failed write is no error: a full disk must not keep the game from reading its file.
    fn write_note(&self, now: Duration) {
        let mut file = self.handle.as_file();
        if file.rewind().is_ok() {
            let note = (self.identity(), now);
            let _ = postcard::to_io(&note, file);
        }
    }
}

impl Drop for LockFile {
    /// Closing is not enough: a child process that is being started shares the open file.
    fn drop(&mut self) {
        let _ = Locking::unlock(self.handle.as_file());
    }
}
