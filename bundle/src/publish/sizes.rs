//! What players will download for a new release.

use std::collections::{BTreeMap, HashSet};

use super::history::SiteRelease;
use crate::Result;
use crate::format::manifest::{Asset, Hash};
use crate::site::route::Route;

/// Sizes in bytes.
pub(super) struct DownloadSizes {
    /// The head, the manifest, and every group and variant.
    pub(super) total: u64,
    /// The assets of each group alone.
    pub(super) groups: BTreeMap<String, u64>,
}

/// What a player who has all of `old` downloads for `new`. With no `old`, the player has nothing.
pub(super) fn download_sizes(
    old: Option<&SiteRelease>,
    new: &SiteRelease,
) -> Result<DownloadSizes> {
    let old_blocks: HashSet<&Hash> = match old {
        Some(old) => old.manifest().blocks().map(|block| &block.hash).collect(),
        None => HashSet::new(),
    };
    let mut assets: Vec<&Asset> = new.manifest().assets.iter().collect();
    assets.sort_by_key(|asset| &asset.group);

    let mut groups = BTreeMap::new();
    for same_group in assets.chunk_by(|asset, next| asset.group == next.group) {
        let size = assets_size(new, same_group, &old_blocks)?;
        groups.insert(same_group[0].group.clone(), size);
    }

    // Groups may share blocks and deltas, so this is not the sum of their sizes.
    let all_assets = assets_size(new, &assets, &old_blocks)?;
    let total = new.head.bytes.len() as u64 + manifest_size(old, new) + all_assets;
    Ok(DownloadSizes { total, groups })
}

/// What a player who has `old_blocks` downloads for these `assets` of `new`.
fn assets_size(new: &SiteRelease, assets: &[&Asset], old_blocks: &HashSet<&Hash>) -> Result<u64> {
    let is_here = |hash: &Hash| old_blocks.contains(hash);
    let route = Route::to(new.manifest(), assets.iter().copied(), is_here, is_here)?;
    Ok(route.size())
}

/// What a player downloads for the manifest of `new`: deltas from that of `old`, or else all of it.
fn manifest_size(old: Option<&SiteRelease>, new: &SiteRelease) -> u64 {
    let claims = &new.head.claims;
    let chain = old.and_then(|old| claims.chain_from(old.head.claims.manifest));
    match chain {
        Some(chain) => chain.iter().map(|delta| delta.file.size).sum(),
        None => claims.whole.size,
    }
}
