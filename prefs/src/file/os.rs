//! Paths, folders and syncs, as the operating systems differ on them.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

#[cfg(unix)]
use rustix::io::Errno;

/// The absolute path of the file itself. Follows links by hand, since the file may not exist yet.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..40 {
        match fs::symlink_metadata(&path) {
            Ok(kind) if kind.is_symlink() => path = folder_of(&path).join(fs::read_link(&path)?),
            Ok(kind) if kind.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(kind) if !kind.is_file() => return Err(io::Error::other("not a regular file")),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("too many links"))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// `None` in place of the error that there is no such file.
pub(super) fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(e) if e.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// Creates a folder and its parents, durably: a save is lost with any folder that leads to it.
pub(super) fn create_folder(folder: &Path) -> io::Result<()> {
    let missing: Vec<_> = folder.ancestors().take_while(|f| !f.exists()).collect();
    let create = |folder| fs::create_dir_all(folder).and_then(|()| sync_folder_of(folder));
    missing.into_iter().try_for_each(create)
}

/// Creates an empty file at `path`, with the permissions of `like` where it can.
pub(super) fn create_like(path: &Path, like: &Path) -> io::Result<File> {
    let _ = fs::remove_file(path);
    let file = File::create_new(path)?;
    if cfg!(unix) {
        // There may be no such file yet, and some file systems have no permissions.
        let _ = fs::metadata(like).and_then(|like| file.set_permissions(like.permissions()));
    }
    Ok(file)
}

pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    // Windows cannot rename while a reader or a virus scanner has either file open.
    let mut tries = if cfg!(windows) { 50 } else { 1 };
    loop {
        tries -= 1;
        match fs::rename(from, to) {
            Err(_) if tries > 0 => std::thread::sleep(std::time::Duration::from_millis(10)),
            result => return result,
        }
    }
}

/// Makes earlier writes to the file durable.
pub(super) fn sync(file: &File) -> io::Result<()> {
    file.sync_data().or_else(|error| plain_fsync(file, error))
}

/// Makes the creation, renaming or removal of `path` durable, where folders can be synced.
pub(super) fn sync_folder_of(path: &Path) -> io::Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    let folder = File::open(folder_of(path))?;
    match folder.sync_all().or_else(|e| plain_fsync(&folder, e)) {
        // Some network and removable file systems have no such call.
        Err(error) if is_unsupported(&error) => Ok(()),
        result => result,
    }
}

/// On Apple systems the standard library syncs with `F_FULLFSYNC`, which SMB and FUSE volumes
/// refuse. Any other error stands: a second sync can succeed although the data is lost.
fn plain_fsync(_file: &File, error: io::Error) -> io::Result<()> {
    #[cfg(unix)]
    if is_unsupported(&error) {
        return Ok(rustix::io::retry_on_intr(|| rustix::fs::fsync(_file))?);
    }
    Err(error)
}

fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    if let Some(Errno::NOTSUP | Errno::NOTTY) = Errno::from_io_error(error) {
        return true;
    }
    [ErrorKind::InvalidInput, ErrorKind::Unsupported].contains(&error.kind())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_refused_sync_falls_back_to_fsync() {
        let file = tempfile::tempfile().unwrap();
        for refusal in [Errno::NOTSUP, Errno::NOTTY, Errno::INVAL] {
            plain_fsync(&file, refusal.into()).unwrap();
        }
        for failure in [Errno::IO, Errno::NOSPC] {
            plain_fsync(&file, failure.into()).unwrap_err();
        }
    }
}
