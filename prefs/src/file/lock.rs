//! The lock that gives a file one writer. It is on a file of its own, which renames leave alone.
//!
//! A handle whose lock file was replaced must know whether another handle has had the new one. So
//! the first handle to lock a file writes the time into it, and the file's identity on its volume.
//! A copy, from a backup or from another device, holds an identity that is not its own.

use std::fs::File;
use std::hash::Hash;
use std::io::{self, ErrorKind, Read, Seek};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

// The standard library cannot lock on Android, and `fs4` does not build for a browser.
#[cfg(not(any(unix, windows)))]
use File as Locking;
#[cfg(any(unix, windows))]
use fs4::FileExt as Locking;
use same_file::Handle;

use super::os;
use crate::value::take;

pub(super) struct Lock {
    pub(super) path: PathBuf,
    held: Option<Held>,
    /// When this handle last took the lock, counted from 1970.
    since: Duration,
}

impl Lock {
    pub(super) fn new(path: PathBuf) -> io::Result<Self> {
        // A new handle has lost no lock, so no earlier holder counts against it.
        let (held, since) = (None, Duration::MAX);
        let mut lock = Self { path, held, since };
        lock.acquire().map(|()| lock)
    }

    /// False once the lock file has been deleted or replaced, since others can then lock the path.
    pub(super) fn is_held(&self) -> bool {
        self.held.as_ref().is_some_and(|Held(held)| {
            // Every save asks, and this way opens nothing.
            #[cfg(unix)]
            return (self.path.metadata())
                .is_ok_and(|m| (m.dev(), m.ino()) == (held.dev(), held.ino()));
            #[cfg(not(unix))]
            Handle::from_path(&self.path).is_ok_and(|named| named == *held)
        })
    }

    /// Takes the lock, unless it is still held. Fails with `WouldBlock` if another handle has it,
    /// or has had it since this one lost it.
    pub(super) fn acquire(&mut self) -> io::Result<()> {
        if self.is_held() {
            return Ok(());
        }
        self.held = None;
        os::create_folder(os::folder_of(&self.path))?;
        let mut options = File::options();
        options.read(true).write(true).create(true);
        let held = Held(Handle::from_file(options.open(&self.path)?)?);
        Locking::try_lock(held.0.as_file())?;
        let now = UNIX_EPOCH.elapsed().unwrap_or_default();
        if first_locked(&held.0, now).is_some_and(|time| self.since < time && time <= now) {
            return Err(ErrorKind::WouldBlock.into());
        }
        (self.held, self.since) = (Some(held), now);
        Ok(())
    }
}

/// An open lock file.
struct Held(Handle);

impl Drop for Held {
    /// Closing is not enough: a child process that is being started shares the open file.
    fn drop(&mut self) {
        let _ = Locking::unlock(self.0.as_file());
    }
}

/// When a handle first locked this very file. If none has, gives `None` and notes `now` in it.
fn first_locked(handle: &Handle, now: Duration) -> Option<Duration> {
    let mut identity = crc32fast::Hasher::new();
    handle.hash(&mut identity);
    let (identity, mut file, mut note) = (identity.finalize(), handle.as_file(), [0; 32]);
    let _ = file.read(&mut note);
    let time = take::<(u32, Duration)>(&mut &note[..]).filter(|note| note.0 == identity);
    // A failed write is no error: a full disk must not keep the game from reading its file.
    if time.is_none() && file.rewind().is_ok() {
        let _ = postcard::to_io(&(identity, now), file);
    }
    time.map(|note| note.1)
}
