//! Saves to the file: one more frame in its log, or a whole new file when that will not do.
//!
//! Other programs delete and replace the file, so each save opens it by name and checks that it is
//! still the one that this handle left. That takes one small read, since each save ends with a
//! *stamp*: a record that removes a key named after the file's fingerprint. Where the stamp is not
//! there to check, as in the first save, the whole file is scanned.
//!
//! ```text
//! a save finds                     with changes             with none
//! its own file                     appends a frame (*)      syncs it, the first time
//! its own file, torn or damaged    rewrites it              rewrites it
//! another file                     copies it, rewrites it   leaves it
//! no file                          writes a new one         writes none
//! ```
//!
//! (*) A file has a fixed length. It is rewritten when the frame does not fit in its log, or when
//! the data has shrunk so far that the file is past [`max_file_len`].
//!
//! After a save that succeeded, one with no changes does not look at the file at all.

use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::blocks::{self, PAIR, PAYLOAD};
use super::disk::Disk;
use super::frame::{Frame, HEAD, Header, LogEnd, NUMBERS};
use super::os::if_found;
use super::scan::{Purpose, Scan};
use crate::Error;
use crate::journal::{Journal, Records};
use crate::storage::Storage;

/// The length of a stamp's record: the key's length, a NUL, eight hex digits, and the value's
/// length.
const STAMP: usize = 11;

pub(super) struct Writer<D> {
    disk: D,
    /// False for a file that was just opened: the last handle may have died between a write and its
    /// sync.
    is_synced: bool,
    end: LogEnd,
    file_len: u64,
    /// The fingerprints of what this handle may have left on the disk: its last good save, and each
    /// that has failed since. A file with any other is foreign.
    own: Vec<u64>,
    /// The stamp that ends the log, if this handle wrote it.
    stamp: Option<Vec<u8>>,
}

/// What a save finds under the file's name.
#[derive(PartialEq)]
enum Found {
    /// The file as this handle left it.
    Unchanged,
    /// This handle's saves, with a flaw or with a failed save.
    Flawed,
    /// Bytes that this handle has neither read nor written.
    Foreign,
}

impl<D: Disk> Writer<D> {
    /// `scan` is that of the file as it was opened. With `None`, any file found there is foreign.
    pub(super) fn new(disk: D, scan: Option<&Scan>) -> Self {
        Self {
            disk,
            is_synced: false,
            end: scan.map(|scan| scan.end).unwrap_or_default(),
            file_len: scan.map_or(0, |scan| scan.file_len),
            own: Vec::from_iter(scan.map(|scan| scan.end.fingerprint)),
            stamp: None,
        }
    }

    pub(super) fn into_storage(mut self, path: &Path, journal: Journal) -> Storage {
        let save = move |journal: &mut Journal, path: &Path| {
            let result = self.save(journal).map_err(Error::at(path));
            result.inspect_err(|_| (journal.needs_repair, self.stamp) = (true, None))
        };
        Storage::new(path, journal, Box::new(save))
    }

    fn save(&mut self, journal: &mut Journal) -> io::Result<()> {
        if journal.has_pending() {
            return self.save_changes(journal);
        }
        // A read-only file is no error while it holds just what the game has, which is so unless
        // a failed save may be in it.
        let is_up_to_date = self.own.len() == 1;
        let is_read_only = |kind| matches!(kind, PermissionDenied | ReadOnlyFilesystem);
        match self.repair_or_sync(journal) {
            Err(error) if is_up_to_date && is_read_only(error.kind()) => Ok(()),
            result => result,
        }
    }

    /// A save with no changes. It touches the file only if that is still this handle's, so
    /// that a deleted slot stays deleted and a restored backup stays restored.
    fn repair_or_sync(&mut self, journal: &mut Journal) -> io::Result<()> {
        if (self.is_synced && !journal.needs_repair) || !self.disk.holds_lock() {
            return Ok(());
        }
        match self.inspect()? {
            None | Some(Found::Foreign) => Ok(()),
            Some(Found::Unchanged) if !journal.needs_repair => self.sync(&self.disk.open(true)?),
            _ => self.rewrite(journal),
        }
    }

    fn save_changes(&mut self, journal: &mut Journal) -> io::Result<()> {
        self.disk.ensure_lock()?;
        let pending = &mut journal.pending;
        // One more head must fit, for the next save to check that it is blank.
        let end = self.end.at + HEAD + pending.records.len() + STAMP + HEAD;
        if !journal.needs_repair
            && blocks::file_offset(end) < self.file_len
            && self.file_len <= max_file_len(pending.size)
            && let Ok(mut file) = self.disk.open(true)
            && self.compare(&mut file) == Found::Unchanged
        {
            self.append(&mut file, &pending.records)?;
            journal.saved.extend(std::mem::take(&mut pending.records));
            return Ok(());
        }
        self.rewrite(journal)
    }

    /// `None` if there is no file.
    fn inspect(&self) -> io::Result<Option<Found>> {
        Ok(if_found(self.disk.open(false))?.map(|mut file| self.compare(&mut file)))
    }

