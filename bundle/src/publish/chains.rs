//! Which old deltas a new release keeps, for the players who are far behind.
//!
//! Each release has direct deltas from the four before it. Once newer ones replace them, only the
//! longest delta *from* each release is still of use. A player on release 2 then reaches 13 like
//! this, in the manifest and in each block that kept changing:
//!
//! ```text
//! 2 --kept--> 6 --kept--> 10 --direct--> 13
//! ```

use std::collections::{BTreeSet, HashMap, HashSet};

use super::recent::Recent;
use crate::format::head::{Claims, ManifestDelta};
use crate::format::manifest::{Delta, DeltaBlock, Hash, Manifest};
use crate::site::Kind;

/// How many releases back a chain of deltas can reach.
pub const CHAIN_RELEASES: usize = 64;

/// The most hashes in deltas that only serve chains: 8 MiB of a manifest. The oldest go first.
const MAX_CHAIN_HASHES: usize = 1 << 18;
/// What a manifest's delta costs besides its file: its line in the head, and a request.
const MANIFEST_DELTA_COST: u64 = 256;

/// The numbers of the releases that a new one has chains from, oldest first.
pub(super) fn earlier_releases(recent: &Recent) -> Vec<u64> {
    let mut numbers = BTreeSet::new();
    for release in &recent.releases {
        numbers.extend(&release.head.claims.earlier);
        numbers.insert(release.number());
    }
    let too_old = numbers.len().saturating_sub(CHAIN_RELEASES);
    numbers.into_iter().skip(too_old).collect()
}

/// The deltas of the release with this `manifest`: the old ones worth keeping, then the `new` ones.
/// Each comes after those that give its base.
pub(super) fn block_deltas(manifest: &Manifest, new: Vec<Delta>, recent: &Recent) -> Vec<Delta> {
    let Some(last) = recent.last() else {
        return new;
    };
    let old = &last.manifest().deltas;
    let wholes = whole_blocks(old, &new, recent);

    // What a delta saves depends on the deltas after it, so this goes from the newest one back.
    let mut selection = Selection::new(manifest, recent);
    for delta in new.iter().rev() {
        let worth = selection.worth_of(delta);
        selection.keep(delta, &worth);
    }
    for delta in wholes.iter().chain(old).rev() {
        let worth = selection.worth_of(delta);
        if worth.saving > 0 {
            selection.keep(delta, &worth);
        }
    }
    selection.kept.into_iter().rev().cloned().collect()
}

/// The deltas that have been kept so far, and what they make of the blocks that they start from.
///
/// A block is *live* if the new release has it, and *dead* if not.
struct Selection<'a> {
    recent: &'a Recent,
    /// The number of the oldest release that has a direct delta to the new one.
    oldest_recent: u64,
    /// The number of the oldest release that a chain may start from.
    oldest_chained: u64,
    /// Each live block, with its length when it is fetched whole.
    live: HashMap<Hash, i64>,
    /// The most bytes that having a block saves a player, through the deltas kept so far.
    savings: HashMap<&'a Hash, i64>,
    /// The hashes in the kept deltas that only serve chains.
    chain_hashes: usize,
    /// Newest first.
    kept: Vec<&'a Delta>,
}

/// What a delta is worth to the new release.
struct Worth {
    /// The bytes that it can save a player, less those that it costs. It may be negative.
    saving: i64,
    /// How many hashes it counts towards [`MAX_CHAIN_HASHES`].
    chain_hashes: usize,
}

impl<'a> Selection<'a> {
    /// `recent` has at least one release.
    fn new(manifest: &Manifest, recent: &'a Recent) -> Self {
        let mut live = HashMap::new();
        for block in manifest.blocks() {
            if let Some(whole) = block.whole {
                live.insert(block.hash, i64::from(whole.len));
            }
        }
        let oldest_recent = recent.releases.last().expect("the site has a release");
        Self {
            recent,
            oldest_recent: oldest_recent.number(),
            oldest_chained: earlier_releases(recent)[0],
            live,
            savings: HashMap::new(),
            chain_hashes: 0,
            kept: Vec::new(),
        }
    }

