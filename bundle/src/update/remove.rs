//! Taking a downloaded group out of a store.

use std::collections::HashSet;

use super::commit::{Commit, Merge};
use super::survey::Survey;
use super::target::Target;
use crate::format::block::BUILTIN;
use crate::format::manifest::{Hash, Manifest};
use crate::job::Reporter;
use crate::store::Store;
use crate::store::inventory::StoredBlock;
use crate::store::journal::{self, Found, Journal};
use crate::store::state::State;
use crate::{Error, Result};

/// Commits the installed release, `target`, without the blocks that only `group` has.
pub(super) fn group(
    store: &Store,
    state: State,
    target: &Target,
    group: &str,
    reporter: &Reporter,
) -> Result<()> {
    let mut builtin = state
        .builtin
        .iter()
        .flat_map(|file| &file.summary.origin.installed);
    if builtin.any(|builtin| builtin == group) {
        return Err(Error::invalid(group, "a built-in group cannot be removed"));
    }
    let unwanted = only_in(&target.release.manifest, group);
    let survey = Survey::new(store, &state, target, 0, reporter)?;
    let is_unwanted = |item: &StoredBlock| unwanted.contains(&item.hash);
    let (mut inventory, resumed) = if survey.resumed.items.iter().any(is_unwanted) {
        // The group's own download was broken off, and that space is wanted back too.
        store.folder.remove(journal::FILE)?;
        (state.inventory(|_| true).0, Found::default())
    } else {
        (survey.inventory, survey.resumed)
    };
    let places = unwanted.iter().filter_map(|hash| inventory.place(hash));
    let mut doomed: HashSet<_> = places.map(|place| place.pack).collect();
    doomed.remove(&BUILTIN);
    inventory.retain(|hash, place| place.pack == BUILTIN || !unwanted.contains(hash));
    let mut installed = state.installed_groups();
    if !installed.remove(group) && doomed.is_empty() {
        return Ok(());
    }
    let journal = Journal::resume(&store.folder, state.next, &resumed)?;
    let merge = Merge::new(&state, target, &inventory, &doomed);
    let commit = Commit {
        store,
        state: &state,
        target,
        installed,
        merge,
    };
    commit.run(journal, inventory, reporter)
}

fn only_in(manifest: &Manifest, group: &str) -> HashSet<Hash> {
    let hashes = |inside: bool| -> HashSet<_> {
        let assets = manifest.assets.iter();
        let assets = assets.filter(|asset| (asset.group == group) == inside);
        let blocks = assets.flat_map(|asset| &asset.blocks);
        blocks.map(|block| block.hash).collect()
    };
    &hashes(true) - &hashes(false)
}
