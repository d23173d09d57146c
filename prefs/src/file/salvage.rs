//! Opens what is intact of a file that `open` refuses.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::blocks::{PAIR, file_offset};
use super::copies;
use super::disk::{Access, Disk, LockedFile};
use super::lenient::LenientReader;
use super::scan::{IfNoHeader, Scan};
use super::writer::Writer;
use crate::copy_kind::CopyKind;
use crate::destination::Destination;
use crate::journal::Changes;
use crate::record::Records;
use crate::{Error, Slot};

/// What [`Prefs::salvage`](crate::Prefs::salvage) found. `Display` gives a message for the player.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Salvage {
    /// Where the file, or a storage's item, is kept as it was. `None` if it needed no salvage.
    pub copy: Option<PathBuf>,
    /// The byte ranges of that file whose saves are gone. Keys that were only there are missing.
    pub lost: Vec<Range<u64>>,
    /// The keys, sorted, that a lost save may have changed or removed. Each has its value from
    /// before that save.
    pub doubtful: Vec<String>,
}

pub(crate) fn salvage(path: &Path) -> Result<(Destination, Salvage), Error> {
    let io_error = Error::from_io(path);

    // Asked before locking, so that a mistyped path leaves no lock file or folder behind.
    let file_len = path.metadata().map_err(io_error)?.len();

    // Lock, then read, so that no other handle saves in between.
    let disk = LockedFile::new(path).map_err(io_error)?;
    let file = disk.open(Access::Read).map_err(io_error)?;
    let scan = Scan::of(path, file, IfNoHeader::SearchFile)?;

    let mut report = Salvage::default();
    if scan.refusal.is_some() {
        report.copy = Some(keep_damaged_copy(&disk).map_err(io_error)?);
        for gap in &scan.gaps {
            report.lost.push(range_in_file(gap, file_len));
        }
        report.doubtful = doubtful_keys(&scan);
    }

    // Only now that the copy is safe may the file be repaired. A save with no changes does that.
    let own_slot = Some(Slot::file(disk.path.clone()));
    let writer = Writer::for_scanned(disk, &scan);
    let mut destination = Destination::new(path, scan.journal, writer);
    destination.own_slot = own_slot;
    destination.save(Changes::default())?;
    Ok((destination, report))
}

/// Copies the file to a name beside it, with zeros for any block that cannot be read.
fn keep_damaged_copy(disk: &LockedFile) -> io::Result<PathBuf> {
    let file = disk.open(Access::Read)?;
    let contents = LenientReader::new(file)?;
    copies::keep(&disk.path, CopyKind::Damaged, contents)
}

/// Where a part of the stream is in the file. It ends with the file's last pair at the latest.
fn range_in_file(gap: &Range<usize>, file_len: u64) -> Range<u64> {
    let end_of_last_pair = file_len.next_multiple_of(PAIR as u64);
    let end = file_offset(gap.end).min(end_of_last_pair);
    let start = file_offset(gap.start).min(end);
    start..end
}

/// The keys, sorted, that have a value from before the last lost save and no record after it.
fn doubtful_keys(scan: &Scan) -> Vec<String> {
    let (before_gap, after_gap) = scan.journal.saved.split_at(scan.doubtful_len);

    let mut keys = BTreeSet::new();
    for record in Records::new(before_gap) {
        if record.is_removal() {
            keys.remove(record.key);
        } else {
            keys.insert(record.key);
        }
    }
    for record in Records::new(after_gap) {
        keys.remove(record.key);
    }

    keys.into_iter()
        .map(|key| String::from_utf8_lossy(key).into_owned())
        .collect()
}

impl fmt::Display for Salvage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(copy) = &self.copy else {
            return f.write_str("nothing was lost: the file needed no salvage");
        };
        write!(f, "the damaged file is kept at {}", copy.display())?;
        if self.lost.is_empty() {
            f.write_str("\nnothing was lost")?;
        }
        for Range { start, end } in &self.lost {
            write!(f, "\nlost: whatever was saved in bytes {start} to {end}")?;
        }
        for key in &self.doubtful {
            write!(f, "\nmay be out of date: {key:?}")?;
        }
        Ok(())
    }
}
