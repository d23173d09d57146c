//! Choosing the old blocks that a new block is compressed against.
//!
//! The new block is a [`Piece`], and its *anchors* are samples of its content (see `anchors`).
//! The choice is made for each recent release, in three steps:
//!
//! 1. [`Search::players_have_piece`]: if its players have the block already, they need no delta.
//! 2. [`Search::own_base`]: the best base among the blocks that those players are sure to have.
//! 3. [`Search::wider_base`]: a much better base in other groups or variants, if there is one.
//!
//! Releases in a row that get the same base then share it, and so share one delta.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use super::anchors::{Anchors, SimilarBlock};
use super::audience::Audience;
use super::pipeline::Piece;
use super::recent::OldBlock;
use crate::format::manifest::{Asset, MAX_BASE};

/// A base shares little with a block if it has at most one in this many of the block's anchors.
const SHARES_LITTLE_DIVISOR: usize = 64;
/// A base is much better than another if it leads by more than one in this many of the anchors.
const MUCH_BETTER_DIVISOR: usize = 8;

/// Recent releases in a row, by their ages. The site's last release has the age 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ages {
    pub(super) newest: usize,
    pub(super) oldest: usize,
}

/// The old blocks that a delta starts from, and who has them.
pub(super) struct Base<'a> {
    pub(super) blocks: Vec<&'a OldBlock>,
    /// The releases that it is for.
    pub(super) ages: Ages,
    /// The audiences that downloaded its blocks. A player has the base if they are in all of these.
    pub(super) holders: BTreeSet<Audience>,
    /// How many of the new block's anchors it has.
    pub(super) shared_anchors: usize,
}

impl<'a> Base<'a> {
    fn empty(age: usize) -> Self {
        Self {
            blocks: Vec::new(),
            ages: Ages {
                newest: age,
                oldest: age,
            },
            holders: BTreeSet::new(),
            shared_anchors: 0,
        }
    }

    /// Adds `block`, which the players in `holder` have. The base must have room for it.
    fn add(&mut self, block: &'a OldBlock, holder: Audience) {
        add_blocks(&mut self.blocks, &[block]);
        self.holders.insert(holder);
    }

    /// Whether `older` is the same base, for the release just before those of this one.
    fn is_continued_by(&self, older: &Self) -> bool {
        self.ages.oldest + 1 == older.ages.newest
            && self.blocks == older.blocks
            && self.holders == older.holders
    }
}

/// Whether `base` stays within [`MAX_BASE`] if it gets those of `more` that it lacks.
pub(super) fn has_room(base: &[&OldBlock], more: &[&OldBlock]) -> bool {
    let lacking = more.iter().filter(|block| !base.contains(block));
    let size: usize = base.iter().chain(lacking).map(|block| block.size).sum();
    size <= MAX_BASE
}

/// Adds to `base` those of `more` that it lacks.
pub(super) fn add_blocks<'a>(base: &mut Vec<&'a OldBlock>, more: &[&'a OldBlock]) {
    for block in more {
        if !base.contains(block) {
            base.push(block);
        }
    }
}

/// A base, which may be empty, for each recent release whose players in `audience` lack `piece`.
pub(super) fn for_piece<'a>(
    piece: &Piece,
    audience: Audience,
    anchors: &Anchors<'a>,
) -> Vec<Base<'a>> {
    let search = Search {
        piece,
        audience,
        anchors,
        on_site: anchors.recent.blocks.get(&piece.hash),
        similar: OnceCell::new(),
    };

    let mut bases = Vec::new();
    for age in 0..anchors.recent.releases.len() {
        let players = search.players_of(age);
        if search.players_have_piece(&players) {
            if age == 0 {
                // The last release has the block, so its deltas were made by an earlier publish.
                break;
            }
            continue;
        }

        let own = search.own_base(&players);
        let wider = search.wider_base(age, &own);
        add_or_share(&mut bases, own);
        if let Some(wider) = wider {
            add_or_share(&mut bases, wider);
        }
    }
    bases
}

/// Adds `base` to `bases`. If the next newer release has the same base, that one now serves both.
fn add_or_share<'a>(bases: &mut Vec<Base<'a>>, base: Base<'a>) {
    match bases.iter_mut().find(|newer| newer.is_continued_by(&base)) {
        Some(newer) => newer.ages.oldest = base.ages.oldest,
        None => bases.push(base),
    }
}

