//! One change of a store: the writing of its next pack.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::inventory::{Inventory, StoredBlock};
use super::journal::{self, HEADER, Journal, Records};
use super::steps::StepFiles;
use super::{DAMAGED, Snapshot};
use crate::Result;
use crate::format::block::BUILTIN;
use crate::format::catalog::Origin;
use crate::format::encode::encode_catalog;
use crate::format::head::Signed;
use crate::format::manifest::{Hash, Manifest, Release};
use crate::job::Reporter;
use crate::read::packs::{self, DamageLog};

/// A store has at most this many packs. When it would get more, it keeps the largest half.
const MAX_PACKS: usize = 16;
/// A merge syncs after this many bytes, so that no one sync is long enough to look like a stall.
const SYNC_SIZE: u64 = 16 << 20;

/// A release to install, and the blocks that are there for it.
///
/// Making one writes nothing, so a plan can make one too. To write, hold the store's lock from
/// before the snapshot was loaded, open the journal, append the missing blocks, and commit.
pub(crate) struct Transaction<'a> {
    pub(crate) snapshot: &'a Snapshot,
    /// `None` for a release that was packed and never published.
    pub(crate) head: Option<Signed>,
    pub(crate) release: Release,
    /// The groups that this update and every later one must cover.
    pub(crate) groups: BTreeSet<String>,
    pub(crate) inventory: Inventory,
    /// What an earlier try left in the journal. It is in `inventory` too.
    resumed: Vec<StoredBlock>,
    /// Where the `resumed` blocks are in finished packs, if an unfinished merge copied them from there.
    originals: Vec<StoredBlock>,
    /// What an earlier try left of its chains of deltas.
    steps: StepFiles,
    /// The packs that hold removed blocks. They are merged however much of them is still in use.
    must_merge: HashSet<u32>,
}

impl<'a> Transaction<'a> {
    /// Finds the blocks on this device. If damage was noted, it checks each of them.
    pub(crate) fn new(
        snapshot: &'a Snapshot,
        head: Option<Signed>,
        release: Release,
        reporter: &Reporter,
    ) -> Result<Self> {
        let packs = &snapshot.packs;
        if snapshot.needs_repair {
            reporter.add_total(packs.iter().map(|pack| pack.bytes.len() as u64).sum());
        }
        let check = |block: &StoredBlock| {
            reporter.skip(block.location.len.into());
            reporter.is_cancelled() || block.stored(packs).is_ok()
        };
        let (mut inventory, is_readable) =
            snapshot.inventory(|b| !snapshot.needs_repair || check(b));
        reporter.check_cancelled()?;
        if !is_readable {
            // The store's index is damaged, but its records say which blocks they are.
            for pack in packs.iter().filter(|pack| pack.number != BUILTIN) {
                inventory.add(journal::scan(&pack.path, pack.number, reporter)?);
            }
        }
        let path = snapshot.folder.path.join(journal::FILE);
        let mut resumed = journal::scan(&path, snapshot.next_pack, reporter)?;
        if is_mostly_unused(&resumed, &release.manifest) {
            resumed.clear();
        }
        let originals = Vec::from_iter(resumed.iter().filter_map(|b| inventory.get(&b.hash)));
        inventory.add(resumed.iter().copied());
        Ok(Self {
            snapshot,
            head,
            steps: StepFiles::find(&snapshot.folder, &release.manifest),
            release,
            groups: snapshot.installed_groups(),
            inventory,
            resumed,
            originals,
            must_merge: HashSet::new(),
        })
    }

    pub(crate) fn release_number(&self) -> u64 {
        self.head.as_ref().map_or(0, |head| head.claims.release)
    }

    /// Whether a delta can use a block as its base: it is in a finished pack or a step file. The
    /// journal is never read back during a download.
    pub(crate) fn can_be_base(&self, hash: &Hash) -> bool {
        (self.inventory.location(hash))
            .is_some_and(|location| location.pack != self.snapshot.next_pack)
            || self.steps.contains(hash)
    }

    /// Leaves these blocks out, so that the commit frees their space. Built-in blocks stay. Returns
    /// whether the store has any of them.
    pub(crate) fn remove_blocks(&mut self, hashes: &HashSet<Hash>) -> bool {
        let is_in_journal = self
            .resumed
            .iter()
            .any(|block| hashes.contains(&block.hash));
        if is_in_journal {
            // Their download was broken off. A journal can only be emptied as a whole.
            (self.resumed.drain(..)).for_each(|block| self.inventory.remove(&block.hash));
            self.inventory.add(self.originals.drain(..));
        }
        for hash in hashes {
            if let Some(location) = self.inventory.location(hash).filter(|p| p.pack != BUILTIN) {
                self.must_merge.insert(location.pack);
                self.inventory.remove(hash);
            }
        }
        is_in_journal || !self.must_merge.is_empty()
    }

