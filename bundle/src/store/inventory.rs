//! Every block that this device has, by hash, whatever name or release it came under.

use std::collections::HashMap;

use crate::format::Damage;
use crate::format::block::{self, Place};
use crate::format::catalog::Catalog;
use crate::format::manifest::{Hash, Release};
use crate::read::packs::{self, Pack};

#[derive(Default)]
pub(crate) struct Inventory(HashMap<Hash, (Place, u32)>);

impl Inventory {
    pub(crate) fn get(&self, hash: &Hash) -> Option<StoredBlock> {
        let (hash, &(place, size)) = (*hash, self.0.get(hash)?);
        Some(StoredBlock { hash, size, place })
    }

    pub(crate) fn place(&self, hash: &Hash) -> Option<Place> {
        self.0.get(hash).map(|&(place, _)| place)
    }

    /// Of two places for one block, the later counts.
    pub(super) fn add(&mut self, blocks: impl IntoIterator<Item = StoredBlock>) {
        let entry = |block: StoredBlock| (block.hash, (block.place, block.size));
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
    pub(crate) place: Place,
}

impl StoredBlock {
    /// Its bytes as they are stored, checked.
    pub(crate) fn stored<'a>(&self, packs: &'a [Pack]) -> Result<&'a [u8], Damage> {
        let pack = &packs::find(packs, self.place.pack).ok_or(Damage)?.bytes;
        Ok(&pack[self.place.check(pack)?])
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

/// Each block that `catalog` has a place for.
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
            let (hash, size, place) = (block.hash, size as u32, catalog.index.place(blocks, nth)?);
            found.extend(place.map(|place| StoredBlock { hash, size, place }));
        }
    }
    Ok(found)
}
