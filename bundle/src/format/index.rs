//! A catalog's sorted, fixed-width table from names to blocks. It is searched in place.
//!
//! ```text
//! entries     | name | variant | group | first | size |    one for each variant of each name
//!                 |                        |
//! locations       |                        +-> | pack | len | offset | checksum |    one a block
//! names           +-> UTF-8, end to end
//! checksums   one for each page of the three arrays above
//! ```
//!
//! A page is checked when first used, so opening costs the same at any size.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytes::{Buf, Bytes};
use serde::{Deserialize, Serialize};

use super::block::{self, Location};
use super::{Damage, checksum};

/// The bytes that one checksum covers.
pub(super) const PAGE: usize = 1024;
/// The size of an entry, and of a location.
pub(super) const ROW: usize = 24;
/// The size of the first two fields of an entry: the offset and the length of its name.
const NAME_FIELDS: usize = 8;
/// The size of a page's checksum.
const CHECKSUM: usize = 8;

/// The lengths of an index's arrays.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct Lengths {
    pub(crate) entries: u32,
    pub(crate) locations: u32,
    pub(crate) names: u32,
}

impl Lengths {
    /// The size of the three arrays, without the checksums.
    fn arrays_size(self) -> u64 {
        let rows = u64::from(self.entries) + u64::from(self.locations);
        rows * ROW as u64 + u64::from(self.names)
    }

    /// The size of the whole index.
    pub(crate) fn size(self) -> u64 {
        let pages = self.arrays_size().div_ceil(PAGE as u64);
        self.arrays_size() + pages * CHECKSUM as u64
    }
}

/// One variant of one name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<'a> {
    pub(crate) name: &'a [u8],
    /// A position in the summary's list of variants.
    pub(crate) variant: u16,
    /// A position in the summary's list of groups.
    pub(crate) group: u16,
    pub(crate) blocks: Blocks,
}

/// An entry's run in the array of locations.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blocks {
    /// The position of the first block's location.
    pub(crate) first: u32,
    /// The asset's size in bytes.
    pub(crate) size: u64,
}

impl Blocks {
    /// Fits `usize`, because [`Index::entry`] has checked it against the array.
    pub(crate) fn count(self) -> usize {
        block::count(self.size) as usize
    }
}

pub(crate) struct Index {
    lengths: Lengths,
    bytes: Bytes,
    /// For each page, whether it has passed its check.
    checked: Box<[AtomicBool]>,
}

impl Index {
    /// `bytes` has the length `lengths.size()`.
    pub(super) fn new(lengths: Lengths, bytes: Bytes) -> Self {
        let pages = (lengths.arrays_size() as usize).div_ceil(PAGE);
        Self {
            lengths,
            bytes,
            checked: (0..pages).map(|_| AtomicBool::new(false)).collect(),
        }
    }

    /// The number of entries.
    pub(crate) fn len(&self) -> usize {
        self.lengths.entries as usize
    }

    pub(crate) fn entry(&self, nth: usize) -> Result<Entry<'_>, Damage> {
        let mut row = self.get(nth * ROW, ROW)?;
        let name_offset = row.get_u32_le();
        let name_len = row.get_u32_le();
        let variant = row.get_u16_le();
        let group = row.get_u16_le();
        let first = row.get_u32_le();
        let size = row.get_u64_le();

        let name = self.name(name_offset, name_len)?;
        if u64::from(first) + block::count(size) > self.lengths.locations.into() {
            return Err(Damage);
        }
        let blocks = Blocks { first, size };
        Ok(Entry {
            name,
            variant,
            group,
            blocks,
        })
    }

    /// The position of the first entry whose name is not less than `name`.
    pub(crate) fn seek(&self, name: &[u8]) -> Result<usize, Damage> {
        let mut low = 0;
        let mut high = self.len();
        while low < high {
            let middle = low.midpoint(high);
            let mut row = self.get(middle * ROW, NAME_FIELDS)?;
            let name_offset = row.get_u32_le();
            let name_len = row.get_u32_le();
            if self.name(name_offset, name_len)? < name {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }

    /// Where the `nth` of `blocks` is stored, or `None` if it is not on this device.
    pub(crate) fn location(&self, blocks: Blocks, nth: usize) -> Result<Option<Location>, Damage> {
        let rows_before = self.len() + blocks.first as usize + nth;
        let mut row = self.get(rows_before * ROW, ROW)?;
        let location = Location {
            pack: row.get_u32_le(),
            len: row.get_u32_le(),
            offset: row.get_u64_le(),
            checksum: row.get_u64_le(),
        };
        if location.len == 0 {
            return Ok(None);
        }
        Ok(Some(location))
    }

    /// Checks every page again, whatever was found before.
    pub(crate) fn verify(&self) -> Result<(), Damage> {
        for page in 0..self.checked.len() {
            self.check(page)?;
        }
        Ok(())
    }

    /// A part of the array of names.
    #[inline]
    fn name(&self, offset: u32, len: u32) -> Result<&[u8], Damage> {
        if u64::from(offset) + u64::from(len) > self.lengths.names.into() || len == 0 {
            return Err(Damage);
        }
        let names_start = (self.len() + self.lengths.locations as usize) * ROW;
        self.get(names_start + offset as usize, len as usize)
    }

    /// A part of the arrays, once each page that it touches has passed its check.
    #[inline]
    fn get(&self, start: usize, len: usize) -> Result<&[u8], Damage> {
        let end = start + len;
        for page in start / PAGE..end.div_ceil(PAGE) {
            let is_checked = self.checked.get(page).ok_or(Damage)?;
            if !is_checked.load(Relaxed) {
                self.check(page)?;
            }
        }
        self.bytes.get(start..end).ok_or(Damage)
    }

    /// Compares a page with its checksum, and remembers the result.
    #[cold]
    fn check(&self, page: usize) -> Result<(), Damage> {
        let (arrays, checksums) = self.bytes.split_at(self.lengths.arrays_size() as usize);
        let start = page * PAGE;
        let end = arrays.len().min(start + PAGE);
        let mut expected = &checksums[page * CHECKSUM..];

        let is_sound = checksum(&arrays[start..end]) == expected.get_u64_le();
        self.checked[page].store(is_sound, Relaxed);
        if is_sound { Ok(()) } else { Err(Damage) }
    }
}
