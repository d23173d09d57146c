//! Choosing the old blocks that a new block is compressed against.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};

use super::anchors::Anchors;
use super::audience::Audience;
use super::pipeline::Piece;
use super::recent::OldBlock;
use crate::format::manifest::MAX_BASE;

#[derive(Default)]
pub(super) struct Base<'a> {
    pub(super) blocks: Vec<&'a OldBlock>,
    /// The first and the last age of the releases that it is for.
    pub(super) ages: (usize, usize),
    /// A player of those releases has the base if they are in all of these.
    pub(super) holders: BTreeSet<Audience>,
    /// How many of the new block's anchors it has.
    pub(super) anchors: usize,
}

/// A base, which may be empty, for each recent release whose players in `audience` lack `piece`.
/// There is none if those of the last release have it: its deltas were made when it was new.
pub(super) fn for_piece<'a>(piece: &Piece, audience: Audience, old: &Anchors<'a>) -> Vec<Base<'a>> {
    let (recent, anchors) = (old.recent, piece.bytes.len() / old.spacing);
    let (itself, mut bases) = (recent.blocks.get(&piece.hash), Vec::<Base>::new());
    let similar = LazyCell::new(|| old.similar_to(&piece.bytes));
    for (age, release) in recent.releases.iter().enumerate() {
        let asset = release.manifest().find(piece.asset);
        let before = asset.map(|asset| Audience::of(asset, release.manifest()));
        let is_ours = |holder: &Audience| holder.includes(audience) || Some(*holder) == before;
        let ours = |block: &OldBlock| block.holders(age).find(is_ours);
        let anyone = |block: &OldBlock| block.holders(age).next();
        match itself.and_then(ours) {
            Some(_) if age == 0 => break,
            Some(_) => continue,
            None => {}
        }
        let (mut base, wider) = (vote(&similar, ours), vote(&similar, anyone));
        // Anchors miss edits that are close together. The name and the position do not.
        let blocks = asset.map_or(&[][..], |asset| &asset.blocks);
        if blocks.len() == 1 || base.anchors <= anchors / 64 {
            let near = blocks.iter().take(piece.nth + 2).skip(piece.nth.max(1) - 1);
            for block in near.filter_map(|block| recent.blocks.get(&block.hash)) {
                base.add(block, ours(block));
            }
        }
        // A base in other groups or variants serves fewer players, so it gets a delta of its own.
        let helps = wider.anchors > base.anchors + anchors / 8 && itself.and_then(anyone).is_none();
        for mut base in [base].into_iter().chain(helps.then_some(wider)) {
            base.ages = (age, age);
            let is_same =
                |newer: &Base| newer.blocks == base.blocks && newer.holders == base.holders;
            match (bases.iter_mut()).find(|newer| newer.ages.1 + 1 == age && is_same(newer)) {
                Some(newer) => newer.ages.1 = age,
                None => bases.push(base),
            }
        }
    }
    bases
}

/// Takes each `similar` block that has a `holder`, and anchors that the blocks before it lack.
fn vote<'a>(
    similar: &[(&'a OldBlock, Vec<u64>)],
    holder: impl Fn(&OldBlock) -> Option<Audience>,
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
    fn add(&mut self, block: &'a OldBlock, holder: Option<Audience>) -> bool {
        let holder = holder.filter(|_| join(&mut self.blocks, &[block]));
        self.holders.extend(holder);
        holder.is_some()
    }
}

/// Adds to `base` those of `more` that it lacks, if they all fit, and tells whether they did.
pub(super) fn join<'a>(base: &mut Vec<&'a OldBlock>, more: &[&'a OldBlock]) -> bool {
    let more = Vec::from_iter(more.iter().copied().filter(|block| !base.contains(block)));
    let size: usize = base.iter().chain(&more).map(|block| block.size).sum();
    base.extend(more.into_iter().filter(|_| size <= MAX_BASE));
    size <= MAX_BASE
}
