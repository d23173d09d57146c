//! Encoding a batch of source blocks for the site: each new one whole, and as a delta from each
//! recent release that lacks it.
//!
//! Neighbouring blocks share a delta, since small files change alike, and a zstd frame for each
//! would be mostly overhead.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::audience::{Audience, Audiences};
use super::old_blocks::{OldBlock, OldBlocks};
use super::pipeline::Piece;
use crate::Result;
use crate::format::manifest::{Hash, MAX_BASE, Span};
use crate::format::wire;

#[derive(Default)]
pub(super) struct Encoded {
    pub(super) wholes: Vec<(Hash, Whole)>,
    pub(super) deltas: Vec<NewDelta>,
}

pub(super) enum Whole {
    OnSite(Span),
    New(Vec<u8>),
}

pub(super) struct NewDelta {
    /// The age of the newest release that has the base.
    pub(super) age: usize,
    pub(super) base: Vec<Hash>,
    pub(super) blocks: Vec<(Hash, u32)>,
    pub(super) wire: Vec<u8>,
}

/// The old blocks that one new block is compressed against.
#[derive(Clone, Default, PartialEq)]
struct Base<'a> {
    /// With their sizes.
    blocks: Vec<(Hash, usize)>,
    /// A player has the base if they were in all of these.
    holders: BTreeSet<Audience<'a>>,
    /// How many of the new block's anchors it has.
    anchors: usize,
}

/// Blocks share a delta only if all of this is equal, so that no player loses by the sharing.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Sharing<'a> {
    /// The first and the last age of the releases that have the base.
    ages: (usize, usize),
    audience: Audience<'a>,
    holders: BTreeSet<Audience<'a>>,
    /// A block with no anchor in its base is probably all new, and would swell the others' delta.
    is_similar: bool,
    /// A block that the site has already goes alone, since some players have it too.
    on_site: Option<Hash>,
}

/// A delta that is not compressed yet.
#[derive(Default)]
struct Draft<'a> {
    base: Vec<(Hash, usize)>,
    pieces: Vec<&'a Piece<'a>>,
    /// The length of the pieces when each is sent whole.
    whole_len: usize,
}

/// `audiences` are those of the new release.
pub(super) fn encode(pieces: &[Piece], audiences: &Audiences, old: &OldBlocks) -> Result<Encoded> {
    let mut encoded = Encoded::default();
    let mut drafts: BTreeMap<Sharing, Vec<Draft>> = BTreeMap::new();
    for piece in pieces {
        let (file, on_site) = (piece.file, old.get(&piece.hash));
        let audience = audiences.of((&file.name, &file.variant), &file.group);
        let whole = match on_site {
            Some(block) => Whole::OnSite(block.whole),
            None => Whole::New(wire::whole(piece.bytes)),
        };
        let whole_len = match &whole {
            Whole::OnSite(span) => span.len as usize,
            Whole::New(wire) => wire.len(),
        };
        encoded.wholes.push((piece.hash, whole));
        for (ages, base) in bases(piece, audience, old) {
            // With no base, a block gains only from its neighbours. That is worth one delta.
            if !base.blocks.is_empty() || (ages.0 == 0 && on_site.is_none()) {
                let sharing = Sharing {
                    ages,
                    audience,
                    holders: base.holders,
                    is_similar: base.anchors > 0,
                    on_site: on_site.map(|block| block.hash),
                };
                let drafts = drafts.entry(sharing).or_default();
                add(drafts, piece, whole_len, &base.blocks);
            }
        }
    }
    for (sharing, drafts) in drafts {
        for draft in drafts {
            encoded.deltas.extend(draft.compress(sharing.ages.0, old)?);
        }
    }
    Ok(encoded)
}