    /// Tells whose the file is: by the stamp if it can, or else by reading all of it.
    fn compare(&self, file: &mut D::File) -> Found {
        // The stamp is where this handle put it, and no frame follows it.
        if let Some(stamp) = &self.stamp
            && file.seek(SeekFrom::End(0)).ok() == Some(self.file_len)
            && let Ok(tail) = blocks::read(file, self.end.at - STAMP..self.end.at + HEAD)
            && tail.strip_suffix(&[0; HEAD]) == Some(stamp)
        {
            return Found::Unchanged;
        }
        match Scan::of(Path::new(""), file, Purpose::Salvage) {
            Ok(scan) if !scan.journal.needs_repair && scan.end == self.end => Found::Unchanged,
            Ok(scan) if self.own.contains(&scan.end.fingerprint) => Found::Flawed,
            _ => Found::Foreign,
        }
    }

    /// Makes the file durable as it was opened, name and all.
    fn sync(&mut self, file: &D::File) -> io::Result<()> {
        self.disk.sync(file)?;
        self.disk.sync_folder()?;
        self.is_synced = true;
        Ok(())
    }

    fn append(&mut self, file: &mut D::File, records: &[u8]) -> io::Result<()> {
        if !self.is_synced {
            self.sync(file)?;
        }
        // The stamp cannot hash itself, so it names the fingerprint as it would be without it.
        let unstamped = Frame::new(self.end.at, self.end.number, records);
        let fingerprint = self.end.after(&unstamped).fingerprint;
        // A record: the key's length, the key, and an empty value. 0.1 reads it as a removal too.
        let stamp = format!("\x09\0{:08x}\0", fingerprint >> 32).into_bytes();
        let written = self.end.write(file, &[records, &stamp].concat());
        self.own.push(self.end.fingerprint);
        written?;
        self.disk.sync(file)?;
        (self.own, self.stamp) = (vec![self.end.fingerprint], Some(stamp));
        Ok(())
    }

    /// Writes a whole new file, and first keeps the old one if it is not this handle's.
    pub(super) fn rewrite(&mut self, journal: &mut Journal) -> io::Result<()> {
        let snapshot = journal.snapshot();
        let replaced = self.write_draft(&snapshot).and_then(|(end, file_len)| {
            // As late as can be, to leave other programs the least time to slip in.
            self.disk.ensure_lock()?;
            if self.inspect()? == Some(Found::Foreign) {
                self.disk.keep_conflict_copy()?;
            }
            (self.end, self.file_len, self.stamp) = (end, file_len, None);
            self.own.push(end.fingerprint);
            self.disk.rename_draft()
        });
        replaced.inspect_err(|_| self.disk.delete_draft())?;
        self.disk.sync_folder()?;
        (self.own, self.is_synced) = (vec![self.end.fingerprint], true);
        *journal = Journal::new(snapshot);
        Ok(())
    }

    /// Gives where the draft's frames end, and its length.
    fn write_draft(&self, snapshot: &[u8]) -> io::Result<(LogEnd, u64)> {
        let parts = split(snapshot);
        let snapshot_end = HEAD + Header::LEN + parts.len() * HEAD + snapshot.len();
        let size: usize = Records(snapshot).map(|record| record.size()).sum();
        // The length is halfway between the snapshot's and the limit. That leaves room for a log,
        // and lets the data shrink a little before the file is past the limit.
        let least = (snapshot_end.div_ceil(PAYLOAD) * PAIR) as u64;
        let pairs = least.midpoint(max_file_len(size)).max(least) / PAIR as u64;
        let header = Header {
            file_len: pairs * PAIR as u64,
            snapshot_end: snapshot_end as u64,
        };
        let (mut draft, mut end) = (self.disk.create_draft()?, LogEnd::default());
        // No game saves often enough to run out of numbers, but a file may claim that it has.
        end.number = (self.end.number % (NUMBERS.end / 2)).max(NUMBERS.start);
        end.write(&mut draft, &header.to_bytes())?;
        for part in parts {
            end.write(&mut draft, part)?;
        }
        // The log is written out, not just reserved: then a save's sync has no metadata to flush.
        let log = io::repeat(0).take(pairs * PAYLOAD as u64 - header.snapshot_end);
        blocks::write(&mut draft, end.at, log)?;
        self.disk.sync(&draft).map(|()| (end, header.file_len))
    }
}

/// The longest that a file may be whose keys and values have this size.
fn max_file_len(size: usize) -> u64 {
    3 * size as u64 + (64 << 10)
}

/// Cuts between records, into parts of a block or less where it can, so that damage costs few keys.
fn split(mut snapshot: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    let mut records = Records(snapshot);
    while records.next().is_some() {
        // The part ends here unless the next record fits too.
        let mut ahead = Records(records.0);
        if ahead.next().is_none() || snapshot.len() - ahead.0.len() > PAYLOAD {
            parts.extend(snapshot.split_off(..snapshot.len() - records.0.len()));
        }
    }
    parts
}
