//! What a release adds to a site: each new block whole, and deltas from the recent releases.
//!
//! A delta holds a run of neighbouring changes, since small files change alike, and a frame for each
//! would be mostly overhead.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::history::Past;
use super::pipeline::Piece;
use crate::Result;
use crate::batch::batches;
use crate::format::block::{self, BLOCK};
use crate::format::manifest::{Asset, Block, Hash, MAX_BASE, Span};
use crate::format::wire;

/// Compares a source's blocks with the recent releases, on any thread.
pub(super) struct Comparison<'a> {
    site: &'a Path,
    /// Newest first.
    recent: &'a [Past],
    on_site: HashMap<Hash, Span>,
}

/// What a batch of blocks adds.
pub(super) struct Changes {
    pub(super) wholes: Vec<(Hash, Whole)>,
    pub(super) deltas: Vec<NewDelta>,
}

pub(super) enum Whole {
    OnSite(Span),
    New(Vec<u8>),
}

pub(super) struct NewDelta {
    pub(super) age: usize,
    pub(super) base: Vec<Hash>,
    pub(super) blocks: Vec<(Hash, u32)>,
    pub(super) wire: Vec<u8>,
}

/// The players that a delta is for. Changes share one only if the same players want them all and
/// have all their bases.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Audience<'a> {
    /// The base is from this position in `recent`, and is the same in this many releases from there.
    age: usize,
    releases: usize,
    group: &'a str,
    variant: &'a str,
    /// The group and variant of each entry that the name had then.
    rivals: Vec<(&'a str, &'a str)>,
    /// A block that the site has already goes alone, since some players have it too.
    known: Option<Hash>,
}

/// A block that goes into a delta.
struct Member<'a> {
    piece: &'a Piece<'a>,
    whole_len: usize,
    base: Base<'a>,
}

/// Blocks of an earlier release, with their sizes.
type Base<'a> = Vec<(&'a Block, usize)>;

impl<'a> Comparison<'a> {
    pub(super) fn new(site: &'a Path, recent: &'a [Past]) -> Self {
        let blocks = recent
            .iter()
            .rev()
            .flat_map(|past| past.release.manifest.blocks());
        let on_site = blocks
            .filter_map(|block| Some((block.hash, block.whole?)))
            .collect();
        Self {
            site,
            recent,
            on_site,
        }
    }

    pub(super) fn changes(&self, pieces: &[Piece]) -> Result<Changes> {
        let mut changes = Changes {
            wholes: Vec::new(),
            deltas: Vec::new(),
        };
        let mut audiences: BTreeMap<Audience, Vec<Member>> = BTreeMap::new();
        for piece in pieces {
            let (whole_len, whole) = match self.on_site.get(&piece.hash) {
                Some(span) => (span.len as usize, Whole::OnSite(*span)),
                None => {
                    let wire = wire::whole(piece.bytes);
                    (wire.len(), Whole::New(wire))
                }
            };
            for (audience, base) in self.bases(piece) {
                // With no base, it gains only from its neighbours. That is for new bytes.
                if !base.is_empty() || (audience.age == 0 && audience.known.is_none()) {
                    audiences.entry(audience).or_default().push(Member {
                        piece,
                        whole_len,
                        base,
                    });
                }
            }
            changes.wholes.push((piece.hash, whole));
        }
        for (Audience { age, .. }, members) in audiences {
            let weight = |member: &Member| member.base.iter().map(|(_, size)| size).sum::<usize>();
            for members in batches(&members, MAX_BASE, weight) {
                changes.deltas.extend(self.delta(age, members)?);
            }
        }
        Ok(changes)
    }

    /// Each distinct thing that the recent releases had in the place of `piece`. There is none if
    /// the last release had `piece` itself: its deltas were made then.
    fn bases<'p>(&'p self, piece: &Piece<'p>) -> Vec<(Audience<'p>, Base<'p>)> {
        let file = piece.file;
        let base = |past: &'p Past| {
            let old = past
                .rivals(&file.name)
                .iter()
                .find(|old| old.variant == file.variant);
            old.map(|old| near(old, piece)).unwrap_or_default()
        };
        let has_it = |base: &Base| base.iter().any(|(block, _)| block.hash == piece.hash);
        if self.recent.first().is_none_or(|last| has_it(&base(last))) {
            return Vec::new();
        }
        let bases: Vec<_> = self.recent.iter().map(base).enumerate().collect();
        let runs = bases
            .chunk_by(|a, b| a.1 == b.1)
            .filter(|run| !has_it(&run[0].1));
        let offer = |run: &[(usize, Base<'p>)]| {
            let (age, base) = run[0].clone();
            let rivals = self.recent[age].rivals(&file.name).iter();
            let rivals = rivals.map(|old| (&*old.group, &*old.variant)).collect();
            let (group, variant) = (&*file.group, &*file.variant);
            let known = self.on_site.contains_key(&piece.hash).then_some(piece.hash);
            (
                Audience {
                    age,
                    releases: run.len(),
                    group,
                    variant,
                    rivals,
                    known,
                },
                base,
            )
        };
        runs.map(offer).collect()
    }

    /// `None` if it would not pay.
    fn delta(&self, age: usize, members: &[Member]) -> Result<Option<NewDelta>> {
        let (mut base, mut blocks, mut whole_len) = (Vec::new(), Vec::new(), 0);
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for member in members {
            let Piece { hash, bytes, .. } = *member.piece;
            if blocks.contains(&(hash, bytes.len() as u32)) {
                continue;
            }
            blocks.push((hash, bytes.len() as u32));
            new.extend_from_slice(bytes);
            whole_len += member.whole_len;
            for &(block, size) in &member.base {
                if !base.contains(&block.hash) {
                    base.push(block.hash);
                    old.extend(self.recent[age].read(self.site, block, size)?);
                }
            }
        }
        if base.is_empty() && blocks.len() == 1 {
            return Ok(None);
        }
        let wire = wire::delta(&new, &old);
        // It also costs its lines in the index, which every player fetches.
        let pays = wire.len() + 4 * (base.len() + blocks.len()) < whole_len - whole_len / 32;
        Ok(pays.then_some(NewDelta {
            age,
            base,
            blocks,
            wire,
        }))
    }
}

/// The blocks of `old` where the bytes of `piece` are likely to have been: from as far after the
/// start as they are now, to as far before the end.
fn near<'a>(old: &'a Asset, piece: &Piece) -> Base<'a> {
    const HALF: usize = MAX_BASE / BLOCK / 2;
    let grown = (piece.file.size as f64 - old.size as f64) / BLOCK as f64;
    let from_start = piece.nth as i64;
    let from_end = from_start - grown.round() as i64;
    let clamp = |nth: i64| nth.clamp(0, old.blocks.len() as i64) as usize;
    let all = clamp(from_start.min(from_end) - 1)..clamp(from_start.max(from_end) + 2);
    let near = all
        .clone()
        .take(HALF)
        .chain(all.clone().skip(HALF.max(all.len().saturating_sub(HALF))));
    near.map(|nth| (&old.blocks[nth], block::size(old.size, nth)))
        .collect()
}