/// The bases for `piece`, each with the first and the last age of the releases that it is for.
fn bases<'a>(
    piece: &Piece,
    audience: Audience<'a>,
    old: &'a OldBlocks,
) -> Vec<((usize, usize), Base<'a>)> {
    let (mut bases, mut similar) = (Vec::<((usize, usize), Base)>::new(), None);
    let anchors = piece.bytes.len() / old.spacing;
    for (age, release) in old.recent.releases.iter().enumerate() {
        let asset = release
            .manifest()
            .find(&piece.file.name, &piece.file.variant);
        let before = asset.map(|asset| old.audiences[age].of(asset.key(), &asset.group));
        let anyone = |block: &OldBlock<'a>| block.holder(age, |_| true);
        let ours = |block: &OldBlock<'a>| {
            block.holder(age, |holder| {
                holder.includes(audience) || Some(holder) == before
            })
        };
        let itself = old.get(&piece.hash);
        match itself.and_then(ours) {
            // Its deltas were made when it was new.
            Some(_) if age == 0 => break,
            Some(_) => continue,
            None => {}
        }
        let similar = similar.get_or_insert_with(|| old.similar_to(piece.bytes));
        let mut base = choose(similar, ours, old.spacing);
        let wider = choose(similar, anyone, old.spacing);
        // A base in other groups or variants serves fewer players, so it gets a delta of its own.
        let is_better = wider.anchors > base.anchors + anchors / 8;
        let wider = (is_better && itself.and_then(anyone).is_none()).then_some(wider);
        // Anchors miss edits that are close together. The name and the position do not.
        let blocks = asset.map_or(&[][..], |asset| &asset.blocks);
        if blocks.len() == 1 || base.anchors <= anchors / 64 {
            let near = blocks.iter().take(piece.nth + 2).skip(piece.nth.max(1) - 1);
            for block in near.filter_map(|block| old.get(&block.hash)) {
                base.add(block, ours(block));
            }
        }
        for base in [base].into_iter().chain(wider) {
            let continues =
                |((_, last), other): &&mut (_, Base)| *last + 1 == age && *other == base;
            match bases.iter_mut().find(continues) {
                Some(((_, last), _)) => *last = age,
                None => bases.push(((age, age), base)),
            }
        }
    }
    bases
}

/// The vote: takes each `similar` block that has a `holder`, and anchors that better ones lack.
fn choose<'a>(
    similar: &[(&OldBlock<'a>, Vec<u64>)],
    holder: impl Fn(&OldBlock<'a>) -> Option<Audience<'a>>,
    spacing: usize,
) -> Base<'a> {
    let (mut base, mut found) = (Base::default(), HashSet::<u64>::new());
    for (block, anchors) in similar {
        let gain = anchors.iter().filter(|a| !found.contains(*a)).count();
        // A large block is not worth loading for one anchor.
        if gain > 0 && gain * spacing >= block.size / 1024 && base.add(block, holder(block)) {
            found.extend(anchors);
        }
    }
    base.anchors = found.len();
    base
}

impl<'a> Base<'a> {
    /// Adds `block`, if it has a holder, is not here yet and fits.
    fn add(&mut self, block: &OldBlock, holder: Option<Audience<'a>>) -> bool {
        let blocks = holder.and_then(|_| joined(&self.blocks, &[(block.hash, block.size)]));
        let Some(blocks) = blocks else { return false };
        self.blocks = blocks;
        self.holders.extend(holder);
        true
    }
}

/// The blocks of `first`, then the other blocks of `second`, if they fit in one base.
fn joined(first: &[(Hash, usize)], second: &[(Hash, usize)]) -> Option<Vec<(Hash, usize)>> {
    let others = second.iter().filter(|block| !first.contains(block));
    let all: Vec<_> = first.iter().chain(others).copied().collect();
    (all.iter().map(|(_, size)| size).sum::<usize>() <= MAX_BASE).then_some(all)
}

/// Adds `piece` to the last of `drafts`, or to a new one if its base does not fit there.
fn add<'a>(
    drafts: &mut Vec<Draft<'a>>,
    piece: &'a Piece,
    whole_len: usize,
    base: &[(Hash, usize)],
) {
    let shared = drafts.last().and_then(|last| joined(&last.base, base));
    let mut draft = drafts.pop_if(|_| shared.is_some()).unwrap_or_default();
    if draft.pieces.iter().all(|other| other.hash != piece.hash) {
        draft.base = shared.unwrap_or_else(|| base.into());
        draft.pieces.push(piece);
        draft.whole_len += whole_len;
    }
    drafts.push(draft);
}

impl Draft<'_> {
    /// `None` if the delta would save too little.
    fn compress(self, age: usize, old: &OldBlocks) -> Result<Option<NewDelta>> {
        if self.base.is_empty() && self.pieces.len() == 1 {
            return Ok(None);
        }
        let (mut base_bytes, mut bytes, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        for block in self.base.iter().filter_map(|(hash, _)| old.get(hash)) {
            base_bytes.extend(old.read(block)?);
        }
        for piece in self.pieces {
            blocks.push((piece.hash, piece.bytes.len() as u32));
            bytes.extend_from_slice(piece.bytes);
        }
        let wire = wire::delta(&bytes, &base_bytes);
        // It also costs its hashes in the manifest, where they compress to a few bytes each.
        let cost = wire.len() + 4 * (self.base.len() + blocks.len());
        let pays = cost < self.whole_len - self.whole_len / 32;
        Ok(pays.then(|| NewDelta {
            age,
            base: self.base.into_iter().map(|(hash, _)| hash).collect(),
            blocks,
            wire,
        }))
    }
}
