//! Opens, copies and deletes a file by its path.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::copies::{self, CONFLICT, DAMAGED, TEMPORARY};
use super::disk::{Disk, LockedFile};
use super::os::{self, if_found};
use super::scan::{Purpose, Scan};
use super::writer::Writer;
use crate::Error;
use crate::journal::Journal;
use crate::storage::{Storage, refuse_changes};

pub(crate) fn open(path: &Path) -> Result<Storage, Error> {
    open_on(LockedFile::new(path).map_err(Error::at(path))?, path)
}

pub(super) fn open_on(disk: impl Disk, path: &Path) -> Result<Storage, Error> {
    let fail = Error::at(path);
    let Some(file) = if_found(disk.open(false)).map_err(fail)? else {
        let mut writer = Writer::new(disk, None);
        writer.rewrite(&mut Journal::default()).map_err(fail)?;
        return Ok(writer.into_storage(path, Journal::default()));
    };
    let scan = Scan::of(path, file, Purpose::Open)?;
    let storage = Writer::new(disk, Some(&scan)).into_storage(path, scan.journal);
    scan.refusal.map_or(Ok(storage), Err)
}

/// Reads a file that its owner may be saving to.
pub(crate) fn open_read_only(path: &Path) -> Result<Storage, Error> {
    let mut last_gap = None;
    loop {
        let file = os::resolve(path).and_then(File::open);
        let scan = Scan::of(path, file.map_err(Error::at(path))?, Purpose::Open)?;
        // Reading one block before a save and the next after it looks like a gap. Real damage is
        // in the same place the second time.
        let gap = scan.gaps.first().map(|gap| gap.start);
        match scan.refusal {
            Some(Error::Damaged { .. }) if gap != last_gap => last_gap = gap,
            Some(refusal) => return Err(refusal),
            None => return Ok(Storage::new(path, scan.journal, Box::new(refuse_changes))),
        }
    }
}

/// Replaces the file with one that holds `records`. What does not open is kept as a conflict copy.
pub(crate) fn save_as(path: &Path, records: Vec<u8>) -> io::Result<()> {
    let disk = LockedFile::new(path)?;
    let old = if_found(disk.open(false))?.and_then(|file| Scan::of(path, file, Purpose::Open).ok());
    let mut writer = Writer::new(disk, old.filter(|old| old.refusal.is_none()).as_ref());
    writer.rewrite(&mut Journal::new(records))
}

pub(crate) fn conflicts(path: &Path) -> io::Result<Vec<PathBuf>> {
    let copies = copies::list(&os::resolve(path)?, CONFLICT)?;
    Ok(copies.into_iter().map(|(_, copy)| copy).collect())
}

pub(crate) fn delete(path: &Path) -> io::Result<()> {
    // Locking would create the folder.
    if !os::folder_of(&os::resolve(path)?).try_exists()? {
        return Ok(());
    }
    let disk = LockedFile::new(path)?;
    for kind in [CONFLICT, DAMAGED] {
        // The game may have opened a copy, which then has files of its own.
        for (_, copy) in copies::list(&disk.path, kind)? {
            delete(&copy)?;
        }
    }
    // `path` is there to remove only if it is a link.
    let temporary = disk.path.with_added_extension(TEMPORARY);
    for file in [&temporary, &disk.draft(), &disk.path, path, &disk.lock.path] {
        if_found(fs::remove_file(file))?;
    }
    os::sync_folder_of(&disk.path)
}
