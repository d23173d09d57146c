//! Turning the journal into the store's newest pack, with what is left of packs not worth keeping.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::target::Target;
use crate::Result;
use crate::format::block::BUILTIN;
use crate::format::catalog::Origin;
use crate::format::seal::seal;
use crate::job::Reporter;
use crate::read::packs::{self, DamageLog};
use crate::site::route::Route;
use crate::store::inventory::{Inventory, StoredBlock};
use crate::store::journal::{HEADER, Journal, Records};
use crate::store::state::State;
use crate::store::{self, Store};

/// A store has at most this many packs. When it would get more, it keeps the largest half.
const MAX_PACKS: usize = 16;
/// A merge syncs after this many bytes, so that no one sync is long enough to look like a stall.
const SYNC_SIZE: u64 = 16 << 20;

/// The blocks that move into the new pack, so that their old packs can go.
pub(super) struct Merge(Vec<StoredBlock>);

impl Merge {
    /// Empties each pack that is over half dead or is among `doomed`.
    pub(super) fn new(
        state: &State,
        target: &Target,
        inventory: &Inventory,
        doomed: &HashSet<u32>,
    ) -> Self {
        let mut live: BTreeMap<u32, Vec<StoredBlock>> = BTreeMap::new();
        let mut seen = HashSet::new();
        for item in target
            .release
            .manifest
            .blocks()
            .filter_map(|block| inventory.get(&block.hash))
        {
            if ![BUILTIN, state.next].contains(&item.place.pack) && seen.insert(item.hash) {
                live.entry(item.place.pack).or_default().push(item);
            }
        }
        let (mut kept, mut moved): (Vec<_>, Vec<_>) =
            live.into_iter().partition(|(number, items)| {
                let pack = packs::find(&state.packs, *number);
                !doomed.contains(number)
                    && pack.is_some_and(|p| size(items) >= p.bytes.len() as u64 / 2)
            });
        if kept.len() >= MAX_PACKS {
            kept.sort_by_cached_key(|(_, items)| size(items));
            moved.extend(kept.drain(..kept.len() - MAX_PACKS / 2));
        }
        let mut moved: Vec<_> = moved.into_iter().flat_map(|(_, items)| items).collect();
        moved.sort_unstable_by_key(|item| (item.place.pack, item.place.offset));
        Self(moved)
    }

    /// The most that a download of `route` with this merge writes.
    pub(super) fn disk_space(&self, target: &Target, route: &Route) -> u64 {
        let needs = route.parts.iter().flat_map(|part| &part.needs);
        let blocks: u64 = needs.map(|(_, need)| (HEADER + need.size) as u64).sum();
        let release = &target.release;
        // An index is no larger than its manifest, but for the fixed width of its entries.
        let catalog = 2 * release.bytes.len() + 32 * release.manifest.assets.len() + 4096;
        blocks + size(&self.0) + catalog as u64
    }
}

fn size(items: &[StoredBlock]) -> u64 {
    items
        .iter()
        .map(|item| HEADER as u64 + u64::from(item.place.len))
        .sum()
}

pub(super) struct Commit<'a> {
    pub(super) store: &'a Store,
    pub(super) state: &'a State,
    pub(super) target: &'a Target,
    pub(super) installed: BTreeSet<String>,
    pub(super) merge: Merge,
}

impl Commit<'_> {
    /// Until the rename at its end, the store opens as before; from then on, as the target.
    pub(super) fn run(
        self,
        journal: Journal,
        mut inventory: Inventory,
        reporter: &Reporter,
    ) -> Result<()> {
        let mut records = Records::default();
        let lens = self.merge.0.iter().map(|item| u64::from(item.place.len));
        reporter.set_left(lens.sum());
        for item in &self.merge.0 {
            // A damaged block stays where it is, for the next update to repair.
            match item.stored(&self.state.packs) {
                Ok(stored) => records.push(&item.hash, item.size as usize, stored),
                Err(_) => self.store.folder.note_damage(),
            }
            reporter.advance(item.place.len.into());
            reporter.check_cancelled()?;
            if records.is_full() && journal.append(&mut records)? >= SYNC_SIZE {
                journal.sync()?;
            }
        }
        journal.append(&mut records)?;
        inventory.add(journal.take_added());
        let origin = Origin {
            release: self.target.number(),
            head: self
                .target
                .head
                .as_ref()
                .map(|head| head.bytes.clone())
                .unwrap_or_default(),
            installed: self.installed.into_iter().collect(),
            builtin: self.state.builtin.as_ref().map(|builtin| builtin.id),
        };
        let catalog = seal(&self.target.release, origin, |hash| inventory.place(hash));
        reporter.check_cancelled()?;
        journal.finish(&catalog, &store::pack_name(self.state.next))?;
        self.store.folder.sync()
    }
}
