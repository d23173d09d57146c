//! Opens what is intact of a file that `open` refuses.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::blocks::{LenientReader, PAIR, file_offset};
use super::copies::{self, DAMAGED};
use super::disk::{Disk, LockedFile};
use super::scan::{Purpose, Scan};
use super::writer::Writer;
use crate::Error;
use crate::journal::{Changes, Records};
use crate::storage::Storage;

/// What [`Prefs::salvage`](crate::Prefs::salvage) found. `Display` gives a message for the player.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Salvage {
    /// Where the file, or a browser's item, is kept as it was. `None` if it needed no salvage.
    pub copy: Option<PathBuf>,
    /// The byte ranges of that file whose saves are gone. Keys that were only there are missing.
    pub lost: Vec<Range<u64>>,
    /// The keys, sorted, that a lost save may have changed or removed. Each has its value from
    /// before that save.
    pub doubtful: Vec<String>,
}

pub(crate) fn salvage(path: &Path) -> Result<(Storage, Salvage), Error> {
    let fail = Error::at(path);
    // Asked first, so that a mistyped path leaves no lock file or folder behind.
    let len = path.metadata().map_err(fail)?.len();
    let disk = LockedFile::new(path).map_err(fail)?;
    let scan = Scan::of(path, disk.open(false).map_err(fail)?, Purpose::Salvage)?;
    let mut report = Salvage::default();
    if scan.refusal.is_some() {
        let in_file = |gap: &Range<usize>| {
            let end = file_offset(gap.end).min(len.next_multiple_of(PAIR as u64));
            file_offset(gap.start).min(end)..end
        };
        let contents = disk.open(false).and_then(LenientReader::new);
        let copy = contents.and_then(|contents| copies::keep(&disk.path, DAMAGED, contents));
        report.copy = Some(copy.map_err(fail)?);
        report.lost = scan.gaps.iter().map(in_file).collect();
        report.doubtful = doubtful(&scan);
    }
    let mut storage = Writer::new(disk, Some(&scan)).into_storage(path, scan.journal);
    storage.save(Changes::default())?;
    Ok((storage, report))
}

fn doubtful(scan: &Scan) -> Vec<String> {
    let (before, after) = scan.journal.saved.split_at(scan.doubtful_len);
    let mut keys: BTreeMap<_, _> = Records(before).map(|r| (r.key, r.value)).collect();
    for record in Records(after) {
        keys.remove(record.key);
    }
    let live = keys.into_iter().filter(|(_, value)| !value.is_empty());
    live.map(|(key, _)| String::from_utf8_lossy(key).into_owned())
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
        let mut keys = self.doubtful.iter();
        keys.try_for_each(|key| write!(f, "\nmay be out of date: {key:?}"))
    }
}
