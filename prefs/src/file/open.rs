//! Opens, copies and deletes a file by its path.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::copies::{self, CopyKind};
use super::disk::{Access, Disk, LockedFile};
use super::os::{self, if_found};
use super::scan::{IfNoHeader, Scan};
use super::writer::Writer;
use crate::Error;
use crate::journal::Journal;
use crate::storage::{ReadOnly, Storage};

pub(crate) fn open(path: &Path) -> Result<Storage, Error> {
    // Lock, then read, so that no other handle saves in between.
    let disk = LockedFile::new(path).map_err(Error::from_io(path))?;
    open_on(disk, path)
}

/// Reads the file on a disk whose lock is held, or creates it.
pub(super) fn open_on(disk: impl Disk, path: &Path) -> Result<Storage, Error> {
    let file = if_found(disk.open(Access::Read)).map_err(Error::from_io(path))?;
    let Some(file) = file else {
        return create(disk, path);
    };

    let scan = Scan::of(path, file, IfNoHeader::GiveUp)?;
    if let Some(refusal) = scan.refusal {
        return Err(refusal);
    }
    let writer = Writer::for_scanned(disk, &scan);
    Ok(Storage::new(path, scan.journal, writer))
}

/// Writes a file with no keys.
fn create(disk: impl Disk, path: &Path) -> Result<Storage, Error> {
    let mut writer = Writer::new(disk);
    let mut journal = Journal::default();
    writer.rewrite(&mut journal).map_err(Error::from_io(path))?;
    Ok(Storage::new(path, journal, writer))
}

/// Reads a file that its owner may be saving to.
pub(crate) fn open_read_only(path: &Path) -> Result<Storage, Error> {
    let io_error = Error::from_io(path);
    let mut previous_gap = None;
    loop {
        let resolved = os::resolve(path).map_err(io_error)?;
        let file = File::open(resolved).map_err(io_error)?;
        let scan = Scan::of(path, file, IfNoHeader::GiveUp)?;

        // Reading one block before a save and the next after it looks like a gap. Real damage is
        // in the same place the second time.
        let gap = scan.gaps.first().map(|gap| gap.start);
        match scan.refusal {
            None => return Ok(Storage::new(path, scan.journal, ReadOnly)),
            Some(Error::Damaged { .. }) if gap != previous_gap => previous_gap = gap,
            Some(refusal) => return Err(refusal),
        }
    }
}

/// Replaces the file with one that holds `records`. What does not open is kept as a conflict copy.
pub(crate) fn save_as(path: &Path, records: Vec<u8>) -> io::Result<()> {
    // Lock, then read, so that no other handle saves in between.
    let disk = LockedFile::new(path)?;
    let old_file = if_found(disk.open(Access::Read))?;

    // A writer replaces its own file without a copy, and keeps a copy of any other.
    let mut writer = if let Some(old_file) = old_file
        && let Ok(scan) = Scan::of(path, old_file, IfNoHeader::GiveUp)
        && scan.refusal.is_none()
    {
        Writer::for_scanned(disk, &scan)
    } else {
        Writer::new(disk)
    };
    writer.rewrite(&mut Journal::new(records))
}

pub(crate) fn conflicts(path: &Path) -> io::Result<Vec<PathBuf>> {
    let resolved = os::resolve(path)?;
    let copies = copies::list(&resolved, CopyKind::Conflict)?;
    Ok(copies.into_iter().map(|copy| copy.path).collect())
}

pub(crate) fn delete(path: &Path) -> io::Result<()> {
    // Locking would create the folder.
    let resolved = os::resolve(path)?;
    if !os::folder_of(&resolved).try_exists()? {
        return Ok(());
    }
    let disk = LockedFile::new(path)?;

    for kind in [CopyKind::Conflict, CopyKind::Damaged] {
        // The game may have opened a copy, which then has files of its own.
        for copy in copies::list(&disk.path, kind)? {
            delete(&copy.path)?;
        }
    }

    remove_if_found(&copies::temporary_path(&disk.path))?;
    remove_if_found(&disk.draft())?;
    remove_if_found(&disk.path)?;
    // `path` is still there only if it is a link.
    remove_if_found(path)?;
    // The lock file goes last, since another handle can open the path once it is gone.
    remove_if_found(&disk.lock.path)?;
    os::sync_folder_of(&disk.path)
}

fn remove_if_found(path: &Path) -> io::Result<()> {
    if_found(fs::remove_file(path))?;
    Ok(())
}
