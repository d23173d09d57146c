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

pub(super) const PAGE: usize = 1024;
/// The size of an entry, and of a location.
pub(super) const ROW: usize = 24;

/// The lengths of an index's arrays.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct Lengths {
    pub(crate) entries: u32,
    pub(crate) locations: u32,
    pub(crate) names: u32,
}

impl Lengths {
    fn arrays_size(self) -> u64 {
        let rows = u64::from(self.entries) + u64::from(self.locations);
        rows * ROW as u64 + u64::from(self.names)
    }

    /// The size of the whole index.
    pub(crate) fn size(self) -> u64 {
        self.arrays_size() + self.arrays_size().div_ceil(PAGE as u64) * 8
    }
}

/// One variant of one name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<'a> {
    pub(crate) name: &'a [u8],
    pub(crate) variant: u16,
    pub(crate) group: u16,
    pub(crate) blocks: Blocks,
}

/// An entry's run in the array of locations.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blocks {
    pub(crate) first: u32,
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

    pub(crate) fn len(&self) -> usize {
        self.lengths.entries as usize
    }

    pub(crate) fn entry(&self, nth: usize) -> Result<Entry<'_>, Damage> {
        let mut row = self.get(nth * ROW, ROW)?;
        let name = self.name(row.get_u32_le(), row.get_u32_le())?;
        let (variant, group) = (row.get_u16_le(), row.get_u16_le());
        let (first, size) = (row.get_u32_le(), row.get_u64_le());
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
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            let mut row = self.get(middle * ROW, 8)?;
            if self.name(row.get_u32_le(), row.get_u32_le())? < name {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }

    /// Where the `nth` of `blocks` is stored, or `None` if it is not on this device.
    pub(crate) fn location(&self, blocks: Blocks, nth: usize) -> Result<Option<Location>, Damage> {
        let at = (self.len() + blocks.first as usize + nth) * ROW;
        let mut row = self.get(at, ROW)?;
        let location = Location {
            pack: row.get_u32_le(),
            len: row.get_u32_le(),
            offset: row.get_u64_le(),
            checksum: row.get_u64_le(),
        };
        Ok((location.len > 0).then_some(location))
    }

    /// Checks every page again, whatever was found before.
    pub(crate) fn verify(&self) -> Result<(), Damage> {
        (0..self.checked.len()).try_for_each(|page| self.check(page))
    }

    #[inline]
    fn name(&self, offset: u32, len: u32) -> Result<&[u8], Damage> {
        if u64::from(offset) + u64::from(len) > self.lengths.names.into() || len == 0 {
            return Err(Damage);
        }
        let names = (self.len() + self.lengths.locations as usize) * ROW;
        self.get(names + offset as usize, len as usize)
    }

    #[inline]
    fn get(&self, at: usize, len: usize) -> Result<&[u8], Damage> {
        for page in at / PAGE..(at + len).div_ceil(PAGE) {
            if !self.checked.get(page).ok_or(Damage)?.load(Relaxed) {
                self.check(page)?;
            }
        }
        self.bytes.get(at..at + len).ok_or(Damage)
    }

    #[cold]
    fn check(&self, page: usize) -> Result<(), Damage> {
        let (arrays, sums) = self.bytes.split_at(self.lengths.arrays_size() as usize);
        let bytes = &arrays[page * PAGE..arrays.len().min((page + 1) * PAGE)];
        let sound = checksum(bytes) == (&sums[page * 8..]).get_u64_le();
        self.checked[page].store(sound, Relaxed);
        sound.then_some(()).ok_or(Damage)
    }
}
