//! Writing a catalog, which [`Catalog`](super::catalog::Catalog) reads.

use std::collections::BTreeSet;

use bytes::BufMut;

use super::block::{BUILTIN, Location};
use super::catalog::{MAGIC, Missing, Origin, Summary};
use super::checksum;
use super::index::{Lengths, PAGE, ROW};
use super::manifest::{Hash, Release};

/// The catalog of `release` on a device where `find` gives each block's location.
pub(crate) fn encode_catalog(
    release: &Release,
    origin: Origin,
    find: impl Fn(&Hash) -> Option<Location>,
) -> Vec<u8> {
    let (groups, variants) = (release.manifest.groups(), release.manifest.variants());
    let number = |table: &[String], name| table.partition_point(|other| other < name) as u16;
    let (mut entries, mut locations, mut names) = (Vec::new(), Vec::new(), Vec::new());
    let (mut packs, mut missing) = (BTreeSet::new(), BTreeSet::new());
    for same_name in release.manifest.names() {
        for asset in same_name {
            entries.put_u32_le(names.len() as u32);
            entries.put_u32_le(asset.name.len() as u32);
            entries.put_u16_le(number(&variants, &asset.variant));
            entries.put_u16_le(number(&groups, &asset.group));
            entries.put_u32_le((locations.len() / ROW) as u32);
            entries.put_u64_le(asset.size);
            names.put_slice(asset.name.as_bytes());
            for block in &asset.blocks {
                let Some(location) = find(&block.hash) else {
                    locations.put_bytes(0, ROW);
                    missing.insert(Missing {
                        group: asset.group.clone(),
                        variant: asset.variant.clone(),
                        among: same_name.iter().map(|a| a.variant.clone()).collect(),
                    });
                    continue;
                };
                locations.put_u32_le(location.pack);
                locations.put_u32_le(location.len);
                locations.put_u64_le(location.offset);
                locations.put_u64_le(location.checksum);
                packs.insert(location.pack);
            }
        }
    }
    let mut index = [&entries[..], &locations, &names].concat();
    let checksums = Vec::from_iter(index.chunks(PAGE).map(checksum));
    index.extend(checksums.into_iter().flat_map(u64::to_le_bytes));

    let summary = Summary {
        origin,
        packs: packs.into_iter().filter(|&pack| pack != BUILTIN).collect(),
        groups,
        variants,
        missing: missing.into_iter().collect(),
        lengths: Lengths {
            entries: (entries.len() / ROW) as u32,
            locations: (locations.len() / ROW) as u32,
            names: names.len() as u32,
        },
        index_checksum: checksum(&index),
        manifest_size: release.bytes.len() as u64,
        manifest_checksum: checksum(&release.bytes),
    };
    let summary = postcard::to_allocvec(&summary).expect("plain data always encodes");
    let mut catalog = [&release.bytes[..], &index, &summary].concat();
    catalog.put_u64_le(summary.len() as u64);
    catalog.put_u64_le(checksum(&summary));
    catalog.put_slice(&MAGIC);
    catalog
}
