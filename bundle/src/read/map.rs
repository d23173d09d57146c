//! The crate's one memory map.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use bytes::Bytes;

use crate::Result;
use crate::error::At;

/// Maps all of the file at `path`.
pub(crate) fn whole(path: &Path) -> Result<Bytes> {
    let file = File::open(path).at(path)?;
    let metadata = file.metadata().at(path)?;
    if metadata.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into()).at(path);
    }
    part(&file, 0..metadata.len()).at(path)
}

/// Maps `range`, which lies within the file.
#[expect(unsafe_code)]
pub(super) fn part(file: &File, range: Range<u64>) -> io::Result<Bytes> {
    let len = usize::try_from(range.end - range.start).map_err(|_| io::ErrorKind::FileTooLarge)?;
    let mut options = memmap2::MmapOptions::new();
    options.offset(range.start).len(len);
    // SAFETY: a map is sound while nobody changes the file. This crate maps only finished packs,
    // which it replaces or deletes but never writes to, and `Bundle::open` asks the same of others.
    let map = unsafe { options.map(file) }?;
    Ok(Bytes::from_owner(map))
}
