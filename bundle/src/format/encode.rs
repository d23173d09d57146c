//! Writing a catalog.

use std::collections::BTreeSet;

use bytes::BufMut;

use super::block::{BUILTIN, Location};
use super::catalog::{Gap, MAGIC, Origin, Summary};
use super::checksum;
use super::index::Builder;
use super::manifest::{Hash, Release};

/// The catalog of `release` on a device where `find` gives each block's location.
pub(crate) fn encode_catalog(
    release: &Release,
    origin: Origin,
    find: impl Fn(&Hash) -> Option<Location>,
) -> Vec<u8> {
    let manifest = &release.manifest;
    let (groups, variants) = (manifest.groups(), manifest.variants());
    let number = |table: &[String], name| table.partition_point(|other| other < name) as u16;
    let (mut index, mut packs, mut gaps) = (Builder::default(), BTreeSet::new(), BTreeSet::new());
    for rivals in manifest.names() {
        for asset in rivals {
            let variant = number(&variants, &asset.variant);
            index.entry(
                &asset.name,
                variant,
                number(&groups, &asset.group),
                asset.size,
            );
            let mut whole = true;
            for block in &asset.blocks {
                let location = find(&block.hash);
                index.location(location);
                whole &= location.is_some();
                packs.extend(location.map(|location| location.pack));
            }
            if !whole {
                gaps.insert(Gap {
                    group: asset.group.clone(),
                    variant: asset.variant.clone(),
                    among: rivals.iter().map(|rival| rival.variant.clone()).collect(),
                });
            }
        }
    }
    packs.remove(&BUILTIN);

    let mut out = release.bytes.to_vec();
    let shape = index.finish(&mut out);
    let summary = Summary {
        origin,
        packs: packs.into_iter().collect(),
        groups,
        variants,
        gaps: gaps.into_iter().collect(),
        shape,
        index_checksum: checksum(&out[release.bytes.len()..]),
        manifest_size: release.bytes.len() as u64,
        manifest_checksum: checksum(&release.bytes),
    };
    let summary = postcard::to_allocvec(&summary).expect("plain data always encodes");
    out.put_slice(&summary);
    out.put_u64_le(summary.len() as u64);
    out.put_u64_le(checksum(&summary));
    out.put_slice(&MAGIC);
    out
}