    fn worth_of(&self, delta: &Delta) -> Worth {
        // A live block saves its whole length. A dead one costs its hash in the manifest.
        let mut direct_saving = 0;
        let mut dead_blocks = 0;
        for block in &delta.blocks {
            match self.live.get(&block.hash) {
                Some(whole_len) => direct_saving += whole_len,
                None => dead_blocks += 1,
            }
        }
        let cost = i64::from(delta.span.len) + (dead_blocks * size_of::<Hash>()) as i64;

        // Only players of a recent release have a recent base, and they get a new, direct delta.
        let only_serves_chains = direct_saving == 0;
        let is_replaced = only_serves_chains && delta.base.iter().any(|hash| self.is_recent(hash));
        let onward_saving = if is_replaced {
            0
        } else {
            self.onward_saving(delta)
        };

        Worth {
            saving: direct_saving + onward_saving - cost,
            chain_hashes: if only_serves_chains {
                delta.base.len() + dead_blocks
            } else {
                0
            },
        }
    }

    /// What `delta` saves by giving the base of a later delta. It is 0 beyond the limits on chains.
    fn onward_saving(&self, delta: &Delta) -> i64 {
        let published_in = delta.span.file.release;
        if published_in <= self.oldest_chained || self.chain_hashes >= MAX_CHAIN_HASHES {
            return 0;
        }
        let savings = delta
            .blocks
            .iter()
            .filter_map(|block| self.savings.get(&block.hash));
        let best = savings.copied().max().unwrap_or(0);

        // A delta with no base is a whole block (see `whole_blocks`). Its saving counts double, since
        // the later delta that needs it also gives other blocks, whose chains it keeps unbroken.
        if delta.base.is_empty() {
            2 * best
        } else {
            best
        }
    }

    /// Whether a recent release was the first to publish the block.
    fn is_recent(&self, hash: &Hash) -> bool {
        let Some(block) = self.recent.blocks.get(hash) else {
            return false;
        };
        let published_in = block.whole.file.release;
        published_in >= self.oldest_recent
    }

    fn keep(&mut self, delta: &'a Delta, worth: &Worth) {
        for hash in &delta.base {
            let best = self.savings.entry(hash).or_default();
            *best = worth.saving.max(*best);
        }
        self.chain_hashes += worth.chain_hashes;
        self.kept.push(delta);
    }
}

/// A delta from nothing for each base of the `new` deltas that no `old` one gives. Without it,
/// a block that only ever came whole would break the chain of every block in a delta with it.
fn whole_blocks(old: &[Delta], new: &[Delta], recent: &Recent) -> Vec<Delta> {
    let old_blocks = old.iter().flat_map(|delta| &delta.blocks);
    let mut given: HashSet<&Hash> = old_blocks.map(|block| &block.hash).collect();

    let mut wholes = Vec::new();
    for hash in new.iter().flat_map(|delta| &delta.base) {
        let was_missing = given.insert(hash);
        if was_missing {
            let block = &recent.blocks[hash];
            wholes.push(Delta {
                base: Vec::new(),
                blocks: vec![DeltaBlock {
                    hash: block.hash,
                    size: block.size as u32,
                }],
                span: block.whole,
            });
        }
    }
    wholes
}

/// Gives `new` the manifest deltas of the last release that lead to one of its own, as long as
/// the chain is smaller than the whole manifest.
pub(super) fn keep_manifest_deltas(new: &mut Claims, recent: &Recent) {
    let Some(last) = recent.last() else {
        return;
    };

    // First take every delta that could be of use, so that whole chains can be followed.
    for delta in last.head.claims.manifest_deltas() {
        let is_replaced = new.deltas.iter().any(|direct| direct.base == delta.base);
        let file = recent.site.join(Kind::Manifest.file_name(&delta.file.hash));
        if !is_replaced && file.is_file() {
            new.chain.push(delta);
        }
    }

    // Then drop those that are too old, and those whose chains do not pay.
    let too_old = (new.chain.len() + new.deltas.len()).saturating_sub(CHAIN_RELEASES);
    let candidates = new.chain[too_old..].iter().copied();
    new.chain = candidates.filter(|delta| chain_pays(new, delta)).collect();
}

/// Whether a chain leads from the base of `first` to the manifest of `claims`, and costs less than
/// fetching that manifest whole.
fn chain_pays(claims: &Claims, first: &ManifestDelta) -> bool {
    let Some(chain) = claims.chain_from(first.base) else {
        return false;
    };
    let cost: u64 = chain
        .iter()
        .map(|delta| delta.file.size + MANIFEST_DELTA_COST)
        .sum();
    cost < claims.whole.size
}
