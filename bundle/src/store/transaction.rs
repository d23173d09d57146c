//! One change of a store: the writing of its next pack.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::inventory::{Inventory, StoredBlock};
use super::journal::{self, HEADER, Journal};
use super::{DAMAGED, Snapshot, scratch};
use crate::Result;
use crate::format::block::BUILTIN;
use crate::format::catalog::Origin;
use crate::format::encode::encode_catalog;
use crate::format::manifest::{Asset, Hash, Release};
use crate::job::Reporter;
use crate::read::packs::{self, DamageLog};

/// A store has at most this many packs. When it would get more, it keeps the largest half.
const MAX_PACKS: usize = 16;

/// A release to install, and the blocks that are there for it.
///
/// Making one writes nothing, so a plan can make one too. To write, hold the store's lock from
/// before the snapshot was loaded, open the journal, append the missing blocks, and commit.
pub(crate) struct Transaction {
    pub(crate) snapshot: Arc<Snapshot>,
    pub(crate) release: Release,
    /// The release's number and head.
    pub(crate) origin: Origin,
    /// The groups that this update and every later one must cover.
    pub(crate) groups: BTreeSet<String>,
    /// The blocks in finished packs.
    pub(crate) inventory: Inventory,
    /// The blocks that an earlier try left in the journal. No delta starts from them, since the
    /// journal is never read back during a download.
    pub(crate) resumed: Inventory,
    /// The packs that hold removed blocks. They are merged however much of them is still in use.
    must_merge: HashSet<u32>,
}

impl Transaction {
    /// Finds the blocks on this device. If damage was noted, it checks each of them.
    pub(crate) fn new(
        snapshot: Arc<Snapshot>,
        origin: Origin,
        release: Release,
        reporter: &Reporter,
    ) -> Result<Self> {
        let (packs, needs_repair) = (&snapshot.active.packs, snapshot.needs_repair);
        if needs_repair {
            reporter.add_total(packs.iter().map(|pack| pack.bytes.len() as u64).sum());
        }
        let check = |block: &StoredBlock| {
            reporter.skip(block.location.len.into());
            reporter.is_cancelled() || block.stored(packs).is_ok()
        };
        let (mut inventory, is_readable) = snapshot.inventory(|it| !needs_repair || check(it));
        reporter.check_cancelled()?;
        if !is_readable {
            // The store's catalog is damaged, but its records say which blocks they are.
            for pack in packs.iter().filter(|pack| pack.number != BUILTIN) {
                inventory.extend(journal::scan(&pack.path, pack.number, reporter)?);
            }
        }
        let path = snapshot.folder.path.join(journal::FILE);
        let mut resumed = journal::scan(&path, snapshot.next_pack, reporter)?;
        // A journal that is mostly for a replaced release may be what filled the disk, so it must
        // not stay for the sake of the rest.
        let mut unused = resumed.clone();
        for block in release.manifest.blocks() {
            unused.remove(&block.hash);
        }
        if size_of_records(&unused) > size_of_records(&resumed) / 2 {
            resumed.clear();
        }
        Ok(Self {
            groups: snapshot.installed_groups(),
            snapshot,
            release,
            origin,
            inventory,
            resumed,
            must_merge: HashSet::new(),
        })
    }

    /// Where a block is, in the journal or else in a finished pack.
    pub(crate) fn find(&self, hash: &Hash) -> Option<&StoredBlock> {
        self.resumed.get(hash).or(self.inventory.get(hash))
    }

    /// Leaves out the blocks that only unwanted assets have, so that the commit frees their space.
    /// Built-in blocks stay. Returns whether the store has any of them.
    pub(crate) fn remove_assets(&mut self, is_unwanted: impl Fn(&Asset) -> bool) -> bool {
        let hashes_of = |unwanted| {
            let assets = self.release.manifest.assets.iter();
            let assets = assets.filter(|it| is_unwanted(it) == unwanted);
            HashSet::from_iter(assets.flat_map(|it| &it.blocks).map(|block| block.hash))
        };
        let hashes: HashSet<_> = &hashes_of(true) - &hashes_of(false);
        let is_in_journal = self.resumed.keys().any(|hash| hashes.contains(hash));
        if is_in_journal {
            // Their download was broken off. A journal can only be emptied as a whole.
            self.resumed.clear();
        }
        let removed = (self.inventory)
            .extract_if(|hash, block| hashes.contains(hash) && block.location.pack != BUILTIN);
        self.must_merge = removed.map(|(_, block)| block.location.pack).collect();
        is_in_journal || !self.must_merge.is_empty()
    }

