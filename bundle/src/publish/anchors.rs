//! Finding the old blocks that share content with a new one.
//!
//! A rolling hash picks places in a block by the bytes before them, so the same bytes give the same
//! places under any name and at any offset. An *anchor* is the checksum of those bytes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::history::MANIFEST;
use super::parallel::in_order;
use super::recent::{OldBlock, Recent};
use crate::format::{Damage, checksum, wire};
use crate::job::Reporter;
use crate::{Error, Result};

/// Anchors are this many bytes apart on average, or more if there would be over [`MAX_ANCHORS`].
const MIN_SPACING: usize = 512;
/// This bounds memory, at 16 bytes for each.
const MAX_ANCHORS: u64 = 2 << 20;
/// The bytes that an anchor covers. Content whose edits are closer together than this has none.
const ANCHOR_SIZE: usize = 16;
/// An anchor that many blocks have, such as a run of zeros, counts for only this many of them.
const MAX_MATCHES: usize = 32;

pub(super) struct Anchors<'a> {
    pub(super) recent: &'a Recent,
    pub(super) spacing: usize,
    /// Each anchor with a block that has it, by anchor.
    sorted: Vec<(u64, &'a OldBlock)>,
}

impl<'a> Anchors<'a> {
    /// Reads and checks every data file of the `recent` releases. A new release points into them,
    /// and would strand its players if one were missing or damaged.
    pub(super) fn scan(recent: &'a Recent, threads: usize, reporter: &Reporter) -> Result<Self> {
        let mut blocks = Vec::from_iter(recent.blocks.values());
        blocks.sort_unstable_by_key(|block| (block.whole, block.hash));
        let total: u64 = blocks.iter().map(|block| block.size as u64).sum();
        let spacing = ((total / MAX_ANCHORS) as usize).next_power_of_two();
        let spacing = spacing.clamp(MIN_SPACING, 1 << 20);

        let scan_file = |&id: &_| {
            let (data, mut buffer, mut found) = (recent.read_file(id)?, Vec::new(), Vec::new());
            let rest = &blocks[blocks.partition_point(|block| block.whole.file < id)..];
            for &block in rest.iter().take_while(|block| block.whole.file == id) {
                let bytes = wire::expand(block.whole.cut(&data), &[], block.size, &mut buffer)
                    .map_err(|Damage| Error::damaged(MANIFEST, &recent.site))?;
                found.extend(anchors_of(bytes, spacing).into_iter().map(|a| (a, block)));
            }
            Ok(found)
        };
        let (files, mut sorted) = (Vec::from_iter(recent.files.keys().copied()), Vec::new());
        in_order(&files, threads, reporter, scan_file, |_, found| {
            sorted.extend(found);
            Ok(())
        })?;
        // Of the blocks with one anchor, the newest come first.
        sorted.sort_unstable_by_key(|(anchor, block)| (*anchor, Reverse(block.whole)));
        Ok(Self {
            recent,
            spacing,
            sorted,
        })
    }

    /// Each block that shares anchors with `bytes`, and those anchors. The most alike comes first.
    pub(super) fn similar_to(&self, bytes: &[u8]) -> Vec<(&'a OldBlock, Vec<u64>)> {
        let mut shared = BTreeMap::new();
        for anchor in anchors_of(bytes, self.spacing) {
            let rest = &self.sorted[self.sorted.partition_point(|old| old.0 < anchor)..];
            for &(_, block) in rest.iter().take(MAX_MATCHES).take_while(|o| o.0 == anchor) {
                let (_, anchors) = shared.entry(block.whole).or_insert((block, Vec::new()));
                anchors.push(anchor);
            }
        }
        let mut similar = Vec::from_iter(shared.into_values());
        similar.sort_by_key(|(_, anchors)| Reverse(anchors.len()));
        similar
    }
}

fn anchors_of(bytes: &[u8], spacing: usize) -> BTreeSet<u64> {
    // Bit `n` of this rolling hash depends on the last `n + 1` bytes. FastCDC's own masks reach
    // back 48 bytes, which an edit too easily spoils. This one takes the lowest bits that mix well.
    let (mask, min, max) = ((spacing as u64 - 1) << 4, 64, 8 * spacing);
    let (mut ends, mut end) = (Vec::new(), 0);
    while end < bytes.len() {
        let rest = &bytes[end..];
        end += fastcdc::v2020::cut(rest, min, spacing, max, mask, mask, mask << 1, mask << 1).1;
        ends.push(checksum(&bytes[end.saturating_sub(ANCHOR_SIZE)..end]));
    }
    BTreeSet::from_iter(ends)
}