    /// The most that is written if blocks of these sizes are appended.
    pub(crate) fn disk_space(&self, sizes: impl Iterator<Item = usize>) -> u64 {
        let appended: u64 = sizes.map(|size| HEADER + size as u64).sum();
        // An index is no larger than its manifest, but for the fixed width of its entries.
        let catalog = 2 * self.release.bytes.len() + 32 * self.release.manifest.assets.len() + 4096;
        appended + size_of_records(&self.blocks_to_merge()) + catalog as u64
    }

    pub(crate) fn open_journal(&self) -> Result<Journal> {
        let snapshot = self.snapshot;
        Journal::open(&snapshot.folder, snapshot.next_pack, self.resumed.last())
    }

    /// Ends the journal and renames it. The store opens as before until then, and as `release` after.
    pub(crate) fn commit(mut self, journal: Journal, reporter: &Reporter) -> Result<()> {
        let (folder, merged) = (&self.snapshot.folder, self.blocks_to_merge());
        reporter.set_left(
            merged
                .iter()
                .map(|block| u64::from(block.location.len))
                .sum(),
        );
        let (mut records, mut is_repaired) = (Records::default(), self.snapshot.needs_repair);
        for block in merged {
            if let Ok(stored) = block.stored(&self.snapshot.packs) {
                records.push(&block.hash, block.size as usize, stored);
            } else {
                // A damaged block stays where it is, for the next update to repair.
                folder.note_damage();
                is_repaired = false;
            }
            reporter.advance(block.location.len.into());
            reporter.check_cancelled()?;
            if records.is_full() && journal.append(&mut records)? >= SYNC_SIZE {
                journal.sync()?;
            }
        }
        journal.append(&mut records)?;
        self.inventory.add(journal.take_added());
        let origin = Origin {
            release: self.release_number(),
            head: self.head.map(|head| head.bytes).unwrap_or_default(),
            installed: self.groups.into_iter().collect(),
            builtin: self.snapshot.builtin_id(),
        };
        let catalog = encode_catalog(&self.release, origin, |hash| self.inventory.location(hash));
        reporter.check_cancelled()?;
        journal.finish(&catalog)?;
        folder.sync()?;
        self.steps.delete_unneeded(folder, []);
        if is_repaired {
            // If the note stays, the next update checks everything once more.
            let _ = folder.remove(DAMAGED);
        }
        Ok(())
    }

    /// The blocks to *merge*: to copy into the new pack, so that their old packs can be deleted.
    /// Those are the packs that hold removed blocks, are over half unused, or are too many.
    fn blocks_to_merge(&self) -> Vec<StoredBlock> {
        let mut used: BTreeMap<u32, Vec<StoredBlock>> = BTreeMap::new();
        let mut seen = HashSet::new();
        let blocks = self.release.manifest.blocks();
        for block in blocks.filter_map(|block| self.inventory.get(&block.hash)) {
            let pack = block.location.pack;
            if pack != BUILTIN && pack != self.snapshot.next_pack && seen.insert(block.hash) {
                used.entry(pack).or_default().push(block);
            }
        }
        let (mut kept, mut merged): (Vec<_>, Vec<_>) = used.into_values().partition(|blocks| {
            let number = blocks[0].location.pack;
            let size = packs::find(&self.snapshot.packs, number).map_or(0, |p| p.bytes.len());
            !self.must_merge.contains(&number) && size_of_records(blocks) >= size as u64 / 2
        });
        if kept.len() >= MAX_PACKS {
            kept.sort_by_cached_key(|blocks| size_of_records(blocks));
            merged.extend(kept.drain(..kept.len() - MAX_PACKS / 2));
        }
        let mut merged = merged.concat();
        merged.sort_unstable_by_key(|block| (block.location.pack, block.location.offset));
        merged
    }
}

fn size_of_records(blocks: &[StoredBlock]) -> u64 {
    blocks
        .iter()
        .map(|b| HEADER + u64::from(b.location.len))
        .sum()
}

/// Whether most of a journal is for a release that has been replaced. It may be what filled the
/// disk, so it must not stay for the sake of the rest.
fn is_mostly_unused(journal: &[StoredBlock], manifest: &Manifest) -> bool {
    let mut unused: HashMap<_, _> = journal.iter().map(|block| (&block.hash, *block)).collect();
    for block in manifest.blocks() {
        unused.remove(&block.hash);
    }
    size_of_records(&Vec::from_iter(unused.into_values())) > size_of_records(journal) / 2
}
