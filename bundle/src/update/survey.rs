//! Finding all that a download can build on.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use super::target::Target;
use crate::Result;
use crate::format::block::BUILTIN;
use crate::format::manifest::{Asset, Block};
use crate::job::Reporter;
use crate::site::route::Route;
use crate::store::Store;
use crate::store::inventory::{Inventory, StoredBlock};
use crate::store::journal::{self, Found};
use crate::store::state::State;

pub(super) struct Survey {
    pub(super) inventory: Inventory,
    /// What an earlier try left in the journal. It is in `inventory` too.
    pub(super) resumed: Found,
    /// Whether every block was checked, because damage had been noted.
    pub(super) thorough: bool,
    /// The groups that the store has blocks of, if its own list of them is lost.
    pub(super) recovered: BTreeSet<String>,
    journal: u32,
}

impl Survey {
    /// After a crash or damage it may read gigabytes, so it counts them as progress, ahead of the
    /// job's `further` work: a watchdog must not take it for a stall.
    pub(super) fn new(
        store: &Store,
        state: &State,
        target: &Target,
        further: u64,
        reporter: &Reporter,
    ) -> Result<Self> {
        let (thorough, journal) = (store.needs_repair(), store.folder.path.join(journal::FILE));
        let further = further + fs::metadata(&journal).map_or(0, |journal| journal.len());
        let packs: u64 = state.packs.iter().map(|pack| pack.bytes.len() as u64).sum();
        reporter.set_left(further + if thorough { packs } else { 0 });
        let check = |item: &StoredBlock| {
            reporter.skip(item.place.len.into());
            reporter.is_cancelled() || item.stored(&state.packs).is_ok()
        };
        let (mut inventory, readable) = state.inventory(|item| !thorough || check(item));
        reporter.check_cancelled()?;
        if !readable {
            // The store's index is lost, but its records tell what they are.
            reporter.set_left(further + packs);
            for pack in state.packs.iter().filter(|pack| pack.number != BUILTIN) {
                inventory.add(journal::scan(&pack.path, pack.number, reporter)?.items);
            }
        }
        let mut recovered = BTreeSet::new();
        if let Some(Err(_)) = state.stored {
            let is_stored = |block: &Block| {
                inventory
                    .place(&block.hash)
                    .is_some_and(|place| place.pack != BUILTIN)
            };
            let assets = target.release.manifest.assets.iter();
            let stored = assets.filter(|asset| asset.blocks.iter().any(is_stored));
            recovered.extend(stored.map(|asset| asset.group.clone()));
        }
        let mut resumed = journal::scan(&journal, state.next, reporter)?;
        if is_abandoned(&resumed, target) {
            resumed = Found::default();
        }
        inventory.add(resumed.items.iter().copied());
        Ok(Self {
            inventory,
            resumed,
            thorough,
            recovered,
            journal: state.next,
        })
    }

    pub(super) fn route<'a>(
        &self,
        target: &'a Target,
        wanted: Vec<&'a Asset>,
    ) -> Result<Route<'a>> {
        let place = |hash: &_| self.inventory.place(hash);
        let mapped = |hash: &_| place(hash).is_some_and(|place| place.pack != self.journal);
        Route::to(
            &target.release.manifest,
            wanted,
            |hash| place(hash).is_some(),
            mapped,
        )
    }
}

/// Whether most of a journal is for a release that has been replaced. It may be what filled the
/// disk, so it must not stay for the sake of the rest.
fn is_abandoned(journal: &Found, target: &Target) -> bool {
    let mut dead: HashMap<_, _> = journal
        .items
        .iter()
        .map(|item| (&item.hash, u64::from(item.place.len)))
        .collect();
    let all: u64 = dead.values().sum();
    for block in target.release.manifest.blocks() {
        dead.remove(&block.hash);
    }
    dead.values().sum::<u64>() > all / 2
}
