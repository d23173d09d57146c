//! The cheapest way to fetch blocks from a site: whole or by which delta, and in which requests.

use std::collections::HashMap;
use std::ops::Range;

use crate::batch::batches;
use crate::format::manifest::{Asset, Delta, Hash, Manifest, Span};
use crate::{Error, Result};

/// Two ranges this close are asked for as one: the headers of another request would cost more.
const MAX_GAP: u64 = 512;

/// A block to fetch.
#[derive(Clone, Copy)]
pub(crate) struct Need<'a> {
    pub(crate) hash: &'a Hash,
    pub(crate) size: usize,
    whole: Span,
}

/// A span to fetch: one whole block, or a delta.
#[cfg_attr(not(feature = "update"), expect(dead_code))]
pub(crate) struct Part<'a> {
    pub(crate) span: Span,
    pub(crate) delta: Option<&'a Delta>,
    /// The size that it expands to, and where in that each needed block starts.
    pub(crate) size: usize,
    pub(crate) needs: Vec<(usize, Need<'a>)>,
}

impl<'a> Part<'a> {
    pub(crate) fn whole(need: Need<'a>) -> Self {
        Self {
            span: need.whole,
            delta: None,
            size: need.size,
            needs: vec![(0, need)],
        }
    }

    fn delta(delta: &'a Delta, needs: &HashMap<&Hash, Need<'a>>) -> Self {
        let mut part = Self {
            span: delta.span,
            delta: Some(delta),
            size: 0,
            needs: Vec::new(),
        };
        for (hash, size) in &delta.blocks {
            let need = needs.get(hash).filter(|need| need.size == *size as usize);
            part.needs.extend(need.map(|need| (part.size, *need)));
            part.size += *size as usize;
        }
        part
    }

    /// Its length, over that of its needed blocks whole.
    fn cost(&self) -> f64 {
        let whole = self.needs.iter().map(|(_, need)| u64::from(need.whole.len));
        f64::from(self.span.len) / whole.sum::<u64>() as f64
    }
}

/// Parts in the order of the site's files.
pub(crate) struct Route<'a> {
    pub(crate) parts: Vec<Part<'a>>,
}

impl<'a> Route<'a> {
    /// Fetches each block of `assets` that is not `here`, once. A delta serves if each block that
    /// it is made from can be a `base`, and if it is shorter than the needed blocks are whole.
    pub(crate) fn to(
        manifest: &'a Manifest,
        assets: impl IntoIterator<Item = &'a Asset>,
        here: impl Fn(&Hash) -> bool,
        base: impl Fn(&Hash) -> bool,
    ) -> Result<Self> {
        let mut needs = HashMap::new();
        for asset in assets {
            for (block, size) in asset.sized_blocks().filter(|(block, _)| !here(&block.hash)) {
                let unpublished = "it is in a release that was packed, and is on no site";
                let whole = block
                    .whole
                    .ok_or_else(|| Error::invalid(&asset.name, unpublished))?;
                needs.insert(
                    &block.hash,
                    Need {
                        hash: &block.hash,
                        size,
                        whole,
                    },
                );
            }
        }
        let usable = manifest
            .deltas
            .iter()
            .filter(|delta| delta.base.iter().all(&base));
        let mut offers: Vec<_> = usable
            .map(|delta| (Part::delta(delta, &needs).cost(), delta))
            .collect();
        offers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut parts = Vec::new();
        for (_, delta) in offers {
            // Better offers may have met some of its needs by now.
            let part = Part::delta(delta, &needs);
            if part.cost() < 1.0 {
                part.needs
                    .iter()
                    .for_each(|(_, need)| _ = needs.remove(need.hash));
                parts.push(part);
            }
        }
        parts.extend(needs.into_values().map(Part::whole));
        Ok(Self::new(parts))
    }

    pub(crate) fn new(mut parts: Vec<Part<'a>>) -> Self {
        parts.sort_unstable_by_key(|part| part.span);
        Self { parts }
    }

    /// Runs of neighbours, cut short enough to keep every connection and core busy.
    pub(crate) fn requests(&self) -> Vec<&[Part<'a>]> {
        let total = self
            .parts
            .iter()
            .map(|part| part.size)
            .fold(0, usize::saturating_add);
        let most = (total / 16).clamp(512 << 10, 16 << 20);
        let runs = self.parts.chunk_by(|a, b| {
            let gap = b.span.range().start.checked_sub(a.span.range().end);
            a.span.file == b.span.file && gap.is_some_and(|gap| gap <= MAX_GAP)
        });
        runs.flat_map(|run| batches(run, most, |part| part.size))
            .collect()
    }

    /// The bytes that all the requests ask for.
    pub(crate) fn size(&self) -> u64 {
        let ranges = self.requests().into_iter().map(range);
        ranges.map(|range| range.end - range.start).sum()
    }
}

/// What one request asks for.
pub(crate) fn range(request: &[Part]) -> Range<u64> {
    request[0].span.range().start..request[request.len() - 1].span.range().end
}
