//! Large values are saved in LZ4. The journal holds them so, and the table holds them expanded.
//!
//! ```text
//! | the tag COMPRESSED | the value's length, a varint | an LZ4 block |
//! ```

use std::borrow::Cow;

use lz4_flex::block;

use crate::record::{Record, Records};
use crate::value::tag;
use crate::value::wire::{put, take_tagged};

/// A shorter value is not compressed, and so does not take a file to format 2.
const LARGE: usize = 8 << 10;

/// LZ4 makes nothing smaller than this many times, so a value that claims more is false.
const MAX_RATIO: usize = 255;

/// The same records, with each large value compressed if that makes it shorter.
pub(crate) fn large_values(records: Vec<u8>) -> Vec<u8> {
    let has_large_value = Records::new(&records).any(|record| record.value.len() >= LARGE);
    if !has_large_value {
        return records;
    }
    let mut out = Vec::new();
    for record in Records::new(&records) {
        let value = &compress(record.value);
        Record { value, ..record }.write(&mut out);
    }
    out
}

fn compress(value: &[u8]) -> Cow<'_, [u8]> {
    if value.len() < LARGE {
        return Cow::Borrowed(value);
    }
    let mut head = Vec::new();
    put(&mut head, &(tag::COMPRESSED, value.len()));

    let mut compressed = block::compress(value);
    // A small saving is not worth the time to expand it.
    if head.len() + compressed.len() > value.len() - value.len() / 16 {
        return Cow::Borrowed(value);
    }
    compressed.splice(..0, head);
    compressed.shrink_to_fit();
    Cow::Owned(compressed)
}

/// A compressed value.
pub(crate) struct Compressed<'a> {
    /// The length that it claims to expand to.
    pub(crate) len: usize,
    block: &'a [u8],
}

impl<'a> Compressed<'a> {
    /// `None` for any other value.
    #[inline]
    pub(crate) fn parse(mut value: &'a [u8]) -> Option<Self> {
        let len: usize = take_tagged(&mut value, tag::COMPRESSED)?;
        let is_possible = len > 0 && len <= value.len().saturating_mul(MAX_RATIO);
        is_possible.then_some(Self { len, block: value })
    }

    /// `None` if this crate did not write it.
    pub(crate) fn expand(&self) -> Option<Vec<u8>> {
        let expanded = block::decompress(self.block, self.len).ok()?;
        (expanded.len() == self.len).then_some(expanded)
    }
}
