//! Every block that this device has, by hash, whatever name or release it came under.

use hashbrown::HashMap;

use crate::format::Damage;
use crate::format::block::{self, Location};
use crate::format::catalog::Catalog;
use crate::format::manifest::{Hash, Release};
use crate::read::packs::{self, Pack};

/// Blocks on this device, by their hashes.
pub(crate) type Inventory = HashMap<Hash, StoredBlock>;

/// A block on this device.
#[derive(Clone, Copy)]
pub(crate) struct StoredBlock {
    pub(crate) size: usize,
    pub(crate) location: Location,
}

impl StoredBlock {
    /// Its bytes as they are stored, checked.
    pub(crate) fn stored<'a>(&self, packs: &'a [Pack]) -> Result<&'a [u8], Damage> {
        let pack = packs::find(packs, self.location.pack).ok_or(Damage)?;
        let range = self.location.check(&pack.bytes)?;
        Ok(&pack.bytes[range])
    }

    /// Appends its plain bytes to `out`.
    pub(crate) fn read(&self, packs: &[Pack], out: &mut Vec<u8>) -> Result<(), Damage> {
        let stored = self.stored(packs)?;
        block::unpack(stored, self.size, out)
    }
}

/// Each block that `catalog` has a location for.
pub(crate) fn blocks(catalog: &Catalog) -> Result<Inventory, Damage> {
    let assets = Release::of(catalog)?.manifest.assets;
    if assets.len() != catalog.index.len() {
        return Err(Damage);
    }
    let mut found = Inventory::with_capacity(assets.len());
    for (position, asset) in assets.iter().enumerate() {
        let blocks = catalog.index.entry(position)?.blocks;
        if blocks.size != asset.size {
            return Err(Damage);
        }
        for (nth, (block, size)) in asset.sized_blocks().enumerate() {
            if let Some(location) = catalog.index.location(blocks, nth)? {
                found.insert(block.hash, StoredBlock { size, location });
            }
        }
    }
    Ok(found)
}
