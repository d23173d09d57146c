//! The sorted, fixed-width table from names to blocks, used where it lies.
//!
//! It is three arrays (entries, locations, names) and then a checksum for each page of them. A page is
//! checked when first used, so opening costs the same at any size.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytes::{Buf, Bytes};
use serde::{Deserialize, Serialize};

use super::block::{self, Location};
use super::{Damage, checksum};

pub(super) const PAGE: usize = 1024;
const ENTRY: usize = 24;
const LOCATION: usize = 24;

/// The lengths of an index's arrays.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct Shape {
    pub(crate) entries: u32,
    pub(crate) locations: u32,
    pub(crate) names: u32,
}

impl Shape {
    fn arrays_size(self) -> u64 {
        let rows =
            u64::from(self.entries) * ENTRY as u64 + u64::from(self.locations) * LOCATION as u64;
        rows + u64::from(self.names)
    }

    /// The size of the whole index.
    pub(crate) fn size(self) -> u64 {
        self.arrays_size() + self.arrays_size().div_ceil(PAGE as u64) * 8
    }
}

/// One variant of one name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<'a> {
    /// Its position in the index, and in the manifest.
    #[cfg_attr(not(any(feature = "pack", feature = "update")), expect(dead_code))]
    pub(crate) position: usize,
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
    shape: Shape,
    bytes: Bytes,
    checked: Box<[AtomicBool]>,
}

impl Index {
    /// `bytes` has the length `shape.size()`.
    pub(super) fn new(shape: Shape, bytes: Bytes) -> Self {
        let pages = (shape.arrays_size() as usize).div_ceil(PAGE);
        Self {
            shape,
            bytes,
            checked: (0..pages).map(|_| AtomicBool::new(false)).collect(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.shape.entries as usize
    }

    pub(crate) fn entry(&self, nth: usize) -> Result<Entry<'_>, Damage> {
        let mut row = self.get(nth * ENTRY, ENTRY)?;
        let name = self.name(row.get_u32_le(), row.get_u32_le())?;
        let (variant, group) = (row.get_u16_le(), row.get_u16_le());
        let (first, size) = (row.get_u32_le(), row.get_u64_le());
        if u64::from(first) + block::count(size) > self.shape.locations.into() {
            return Err(Damage);
        }
        let blocks = Blocks { first, size };
        Ok(Entry {
            position: nth,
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
            let mut row = self.get(middle * ENTRY, 8)?;
            if self.name(row.get_u32_le(), row.get_u32_le())? < name {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }

    /// Where the `nth` of `blocks` lies, or `None` if it is not on this device.
    pub(crate) fn location(&self, blocks: Blocks, nth: usize) -> Result<Option<Location>, Damage> {
        let at = self.len() * ENTRY + (blocks.first as usize + nth) * LOCATION;
        let mut row = self.get(at, LOCATION)?;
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
        if u64::from(offset) + u64::from(len) > self.shape.names.into() || len == 0 {
            return Err(Damage);
        }
        let names = self.len() * ENTRY + self.shape.locations as usize * LOCATION;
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
        let (arrays, sums) = self.bytes.split_at(self.shape.arrays_size() as usize);
        let bytes = &arrays[page * PAGE..arrays.len().min((page + 1) * PAGE)];
        let sound = checksum(bytes) == (&sums[page * 8..]).get_u64_le();
        self.checked[page].store(sound, Relaxed);
        sound.then_some(()).ok_or(Damage)
    }
}

/// Builds an index from entries in sorted order.
#[cfg(any(feature = "pack", feature = "update"))]
#[derive(Default)]
pub(super) struct Builder {
    entries: Vec<u8>,
    locations: Vec<u8>,
    names: Vec<u8>,
}

#[cfg(any(feature = "pack", feature = "update"))]
impl Builder {
    /// Adds an entry. The locations of its blocks must follow.
    pub(super) fn entry(&mut self, name: &str, variant: u16, group: u16, size: u64) {
        use bytes::BufMut;
        self.entries.put_u32_le(self.names.len() as u32);
        self.entries.put_u32_le(name.len() as u32);
        self.entries.put_u16_le(variant);
        self.entries.put_u16_le(group);
        self.entries
            .put_u32_le((self.locations.len() / LOCATION) as u32);
        self.entries.put_u64_le(size);
        self.names.put_slice(name.as_bytes());
    }

    pub(super) fn location(&mut self, location: Option<Location>) {
        use bytes::BufMut;
        let Some(location) = location else {
            return self.locations.put_bytes(0, LOCATION);
        };
        self.locations.put_u32_le(location.pack);
        self.locations.put_u32_le(location.len);
        self.locations.put_u64_le(location.offset);
        self.locations.put_u64_le(location.checksum);
    }

    /// Appends the index to `out`.
    pub(super) fn finish(self, out: &mut Vec<u8>) -> Shape {
        let shape = Shape {
            entries: (self.entries.len() / ENTRY) as u32,
            locations: (self.locations.len() / LOCATION) as u32,
            names: self.names.len() as u32,
        };
        let start = out.len();
        for array in [self.entries, self.locations, self.names] {
            out.extend_from_slice(&array);
        }
        let sums: Vec<u64> = out[start..].chunks(PAGE).map(checksum).collect();
        out.extend(sums.into_iter().flat_map(u64::to_le_bytes));
        shape
    }
}
