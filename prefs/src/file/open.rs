//! Opens a file by its path, and lists its copies.

use std::fs::File;
use std::io;
use std::path::Path;

use super::copies;
use super::disk::{Access, Disk, LockedFile};
use super::os::{self, if_found};
use super::scan::{IfNoHeader, Scan};
use super::writer::Writer;
use crate::copy_kind::CopyKind;
use crate::destination::{Destination, ReadOnly};
use crate::journal::Journal;
use crate::{Error, Saved, Slot};

pub(crate) fn open(path: &Path) -> Result<Destination, Error> {
    // Lock, then read, so that no other handle saves in between.
    let disk = LockedFile::new(path).map_err(Error::from_io(path))?;
    let own_slot = Some(Slot::file(disk.path.clone()));
    let mut destination = open_on(disk, path)?;
    destination.own_slot = own_slot;
    Ok(destination)
}

/// Reads the file on a disk whose lock is held, or creates it.
pub(super) fn open_on(disk: impl Disk, path: &Path) -> Result<Destination, Error> {
    let file = if_found(disk.open(Access::Read)).map_err(Error::from_io(path))?;
    let Some(file) = file else {
        return create(disk, path);
    };

    let scan = Scan::of(path, file, IfNoHeader::GiveUp)?;
    if let Some(refusal) = scan.refusal {
        return Err(refusal);
    }
    let writer = Writer::for_scanned(disk, &scan);
    Ok(Destination::new(path, scan.journal, writer))
}

/// Writes a file with no keys.
fn create(disk: impl Disk, path: &Path) -> Result<Destination, Error> {
    let mut writer = Writer::new(disk);
    let mut journal = Journal::default();
    let mut report = Saved::default();
    writer
        .rewrite(&mut journal, &mut report)
        .map_err(Error::from_io(path))?;
    let mut destination = Destination::new(path, journal, writer);
    destination.report = report;
    Ok(destination)
}

/// Reads a file that its owner may be saving to.
pub(crate) fn open_read_only(path: &Path) -> Result<Destination, Error> {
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
            None => return Ok(Destination::new(path, scan.journal, ReadOnly)),
            Some(Error::Damaged { .. }) if gap != previous_gap => previous_gap = gap,
            Some(refusal) => return Err(refusal),
        }
    }
}

/// Locks a file that is to be replaced. One that does not open counts as empty, and the save keeps
/// it as a conflict copy.
pub(crate) fn open_to_replace(path: &Path) -> Result<Destination, Error> {
    let io_error = Error::from_io(path);
    // Lock, then read, so that no other handle saves in between.
    let disk = LockedFile::new(path).map_err(io_error)?;
    let own_slot = Some(Slot::file(disk.path.clone()));
    let old_file = if_found(disk.open(Access::Read)).map_err(io_error)?;

    // A writer replaces its own file without a copy, and keeps a copy of any other.
    let mut destination = if let Some(old_file) = old_file
        && let Ok(scan) = Scan::of(path, old_file, IfNoHeader::GiveUp)
        && scan.refusal.is_none()
    {
        let writer = Writer::for_scanned(disk, &scan);
        Destination::new(path, scan.journal, writer)
    } else {
        Destination::new(path, Journal::default(), Writer::new(disk))
    };
    destination.own_slot = own_slot;
    Ok(destination)
}

/// Whether `path` leads to `locked_file`, which may have been deleted.
pub(crate) fn is_same(locked_file: &Path, path: &Path) -> bool {
    let Ok(resolved) = os::resolve(path) else {
        return false;
    };
    if resolved == locked_file {
        return true;
    }
    // One folder can have several paths.
    let is_same_folder =
        same_file::is_same_file(os::folder_of(&resolved), os::folder_of(locked_file));
    resolved.file_name() == locked_file.file_name() && is_same_folder.unwrap_or(false)
}

/// A link with a copy's name is left out: deleting it as a copy would delete another slot.
pub(crate) fn conflicts(path: &Path) -> io::Result<Vec<Slot>> {
    let resolved = os::resolve(path)?;
    let copies = copies::list(&resolved, CopyKind::Conflict)?;
    let paths = copies.into_iter().map(|copy| copy.path);
    let files = paths.filter(|path| path.is_file() && !path.is_symlink());
    Ok(files.map(Slot::file).collect())
}
