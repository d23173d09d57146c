//! Encoding a batch of source blocks for the site: each new one whole, and as a delta from each
//! recent release that lacks it.
//!
//! Neighbouring blocks share a delta, since small files change alike, and a zstd frame for each
//! would be mostly overhead.

use std::collections::{BTreeMap, BTreeSet};

use super::audience::{Audience, Audiences};
use super::bases::{self, join};
use super::old_blocks::OldBlocks;
use super::pipeline::Piece;
use crate::Result;
use crate::format::manifest::{Hash, Span};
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

/// Blocks share a delta only if all of this is equal, so that no player loses by the sharing.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Sharing<'a> {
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
        let new = || Whole::New(wire::whole(piece.bytes));
        let whole = on_site.map_or_else(new, |block| Whole::OnSite(block.whole));
        let whole_len = match &whole {
            Whole::OnSite(span) => span.len as usize,
            Whole::New(wire) => wire.len(),
        };
        encoded.wholes.push((piece.hash, whole));
        for base in bases::for_piece(piece, audience, old) {
            // With no base, a block gains only from its neighbours. That is worth one delta.
            if !base.blocks.is_empty() || (base.ages.0 == 0 && on_site.is_none()) {
                let sharing = Sharing {
                    ages: base.ages,
                    audience,
                    holders: base.holders,
                    is_similar: base.anchors > 0,
                    on_site: on_site.map(|block| block.hash),
                };
                let drafts = drafts.entry(sharing).or_default();
                // The piece joins the last draft, or starts one if their bases do not fit together.
                let joined = drafts
                    .last()
                    .and_then(|last| join(&last.base, &base.blocks));
                let mut draft = drafts.pop_if(|_| joined.is_some()).unwrap_or_default();
                if draft.pieces.iter().all(|other| other.hash != piece.hash) {
                    draft.base = joined.unwrap_or(base.blocks);
                    draft.pieces.push(piece);
                    draft.whole_len += whole_len;
                }
                drafts.push(draft);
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
