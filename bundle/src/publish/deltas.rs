//! Encoding a batch of source blocks for the site: each new one whole, and as a delta from each
//! recent release that lacks it.
//!
//! Neighbouring blocks share a delta, since small files change alike, and a zstd frame for each
//! would be mostly overhead.

use std::collections::{BTreeMap, BTreeSet};

use super::anchors::Anchors;
use super::audience::Audience;
use super::bases::{self, join};
use super::pipeline::Piece;
use super::recent::{OldBlock, Recent};
use crate::Result;
use crate::format::manifest::{Hash, Manifest};
use crate::format::wire;

/// What is encoded, and last its bytes for a data file.
pub(super) enum Encoded {
    Whole(Hash, Vec<u8>),
    /// After the age of the newest release that has the base: the base, and the blocks with their
    /// sizes.
    Delta(usize, Vec<Hash>, Vec<(Hash, u32)>, Vec<u8>),
}

/// Blocks share a delta only if all of this is equal, so that no player loses by the sharing.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Sharing {
    ages: (usize, usize),
    audience: Audience,
    holders: BTreeSet<Audience>,
    /// A block with no anchor in its base is probably all new, and would swell the others' delta.
    is_similar: bool,
    /// A block that the site has already goes alone, since some players have it too.
    on_site: Option<Hash>,
}

/// A delta that is not compressed yet: its base, and each piece with its length when sent whole.
type Draft<'a> = (Vec<&'a OldBlock>, Vec<(&'a Piece<'a>, usize)>);

/// `new` lists the assets that `pieces` are of.
pub(super) fn encode(pieces: &[Piece], new: &Manifest, old: &Anchors) -> Result<Vec<Encoded>> {
    let (mut encoded, mut drafts) = (Vec::new(), BTreeMap::<Sharing, Vec<Draft>>::new());
    for piece in pieces {
        let on_site = old.recent.blocks.get(&piece.hash);
        let mut whole_len = on_site.map_or(0, |block| block.whole.len as usize);
        if on_site.is_none() {
            let wire = wire::whole(&piece.bytes);
            whole_len = wire.len();
            encoded.push(Encoded::Whole(piece.hash, wire));
        }
        let audience = Audience::of(piece.asset, new);
        let mut bases = bases::for_piece(piece, audience, old);
        // With no base, a block gains only from its neighbours. That is worth one delta.
        bases.retain(|base| !base.blocks.is_empty() || (base.ages.0 == 0 && on_site.is_none()));
        for base in bases {
            let sharing = Sharing {
                ages: base.ages,
                audience,
                holders: base.holders,
                is_similar: base.anchors > 0,
                on_site: on_site.map(|block| block.hash),
            };
            // The piece joins the last draft, or starts one if their bases do not fit together.
            let drafts = drafts.entry(sharing).or_default();
            let last = drafts.pop_if(|(last, _)| join(last, &base.blocks));
            let (base, mut pieces) = last.unwrap_or((base.blocks, Vec::new()));
            if pieces.iter().all(|(other, _)| other.hash != piece.hash) {
                pieces.push((piece, whole_len));
            }
            drafts.push((base, pieces));
        }
    }
    for (sharing, drafts) in drafts {
        for draft in drafts {
            encoded.extend(compress(draft, sharing.ages.0, old.recent)?);
        }
    }
    Ok(encoded)
}

/// `None` if the delta would save too little.
fn compress((base, pieces): Draft, age: usize, recent: &Recent) -> Result<Option<Encoded>> {
    if base.is_empty() && pieces.len() == 1 {
        return Ok(None);
    }
    let (mut bytes, mut blocks, mut whole_len) = (Vec::new(), Vec::new(), 0);
    for (piece, len) in pieces {
        bytes.extend_from_slice(&piece.bytes);
        blocks.push((piece.hash, piece.bytes.len() as u32));
        whole_len += len;
    }
    let base_bytes = base.iter().map(|block| recent.read_block(block));
    let wire = wire::delta(&bytes, &base_bytes.collect::<Result<Vec<_>>>()?.concat());
    // It also costs its hashes in the manifest, where they compress to a few bytes each.
    let pays = wire.len() + 4 * (base.len() + blocks.len()) < whole_len - whole_len / 32;
    let base = base.iter().map(|block| block.hash).collect();
    Ok(pays.then_some(Encoded::Delta(age, base, blocks, wire)))
}
