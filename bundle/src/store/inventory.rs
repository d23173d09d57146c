//! Every block that this device has, by hash, whatever name or release it came under.

use std::collections::HashMap;

use crate::format::Damage;
use crate::format::block::{self, Place};
use crate::format::catalog::Catalog;
use crate::format::manifest::{Hash, Release};
use crate::read::packs::{self, Pack};

#[derive(Clone, Default)]
pub(crate) struct Inventory(HashMap<Hash, (Place, u32)>);

/// A catalog's release.
pub(crate) fn release(catalog: &Catalog) -> Result<Release, Damage> {
    Release::decode(catalog.manifest()?.clone())
}

/// Each block that `catalog` has a place for, with its size.
pub(crate) fn blocks(catalog: &Catalog) -> Result<Vec<StoredBlock>, Damage> {
    let assets = release(catalog)?.manifest.assets;
    if assets.len() != catalog.index.len() {
        return Err(Damage);
    }
    let mut items = Vec::with_capacity(assets.len());
    for (nth, asset) in assets.iter().enumerate() {
        let blocks = catalog.index.entry(nth)?.blocks;
        if blocks.size != asset.size {
            return Err(Damage);
        }
        for (nth, (block, size)) in asset.sized_blocks().enumerate() {
            let place = catalog.index.place(blocks, nth)?;
            items.extend(place.map(|place| StoredBlock {
                hash: block.hash,
                size: size as u32,
                place,
            }));
        }
    }
    Ok(items)
}

/// A block on this device.
#[derive(Clone, Copy)]
pub(crate) struct StoredBlock {
    pub(crate) hash: Hash,
    pub(crate) size: u32,
    pub(crate) place: Place,
}

impl StoredBlock {
    /// Its stored bytes, checked.
    pub(crate) fn stored<'a>(&self, packs: &'a [Pack]) -> Result<&'a [u8], Damage> {
        let pack = &packs::find(packs, self.place.pack).ok_or(Damage)?.bytes;
        Ok(&pack[self.place.check(pack)?])
    }

    /// Appends its bytes to `out`.
    pub(crate) fn read(&self, packs: &[Pack], out: &mut Vec<u8>) -> Result<(), Damage> {
        block::unpack(self.stored(packs)?, self.size as usize, out)
    }
}

impl Inventory {
    pub(crate) fn get(&self, hash: &Hash) -> Option<StoredBlock> {
        self.0.get(hash).map(|&(place, size)| StoredBlock {
            hash: *hash,
            size,
            place,
        })
    }

    pub(crate) fn place(&self, hash: &Hash) -> Option<Place> {
        self.0.get(hash).map(|&(place, _)| place)
    }

    /// Of two places for one block, the later counts.
    pub(crate) fn add(&mut self, items: impl IntoIterator<Item = StoredBlock>) {
        self.0.extend(
            items
                .into_iter()
                .map(|item| (item.hash, (item.place, item.size))),
        );
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&Hash, &Place) -> bool) {
        self.0.retain(|hash, (place, _)| keep(hash, place));
    }
}
