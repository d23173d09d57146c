//! Every block that this device has, by hash, whatever name or release it came under.

use std::collections::HashMap;

use crate::format::Damage;
use crate::format::block::{self, Location};
use crate::format::catalog::Catalog;
use crate::format::manifest::{Hash, Release};
use crate::read::packs::{self, Pack};

#[derive(Default)]
pub(crate) struct Inventory(HashMap<Hash, (Location, u32)>);

impl Inventory {
    pub(crate) fn get(&self, hash: &Hash) -> Option<StoredBlock> {
        let (hash, &(location, size)) = (*hash, self.0.get(hash)?);
        Some(StoredBlock {
            hash,
            size,
            location,
        })
    }

    pub(crate) fn location(&self, hash: &Hash) -> Option<Location> {
        self.0.get(hash).map(|&(location, _)| location)
    }

    /// Of two locations for one block, the later counts.
    pub(super) fn add(&mut self, blocks: impl IntoIterator<Item = StoredBlock>) {
        let entry = |block: StoredBlock| (block.hash, (block.location, block.size));
        self.0.extend(blocks.into_iter().map(entry));
    }

    pub(super) fn remove(&mut self, hash: &Hash) {
        self.0.remove(hash);
    }
}

/// A block on this device.
#[derive(Clone, Copy)]
pub(crate) struct StoredBlock {
    pub(crate) hash: Hash,
    pub(crate) size: u32,
    pub(crate) location: Location,
}

impl StoredBlock {
    /// Its bytes as they are stored, checked.
    pub(crate) fn stored<'a>(&self, packs: &'a [Pack]) -> Result<&'a [u8], Damage> {
        let pack = &packs::find(packs, self.location.pack).ok_or(Damage)?.bytes;
        Ok(&pack[self.location.check(pack)?])
    }

    /// Appends its plain bytes to `out`.
    pub(crate) fn read(&self, packs: &[Pack], out: &mut Vec<u8>) -> Result<(), Damage> {
        block::unpack(self.stored(packs)?, self.size as usize, out)
    }
}

/// A catalog's release.
pub(crate) fn release(catalog: &Catalog) -> Result<Release, Damage> {
    Release::decode(catalog.manifest()?.clone())
}

/// Each block that `catalog` has a location for.
pub(crate) fn blocks(catalog: &Catalog) -> Result<Vec<StoredBlock>, Damage> {
    let assets = release(catalog)?.manifest.assets;
    if assets.len() != catalog.index.len() {
        return Err(Damage);
    }
    let mut found = Vec::with_capacity(assets.len());
    for (nth, asset) in assets.iter().enumerate() {
        let blocks = catalog.index.entry(nth)?.blocks;
        if blocks.size != asset.size {
            return Err(Damage);
        }
        for (nth, (block, size)) in asset.sized_blocks().enumerate() {
            let (hash, size, location) = (
                block.hash,
                size as u32,
                catalog.index.location(blocks, nth)?,
            );
            found.extend(location.map(|location| StoredBlock {
                hash,
                size,
                location,
            }));
        }
    }
    Ok(found)
}
