//! The lock that gives a file one writer. It is on a file of its own, which renames leave alone.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

// The standard library cannot lock on Android, and `fs4` does not build for a browser.
#[cfg(not(any(unix, windows)))]
use File as Locking;
#[cfg(any(unix, windows))]
use fs4::FileExt as Locking;
use same_file::Handle;

use super::os;

pub(super) struct Lock {
    pub(super) path: PathBuf,
    held: Option<Handle>,
    /// When this handle last took the lock, in nanoseconds since 1970.
    since: Option<u128>,
}

impl Lock {
    pub(super) fn new(path: PathBuf) -> io::Result<Self> {
        let (held, since) = (None, None);
        let mut lock = Self { path, held, since };
        lock.acquire().map(|()| lock)
    }

    /// False once the lock file has been deleted or replaced, since others can then lock the path.
    pub(super) fn is_held(&self) -> bool {
        self.held.as_ref().is_some_and(|held| {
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
        self.release();
        let mut options = File::options();
        let existing = os::if_found(options.read(true).write(true).open(&self.path))?;
        let is_new = existing.is_none();
        let mut create = || {
            os::create_folder(os::folder_of(&self.path))?;
            options.create(true).open(&self.path)
        };
        let mut file = existing.map_or_else(&mut create, Ok)?;
        Locking::try_lock(&file)?;

        // A lock file holds the time of its creation. If it was made after this handle last took the
        // lock, another handle has had the file. An older one only came back with a restored folder.
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        if is_new {
            let _ = file.write_all(&now.to_le_bytes());
        } else if let Some(since) = self.since {
            let mut created = [0; 16];
            let _ = file.read_exact(&mut created);
            if (since + 1..=now).contains(&u128::from_le_bytes(created)) {
                let _ = Locking::unlock(&file);
                return Err(ErrorKind::WouldBlock.into());
            }
        }
        (self.held, self.since) = (Some(Handle::from_file(file)?), Some(now));
        Ok(())
    }

    /// Closing is not enough: a child process that is being started shares the open file.
    fn release(&mut self) {
        if let Some(held) = self.held.take() {
            let _ = Locking::unlock(held.as_file());
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.release();
    }
}
