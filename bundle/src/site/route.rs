//! What a player fetches from a site for a set of assets, and in which requests.

use std::ops::Range;

use hashbrown::HashMap;

use super::choice;
use crate::batch::batches;
use crate::format::manifest::{Asset, Delta, Hash, Manifest, Span};
use crate::{Error, Result};

/// Two ranges this close are asked for as one: the headers of another request would cost more.
const MAX_GAP: u64 = 512;

/// A span to fetch: one whole block, or a delta.
pub(crate) struct Part<'a> {
    pub(crate) span: Span,
    pub(crate) delta: Option<&'a Delta>,
    /// The size that it expands to.
    pub(crate) size: usize,
    /// Each block that the player needs of it: its hash, its offset once expanded, and its size.
    pub(crate) needs: Vec<(&'a Hash, usize, usize)>,
    /// Parts are fetched in rounds, and a delta comes in a later one than its base.
    pub(crate) round: usize,
    /// The last round that uses its blocks as a base, or 0 if none does: round 0 starts only from
    /// what the player has. Until then the blocks wait in a scratch file.
    pub(crate) last_use: usize,
}

/// Parts by round, and then in the order of the site's files.
pub(crate) struct Route<'a> {
    pub(crate) parts: Vec<Part<'a>>,
}

impl<'a> Route<'a> {
    /// Fetches each block of `assets` that the player lacks, once, in the cheapest way: whole, or by
    /// deltas. `is_here` tells the blocks that the player has, and `is_base` those that a delta can
    /// start from.
    pub(crate) fn to(
        manifest: &'a Manifest,
        assets: impl IntoIterator<Item = &'a Asset>,
        is_here: impl Fn(&Hash) -> bool,
        is_base: impl Fn(&Hash) -> bool,
    ) -> Result<Self> {
        let mut needs = HashMap::new();
        for asset in assets {
            for (block, size) in asset.sized_blocks().filter(|it| !is_here(&it.0.hash)) {
                let unpublished = "it is in a release that was packed, and is on no site";
                let unpublished = || Error::invalid(&asset.name, unpublished);
                needs.insert(&block.hash, (block.whole.ok_or_else(unpublished)?, size));
            }
        }
        let mut parts = choice::choose_deltas(&manifest.deltas, &needs, is_base);
        for (hash, ..) in parts.iter().flat_map(|part| &part.needs) {
            needs.remove(hash);
        }
        parts.extend(needs.into_iter().map(|(hash, (span, size))| Part {
            span,
            delta: None,
            size,
            needs: vec![(hash, 0, size)],
            round: 0,
            last_use: 0,
        }));
        parts.sort_unstable_by_key(|part| (part.round, part.span));
        Ok(Self { parts })
    }

    /// Each block that it brings, with its offset in its part and its size.
    pub(crate) fn needs(&self) -> impl Iterator<Item = (&'a Hash, usize, usize)> {
        self.parts.iter().flat_map(|part| &part.needs).copied()
    }

    pub(crate) fn rounds(&self) -> impl Iterator<Item = &[Part<'a>]> {
        self.parts.chunk_by(|a, b| a.round == b.round)
    }

    /// The bytes that all the requests ask for.
    pub(crate) fn size(&self) -> u64 {
        let ranges = self.rounds().flat_map(requests).map(range);
        ranges.map(|range| range.end - range.start).sum()
    }

    /// The most bytes that are in scratch files at one time, to be the bases of later rounds.
    pub(crate) fn scratch_size(&self) -> u64 {
        let during = |round| {
            let waits = |p: &&Part| p.last_use > 0 && (p.round..=p.last_use).contains(&round);
            self.parts.iter().filter(waits).map(|p| p.size as u64).sum()
        };
        let rounds = self.rounds().map(|parts| parts[0].round);
        rounds.map(during).max().unwrap_or(0)
    }
}

/// Groups a round's parts into requests. Each is a run of parts that lie side by side in one file,
/// and is short enough that every connection and core gets work.
pub(crate) fn requests<'r, 'a>(round: &'r [Part<'a>]) -> Vec<&'r [Part<'a>]> {
    let sizes = round.iter().map(|part| part.size);
    let most = (sizes.fold(0, usize::saturating_add) / 16).clamp(512 << 10, 16 << 20);
    let runs = round.chunk_by(|a, b| {
        let gap = b.span.range().start.checked_sub(a.span.range().end);
        a.span.file == b.span.file && gap.is_some_and(|gap| gap <= MAX_GAP)
    });
    runs.flat_map(|run| batches(run, most, |part| part.size))
        .collect()
}

/// What one request asks for.
pub(crate) fn range(request: &[Part]) -> Range<u64> {
    request[0].span.range().start..request[request.len() - 1].span.range().end
}
