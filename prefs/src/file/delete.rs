//! Deletes a file and all that is kept beside it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::copies;
use super::disk::{LockedFile, draft_path, lock_path};
use super::os::{self, if_found};
use crate::copy_kind::CopyKind;

/// What is to be deleted. It is all found first, so that a refusal deletes nothing.
#[derive(Default)]
struct Deletion {
    /// In the order in which they are to go.
    files: Vec<PathBuf>,
    /// These keep other handles from opening those files meanwhile.
    locks: Vec<LockedFile>,
}

pub(crate) fn delete(path: &Path) -> io::Result<()> {
    // Locking would create the folder.
    let resolved = os::resolve(path)?;
    if !os::folder_of(&resolved).try_exists()? {
        return Ok(());
    }

    let mut deletion = Deletion::default();
    deletion.locks.push(LockedFile::new(path)?);
    deletion.add(&resolved)?;
    // `path` is still there only if it is a link.
    deletion.files.push(path.into());

    for file in &deletion.files {
        if_found(fs::remove_file(file))?;
    }
    os::sync_folder_of(&resolved)
}

impl Deletion {
    /// Adds the file at `path`, which is no link, and its copies.
    fn add(&mut self, path: &Path) -> io::Result<()> {
        for kind in CopyKind::ALL {
            for copy in copies::list(path, kind)? {
                self.add_copy(copy.path)?;
            }
        }
        self.files.push(copies::temporary_path(path));
        self.files.push(draft_path(path));
        self.files.push(path.into());
        // The lock file goes last, since another handle can open the path once it is gone.
        self.files.push(lock_path(path));
        Ok(())
    }

    fn add_copy(&mut self, path: PathBuf) -> io::Result<()> {
        let file_type = fs::symlink_metadata(&path)?.file_type();
        if file_type.is_symlink() {
            // What it leads to is another slot.
            self.files.push(path);
        } else if file_type.is_file() {
            // The game may have opened the copy, which then has a lock and files of its own.
            if lock_path(&path).try_exists()? {
                self.locks.push(LockedFile::new(&path)?);
            }
            self.add(&path)?;
        }
        Ok(())
    }
}