    /// The most that is written if blocks of these sizes are appended.
    pub(crate) fn disk_space(&self, sizes: impl Iterator<Item = usize>) -> u64 {
        let appended: u64 = sizes.map(|size| HEADER + size as u64).sum();
        // An index is no larger than its manifest, but for the fixed width of its entries.
        let index = self.release.bytes.len() + 32 * self.release.manifest.assets.len();
        // The catalog and the receipt each have the head.
        let rest = self.release.bytes.len() + 2 * self.origin.head.len() + 4096;
        appended + size_of_records(&self.blocks_to_merge()) + (index + rest) as u64
    }

    /// Ends the journal and renames it. The store opens as before until then, and as `release` after.
    pub(crate) fn commit(mut self, mut journal: Journal, reporter: &Reporter) -> Result<()> {
        let (folder, mut is_repaired) = (&self.snapshot.folder, self.snapshot.needs_repair);
        scratch::keep_only(&self, HashSet::new());
        let mut merged = Vec::from_iter(self.blocks_to_merge());
        merged.sort_unstable_by_key(|(_, block)| (block.location.pack, block.location.offset));
        let lengths = merged.iter().map(|(_, it)| u64::from(it.location.len));
        reporter.set_left(lengths.sum());
        for (hash, block) in merged {
            let Ok(stored) = block.stored(&self.snapshot.active.packs) else {
                // A damaged block stays where it is, for the next update to repair.
                folder.note_damage();
                is_repaired = false;
                continue;
            };
            journal.append(&hash, block.size, stored)?;
            reporter.advance(stored.len() as u64);
            reporter.check_cancelled()?;
        }
        self.inventory.extend(&journal.blocks);
        self.origin.installed = self.groups.into_iter().collect();
        self.origin.builtin = self.snapshot.builtin_id();
        let locate = |hash: &_| Some(self.inventory.get(hash)?.location);
        let catalog = encode_catalog(&self.release, self.origin, locate);
        reporter.check_cancelled()?;
        journal.finish(catalog)?;
        folder.sync()?;
        if is_repaired {
            // If the note stays, the next update checks everything once more.
            let _ = folder.remove(DAMAGED);
        }
        Ok(())
    }

    /// The blocks to *merge*: to copy into the new pack, so that their old packs can be deleted.
    /// Those are the packs that hold removed blocks, are over half unused, or are too many.
    fn blocks_to_merge(&self) -> Inventory {
        let mut used: BTreeMap<u32, Inventory> = BTreeMap::new();
        for hash in self.release.manifest.blocks().map(|block| block.hash) {
            if let Some(&block) = self.find(&hash)
                && ![BUILTIN, self.snapshot.next_pack].contains(&block.location.pack)
            {
                (used.entry(block.location.pack).or_default()).insert(hash, block);
            }
        }
        let packs = &self.snapshot.active.packs;
        let is_worth_keeping = |number: &u32, blocks: &mut Inventory| {
            let size = packs::find(packs, *number).map_or(0, |pack| pack.bytes.len());
            !self.must_merge.contains(number) && size_of_records(blocks) >= size as u64 / 2
        };
        let mut kept = Vec::from_iter(used.extract_if(.., is_worth_keeping));
        if kept.len() >= MAX_PACKS {
            kept.sort_by_cached_key(|(_, blocks)| size_of_records(blocks));
            used.extend(kept.drain(..kept.len() - MAX_PACKS / 2));
        }
        used.into_values().flatten().collect()
    }
}

fn size_of_records(blocks: &Inventory) -> u64 {
    let size = |block: &StoredBlock| HEADER + u64::from(block.location.len);
    blocks.values().map(size).sum()
}
