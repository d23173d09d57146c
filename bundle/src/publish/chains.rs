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
use crate::format::manifest::{Block, Delta, Hash, Manifest};
use crate::site::Kind;

/// How many releases back a chain of deltas can reach.
pub const CHAIN_RELEASES: usize = 64;

/// The most hashes in deltas that only serve chains: 8 MiB of a manifest. The oldest go first.
const MAX_CHAIN_HASHES: usize = 1 << 18;
/// What a manifest's delta costs besides its file: its line in the head, and a request.
const MANIFEST_DELTA_COST: u64 = 256;

/// The numbers of the releases that a new one has chains from, oldest first.
pub(super) fn earlier_releases(recent: &Recent) -> Vec<u64> {
    let numbers = recent.releases.iter().flat_map(|release| {
        let earlier = release.head.claims.earlier.iter().copied();
        earlier.chain([release.number()])
    });
    let mut numbers = Vec::from_iter(numbers.collect::<BTreeSet<_>>());
    numbers.split_off(numbers.len().saturating_sub(CHAIN_RELEASES))
}

/// The deltas of the release with this `manifest`: the old ones worth keeping, then the `new` ones.
/// Each comes after those that give its base.
pub(super) fn block_deltas(manifest: &Manifest, new: Vec<Delta>, recent: &Recent) -> Vec<Delta> {
    let releases = &recent.releases;
    let (Some(last), Some(oldest_recent)) = (releases.first(), releases.last()) else {
        return new;
    };
    let oldest = earlier_releases(recent)[0];
    let whole_len = |block: &Block| Some((block.hash, block.whole?.len.into()));
    let live: HashMap<Hash, i64> = manifest.blocks().filter_map(whole_len).collect();
    let first_published = |hash| recent.blocks.get(hash).map(|block| block.whole.file.0);
    let is_recent = |hash| first_published(hash) >= Some(oldest_recent.number());

    // From the newest delta back, this notes the most bytes that having a block can save a player.
    let mut savings: HashMap<&Hash, i64> = HashMap::new();
    let (mut kept, mut chain_hashes) = (Vec::new(), 0);
    let wholes = whole_blocks(&last.manifest().deltas, &new, recent);
    let earlier = wholes.iter().chain(&last.manifest().deltas);
    for (nth, delta) in earlier.chain(&new).rev().enumerate() {
        let hashes = || delta.blocks.iter().map(|(hash, _)| hash);
        // A live block saves its whole length. A dead one costs its hash in the manifest.
        let direct: i64 = hashes().filter_map(|hash| live.get(hash)).sum();
        let dead = hashes().filter(|hash| !live.contains_key(*hash)).count();
        let cost = i64::from(delta.span.len) + (dead * size_of::<Hash>()) as i64;
        // Only players of a recent release have a recent base, and they get a new, direct delta.
        let is_replaced = direct == 0 && delta.base.iter().any(is_recent);
        let in_chain = delta.span.file.0 > oldest && chain_hashes < MAX_CHAIN_HASHES;
        let onward = hashes().filter_map(|hash| savings.get(hash)).max();
        let onward = *onward.filter(|_| in_chain && !is_replaced).unwrap_or(&0);
        // A delta with no base is a whole block (see `whole_blocks`). Its saving counts double, since
        // the later delta that needs it also gives other blocks, whose chains it keeps unbroken.
        let saving = direct + onward * if delta.base.is_empty() { 2 } else { 1 } - cost;
        if nth < new.len() || saving > 0 {
            for hash in &delta.base {
                let best = savings.entry(hash).or_default();
                *best = saving.max(*best);
            }
            chain_hashes += usize::from(direct == 0) * (delta.base.len() + dead);
            kept.push(delta.clone());
        }
    }
    kept.reverse();
    kept
}

/// A delta from nothing for each base of the `new` deltas that no `earlier` one gives. Without it,
/// a block that only ever came whole would break the chain of every block in a delta with it.
fn whole_blocks(earlier: &[Delta], new: &[Delta], recent: &Recent) -> Vec<Delta> {
    let given = earlier.iter().flat_map(|delta| &delta.blocks);
    let mut given: HashSet<_> = given.map(|(hash, _)| hash).collect();
    let bases = new.iter().flat_map(|delta| &delta.base);
    let missing = bases.filter(|hash| given.insert(hash));
    let deltas = missing.map(|hash| &recent.blocks[hash]).map(|block| Delta {
        base: Vec::new(),
        blocks: vec![(block.hash, block.size as u32)],
        span: block.whole,
    });
    deltas.collect()
}

/// Gives `new` the manifest deltas of the last release that lead to one of its own, as long as
/// the chain is smaller than the whole manifest.
pub(super) fn keep_manifest_deltas(new: &mut Claims, recent: &Recent) {
    let is_needed = |delta: &ManifestDelta| {
        let file = recent.site.join(Kind::Manifest.file_name(&delta.file.hash));
        new.deltas.iter().all(|(base, _)| *base != delta.base) && file.is_file()
    };
    let last = recent.releases.first().into_iter();
    let deltas = last.flat_map(|last| last.head.claims.manifest_deltas());
    new.chain = deltas.filter(is_needed).collect();
    let pays = |delta: &&ManifestDelta| {
        let cost = |delta: &ManifestDelta| delta.file.size + MANIFEST_DELTA_COST;
        let chain = new.chain_from(delta.base);
        chain.is_some_and(|chain| chain.iter().map(cost).sum::<u64>() < new.whole.size)
    };
    let too_old = (new.chain.len() + new.deltas.len()).saturating_sub(CHAIN_RELEASES);
    new.chain = new.chain[too_old..].iter().filter(pays).copied().collect();
}