/// The players who are on one recent release, and who will download the new block.
struct Players<'a> {
    age: usize,
    /// Who downloads the block's asset in the new release.
    audience: Audience,
    /// The same asset in their release, if it had one.
    old_asset: Option<&'a Asset>,
    /// Who downloaded `old_asset`. It differs from `audience` if the asset has moved.
    old_audience: Option<Audience>,
}

impl Players<'_> {
    /// An audience that has `block` and that these players are in. `None` if they may lack it.
    fn holder_of(&self, block: &OldBlock) -> Option<Audience> {
        block
            .holders(self.age)
            .find(|&holder| holder.includes(self.audience) || Some(holder) == self.old_audience)
    }
}

/// The search for the bases of one new block. `'a` is the lifetime of the recent releases.
struct Search<'search, 'a> {
    piece: &'search Piece<'search>,
    audience: Audience,
    anchors: &'search Anchors<'a>,
    /// The same block in the recent releases, if they have it.
    on_site: Option<&'a OldBlock>,
    /// The old blocks that share anchors with it. Most blocks are unchanged, and never need this.
    similar: OnceCell<Vec<SimilarBlock<'a>>>,
}

impl<'a> Search<'_, 'a> {
    fn players_of(&self, age: usize) -> Players<'a> {
        let manifest = self.anchors.recent.releases[age].manifest();
        let old_asset = manifest.find(self.piece.asset);
        Players {
            age,
            audience: self.audience,
            old_asset,
            old_audience: old_asset.map(|asset| Audience::of(asset, manifest)),
        }
    }

    fn players_have_piece(&self, players: &Players) -> bool {
        self.on_site
            .is_some_and(|block| players.holder_of(block).is_some())
    }

    /// The best base that all of `players` have.
    fn own_base(&self, players: &Players) -> Base<'a> {
        let mut base = self.base_by_content(players.age, |block| players.holder_of(block));
        let Some(old_asset) = players.old_asset else {
            return base;
        };

        // Edits that are close together leave no anchor in common. So this also takes the blocks
        // at the same position in the old asset.
        let shares_little = base.shared_anchors <= self.expected_anchors() / SHARES_LITTLE_DIVISOR;
        if old_asset.blocks.len() == 1 || shares_little {
            for block in self.blocks_near_piece(old_asset) {
                if let Some(holder) = players.holder_of(block)
                    && has_room(&base.blocks, &[block])
                {
                    base.add(block, holder);
                }
            }
        }
        base
    }

    /// The best base in any group or variant of the release of this `age`, if it is much better than
    /// `own`. It serves fewer players, so it gets a delta of its own.
    fn wider_base(&self, age: usize, own: &Base) -> Option<Base<'a>> {
        let any_holder = |block: &OldBlock| block.holders(age).next();

        // The best base would be the block itself, and the players who have that need no delta.
        if self.on_site.and_then(any_holder).is_some() {
            return None;
        }
        let wider = self.base_by_content(age, any_holder);
        let margin = self.expected_anchors() / MUCH_BETTER_DIVISOR;
        let is_much_better = wider.shared_anchors > own.shared_anchors + margin;
        is_much_better.then_some(wider)
    }

    /// Makes a base of similar blocks, the most alike first. It takes each one that has a holder,
    /// that fits, and that has an anchor which the blocks before it lack.
    fn base_by_content(
        &self,
        age: usize,
        holder_of: impl Fn(&OldBlock) -> Option<Audience>,
    ) -> Base<'a> {
        let similar = self
            .similar
            .get_or_init(|| self.anchors.similar_to(&self.piece.bytes));

        let mut base = Base::empty(age);
        let mut covered = HashSet::<u64>::new();
        for SimilarBlock { block, anchors } in similar {
            if anchors.iter().all(|anchor| covered.contains(anchor)) {
                continue;
            }
            if let Some(holder) = holder_of(block)
                && has_room(&base.blocks, &[block])
            {
                base.add(block, holder);
                covered.extend(anchors);
            }
        }
        base.shared_anchors = covered.len();
        base
    }

    /// The block of `old_asset` at the new block's position, and the one on each side of it.
    fn blocks_near_piece(&self, old_asset: &Asset) -> impl Iterator<Item = &'a OldBlock> {
        let recent = self.anchors.recent;
        let first = self.piece.nth.saturating_sub(1);
        let last = self.piece.nth + 1;
        let near = old_asset.blocks.iter().take(last + 1).skip(first);
        near.filter_map(|block| recent.blocks.get(&block.hash))
    }

    /// About how many anchors the new block has.
    fn expected_anchors(&self) -> usize {
        self.piece.bytes.len() / self.anchors.spacing
    }
}
