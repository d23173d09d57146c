//! Writing a catalog, which [`Catalog`](super::catalog::Catalog) reads.

use std::collections::BTreeSet;

use bytes::BufMut;

use super::block::{BUILTIN, Location};
use super::catalog::{MAGIC, Missing, Origin, Summary};
use super::checksum;
use super::index::{Lengths, PAGE, ROW};
use super::manifest::{Asset, Hash, Release};

/// The catalog of `release` on a device where `find` gives each block's location.
pub(crate) fn encode_catalog(
    release: &Release,
    origin: Origin,
    find: impl Fn(&Hash) -> Option<Location>,
) -> Vec<u8> {
    let mut builder = IndexBuilder {
        groups: release.manifest.groups(),
        variants: release.manifest.variants(),
        ..IndexBuilder::default()
    };
    for same_name in release.manifest.names() {
        for asset in same_name {
            builder.add_entry(asset);
            for block in &asset.blocks {
                match find(&block.hash) {
                    Some(location) => builder.add_location(location),
                    None => builder.add_missing_block(asset, same_name),
                }
            }
        }
    }

    let index = builder.encode();
    let summary = Summary {
        origin,
        lengths: builder.lengths(),
        packs: builder
            .packs
            .into_iter()
            .filter(|&pack| pack != BUILTIN)
            .collect(),
        groups: builder.groups,
        variants: builder.variants,
        missing: builder.missing.into_iter().collect(),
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

/// The three arrays of an [index](super::index) while they grow, and what the summary says of them.
#[derive(Default)]
struct IndexBuilder {
    /// The release's groups, sorted. An entry holds a position in this list.
    groups: Vec<String>,
    /// The same for its variants.
    variants: Vec<String>,
    entries: Vec<u8>,
    locations: Vec<u8>,
    names: Vec<u8>,
    /// The packs that the locations point into.
    packs: BTreeSet<u32>,
    missing: BTreeSet<Missing>,
}

impl IndexBuilder {
    /// Adds the entry of `asset`. Its blocks must be added next.
    fn add_entry(&mut self, asset: &Asset) {
        let first_location = self.locations.len() / ROW;
        self.entries.put_u32_le(self.names.len() as u32);
        self.entries.put_u32_le(asset.name.len() as u32);
        self.entries
            .put_u16_le(position(&self.variants, &asset.variant));
        self.entries
            .put_u16_le(position(&self.groups, &asset.group));
        self.entries.put_u32_le(first_location as u32);
        self.entries.put_u64_le(asset.size);
        self.names.put_slice(asset.name.as_bytes());
    }

    fn add_location(&mut self, location: Location) {
        self.locations.put_u32_le(location.pack);
        self.locations.put_u32_le(location.len);
        self.locations.put_u64_le(location.offset);
        self.locations.put_u64_le(location.checksum);
        self.packs.insert(location.pack);
    }

    /// Adds a row of zeros, for a block of `asset` that is not on the device. `same_name` is every
    /// entry of the asset's name.
    fn add_missing_block(&mut self, asset: &Asset, same_name: &[Asset]) {
        self.locations.put_bytes(0, ROW);
        self.missing.insert(Missing {
            group: asset.group.clone(),
            variant: asset.variant.clone(),
            among: same_name
                .iter()
                .map(|entry| entry.variant.clone())
                .collect(),
        });
    }

    fn lengths(&self) -> Lengths {
        Lengths {
            entries: (self.entries.len() / ROW) as u32,
            locations: (self.locations.len() / ROW) as u32,
            names: self.names.len() as u32,
        }
    }

    /// The arrays end to end, and then the checksum of each page of them.
    fn encode(&self) -> Vec<u8> {
        let mut index = [&self.entries[..], &self.locations, &self.names].concat();
        let checksums: Vec<u64> = index.chunks(PAGE).map(checksum).collect();
        for page_checksum in checksums {
            index.put_u64_le(page_checksum);
        }
        index
    }
}

/// Where `label` is in the sorted list `labels`.
fn position(labels: &[String], label: &str) -> u16 {
    labels.partition_point(|other| other.as_str() < label) as u16
}
