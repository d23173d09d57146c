//! Choosing the old blocks that a new block is compressed against.

use std::collections::{BTreeSet, HashSet};

use super::audience::Audience;
use super::old_blocks::{OldBlock, OldBlocks};
use super::pipeline::Piece;
use crate::format::manifest::{Hash, MAX_BASE};

#[derive(Default)]
pub(super) struct Base<'a> {
    /// With their sizes.
    pub(super) blocks: Vec<(Hash, usize)>,
    /// The first and the last age of the releases that it is for.
    pub(super) ages: (usize, usize),
    /// A player of those releases has the base if they are in all of these.
    pub(super) holders: BTreeSet<Audience<'a>>,
    /// How many of the new block's anchors it has.
    pub(super) anchors: usize,
}

/// A base, which may be empty, for each recent release whose players in `audience` lack `piece`.
/// There is none if those of the last release have it: its deltas were made when it was new.
pub(super) fn for_piece<'a>(
    piece: &Piece,
    audience: Audience,
    old: &'a OldBlocks,
) -> Vec<Base<'a>> {
    let (file, itself) = (piece.file, old.get(&piece.hash));
    let anchors = piece.bytes.len() / old.spacing;
    let (mut bases, mut similar) = (Vec::<Base>::new(), None);
    for (age, release) in old.recent.releases.iter().enumerate() {
        let asset = release.manifest().find(&file.name, &file.variant);
        let before = asset.map(|asset| old.audiences[age].of(asset.key(), &asset.group));
        let is_ours = |holder: Audience| holder.includes(audience) || Some(holder) == before;
        let ours = |block: &OldBlock<'a>| block.holder(age, is_ours);
        let anyone = |block: &OldBlock<'a>| block.holder(age, |_| true);
        match itself.and_then(ours) {
            Some(_) if age == 0 => break,
            Some(_) => continue,
            None => {}
        }
        let similar = similar.get_or_insert_with(|| old.similar_to(piece.bytes));
        let (mut base, wider) = (vote(similar, ours), vote(similar, anyone));
        // Anchors miss edits that are close together. The name and the position do not.
        let blocks = asset.map_or(&[][..], |asset| &asset.blocks);
        if blocks.len() == 1 || base.anchors <= anchors / 64 {
            let near = blocks.iter().take(piece.nth + 2).skip(piece.nth.max(1) - 1);
            for block in near.filter_map(|block| old.get(&block.hash)) {
                base.add(block, ours(block));
            }
        }
        // A base in other groups or variants serves fewer players, so it gets a delta of its own.
        let helps = wider.anchors > base.anchors + anchors / 8 && itself.and_then(anyone).is_none();
        for mut base in [base].into_iter().chain(helps.then_some(wider)) {
            base.ages = (age, age);
            match bases.iter_mut().find(|newer| base.continues(newer)) {
                Some(newer) => newer.ages.1 = age,
                None => bases.push(base),
            }
        }
    }
    bases
}

/// Takes each `similar` block that has a `holder`, and anchors that the blocks before it lack.
fn vote<'a>(
    similar: &[(&OldBlock<'a>, Vec<u64>)],
    holder: impl Fn(&OldBlock<'a>) -> Option<Audience<'a>>,
) -> Base<'a> {
    let (mut base, mut found) = (Base::default(), HashSet::<u64>::new());
    for (block, anchors) in similar {
        let adds = anchors.iter().any(|anchor| !found.contains(anchor));
        if adds && base.add(block, holder(block)) {
            found.extend(anchors);
        }
    }
    base.anchors = found.len();
    base
}

impl<'a> Base<'a> {
    /// Adds `block` if it has a holder and fits, and tells whether it did.
    fn add(&mut self, block: &OldBlock, holder: Option<Audience<'a>>) -> bool {
        let blocks = holder.and_then(|_| join(&self.blocks, &[(block.hash, block.size)]));
        let Some(blocks) = blocks else { return false };
        self.blocks = blocks;
        self.holders.extend(holder);
        true
    }

    /// Whether this is the same base as `newer`, for the release before those.
    fn continues(&self, newer: &Self) -> bool {
        (self.ages.0, &self.blocks, &self.holders)
            == (newer.ages.1 + 1, &newer.blocks, &newer.holders)
    }
}

/// The blocks of `first`, then the other blocks of `second`, if they fit in one base.
pub(super) fn join(
    first: &[(Hash, usize)],
    second: &[(Hash, usize)],
) -> Option<Vec<(Hash, usize)>> {
    let others = second.iter().filter(|block| !first.contains(block));
    let all: Vec<_> = first.iter().chain(others).copied().collect();
    (all.iter().map(|(_, size)| size).sum::<usize>() <= MAX_BASE).then_some(all)
}
