//! Paths, folders and syncs, as the operating systems differ on them.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

#[cfg(unix)]
use rustix::io::Errno;

/// The most links that are followed in a row, as on Linux.
const MAX_LINKS: usize = 40;

/// How often a rename is tried again on Windows, and how long it waits each time.
const RENAME_RETRIES: usize = 49;
const RENAME_PAUSE: Duration = Duration::from_millis(10);

/// The absolute path of the file itself. Follows links by hand, since the file may not exist yet.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(metadata) = fs::symlink_metadata(&path) else {
            return Ok(path);
        };
        if metadata.is_file() {
            return Ok(path);
        }
        if metadata.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        if !metadata.is_symlink() {
            return Err(io::Error::other("not a regular file"));
        }
        let target = fs::read_link(&path)?;
        path = folder_of(&path).join(target);
    }
    Err(io::Error::other("too many links"))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// `None` in place of the error that there is no such file.
pub(super) fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// Creates a folder and its parents, durably: a save is lost with any folder that leads to it.
pub(super) fn create_folder(folder: &Path) -> io::Result<()> {
    // They are listed first, since creating the innermost one creates them all.
    let missing: Vec<&Path> = folder
        .ancestors()
        .take_while(|ancestor| !ancestor.exists())
        .collect();
    for new_folder in missing {
        fs::create_dir_all(new_folder)?;
        sync_folder_of(new_folder)?;
    }
    Ok(())
}

/// Creates an empty file at `path`, with the permissions of `like` where it can.
pub(super) fn create_like(path: &Path, like: &Path) -> io::Result<File> {
    let _ = fs::remove_file(path);
    let file = File::create_new(path)?;

    // There may be no such file yet, and some file systems have no permissions.
    if cfg!(unix)
        && let Ok(metadata) = fs::metadata(like)
    {
        let _ = file.set_permissions(metadata.permissions());
    }
    Ok(file)
}

pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    // Windows cannot rename while a reader or a virus scanner has either file open.
    if cfg!(windows) {
        for _ in 0..RENAME_RETRIES {
            if fs::rename(from, to).is_ok() {
                return Ok(());
            }
            thread::sleep(RENAME_PAUSE);
        }
    }
    fs::rename(from, to)
}

/// Makes earlier writes to the file durable.
pub(super) fn sync(file: &File) -> io::Result<()> {
    if let Err(error) = file.sync_data() {
        return fall_back_to_fsync(file, error);
    }
    Ok(())
}

/// Makes the creation, renaming or removal of `path` durable, where folders can be synced.
pub(super) fn sync_folder_of(path: &Path) -> io::Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    let folder = File::open(folder_of(path))?;
    let Err(error) = folder.sync_all() else {
        return Ok(());
    };
    match fall_back_to_fsync(&folder, error) {
        // Some network and removable file systems have no such call.
        Err(error) if is_unsupported(&error) => Ok(()),
        result => result,
    }
}

/// Tries a plain `fsync` if a sync has failed only because it is not supported.
///
/// On Apple systems the standard library syncs with `F_FULLFSYNC`, which SMB and FUSE volumes
/// refuse. Any other error stands: a second sync can succeed although the data is lost.
fn fall_back_to_fsync(_file: &File, error: io::Error) -> io::Result<()> {
    #[cfg(unix)]
    if is_unsupported(&error) {
        rustix::io::retry_on_intr(|| rustix::fs::fsync(_file))?;
        return Ok(());
    }
    Err(error)
}

/// Whether a lock has failed because the file system has none, as on some SD cards and NFS mounts.
pub(super) fn has_no_locks(error: &io::Error) -> bool {
    #[cfg(unix)]
    if Errno::from_io_error(error) == Some(Errno::NOLCK) {
        return true;
    }
    is_unsupported(error)
}

fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    if let Some(Errno::NOTSUP | Errno::NOTTY) = Errno::from_io_error(error) {
        return true;
    }
    matches!(
        error.kind(),
        ErrorKind::InvalidInput | ErrorKind::Unsupported
    )
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_lock_that_is_taken_is_not_a_lack_of_locks() {
        for refusal in [Errno::NOSYS, Errno::NOLCK, Errno::OPNOTSUPP, Errno::INVAL] {
            assert!(has_no_locks(&refusal.into()));
        }
        for failure in [Errno::WOULDBLOCK, Errno::IO] {
            assert!(!has_no_locks(&failure.into()));
        }
    }

    #[test]
    fn only_a_refused_sync_falls_back_to_fsync() {
        let file = tempfile::tempfile().unwrap();
        for refusal in [Errno::NOTSUP, Errno::NOTTY, Errno::INVAL] {
            fall_back_to_fsync(&file, refusal.into()).unwrap();
        }
        for failure in [Errno::IO, Errno::NOSPC] {
            fall_back_to_fsync(&file, failure.into()).unwrap_err();
        }
    }
}
