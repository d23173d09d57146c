//! Which of a release's groups and assets the player is to have.

use std::collections::{BTreeSet, HashSet};

use crate::format::block::BUILTIN;
use crate::format::catalog::Catalog;
use crate::format::manifest::{Asset, Release};
use crate::name::Preference;
use crate::store::{Snapshot, Transaction, inventory};

/// Whether the active release is saved and undamaged, and has in full the groups that are installed
/// or `asked` for. `None` asks for all.
pub(super) fn is_complete(
    snapshot: &Snapshot,
    asked: Option<&[String]>,
    preference: &Preference,
) -> bool {
    let (summary, installed) = (snapshot.summary(), snapshot.installed_groups());
    let is_ready = |group: &String| match installed.contains(group) {
        true => summary.has_group(group, preference),
        false => asked.is_some_and(|asked| !asked.contains(group)),
    };
    // With nothing installed, there is nothing to save or repair either.
    let is_sound = summary.groups.is_empty() || snapshot.is_saved && !snapshot.needs_repair;
    is_sound && !snapshot.is_lost() && summary.groups.iter().all(is_ready)
}

/// The groups that are installed after `transaction`: those from before, those that took over their
/// assets, and those `asked` for that the release has. `None` asks for all.
pub(super) fn to_install(transaction: &Transaction, asked: Option<&[String]>) -> BTreeSet<String> {
    let (snapshot, manifest) = (&transaction.snapshot, &transaction.release.manifest);
    let (mut groups, before) = (manifest.groups(), &transaction.groups);
    // After a rename, a split or a merge: the asset's group is new, or its old group is gone.
    let has_moved = |asset: &Asset, old: &Catalog| {
        let is_new = old.summary.groups.binary_search(&asset.group).is_err();
        let was = group_of(old, &asset.name).filter(|was| before.contains(*was));
        was.is_some_and(|was| is_new || groups.binary_search(was).is_err())
    };
    // If the store's list of groups is unreadable, its blocks tell which it had.
    let was_downloaded = |asset: &Asset| {
        let mut here = (asset.blocks.iter()).filter_map(|block| transaction.find(&block.hash));
        snapshot.is_damaged() && here.any(|block| block.location.pack != BUILTIN)
    };
    let mut installed = before.clone();
    for asset in &manifest.assets {
        // With a new app, the stored release is not the active one.
        let mut earlier = snapshot
            .stored()
            .into_iter()
            .chain([&snapshot.active.catalog]);
        if !installed.contains(&asset.group)
            && (was_downloaded(asset) || earlier.any(|old| has_moved(asset, old)))
        {
            installed.insert(asset.group.clone());
        }
    }
    groups.retain(|group| asked.is_none_or(|asked| asked.contains(group)));
    installed.extend(groups);
    installed
}

/// The entries that a game with these variants reads, in every group that it is to have.
///
/// Those include the groups that were never asked for but are whole, because their bytes came under
/// other names: the player may be using them. A group of empty files does not count.
pub(super) fn wanted_assets<'a>(
    transaction: &'a Transaction,
    preference: &Preference,
) -> impl Iterator<Item = &'a Asset> {
    let (old, mut groups) = (
        &transaction.snapshot.active.catalog,
        transaction.groups.clone(),
    );
    let mut unasked: HashSet<_> = old.summary.groups.iter().collect();
    unasked.retain(|group| !groups.contains(*group) && old.summary.has_group(group, preference));
    if let Some(Ok(release)) = (!unasked.is_empty()).then(|| inventory::release(old)) {
        let whole = chosen(&release, preference).filter(|asset| unasked.contains(&asset.group));
        groups.extend(whole.filter(|it| it.size > 0).map(|it| it.group.clone()));
    }
    chosen(&transaction.release, preference).filter(move |asset| groups.contains(&asset.group))
}

/// The entry that a game with these variants reads for each name.
fn chosen<'a>(release: &'a Release, preference: &Preference) -> impl Iterator<Item = &'a Asset> {
    let names = release.manifest.names();
    names.filter_map(|entries| preference.choose(entries, |asset| &asset.variant))
}

fn group_of<'a>(catalog: &'a Catalog, name: &str) -> Option<&'a String> {
    let (index, name) = (&catalog.index, name.as_bytes());
    let nth = index.seek(name).ok().filter(|&nth| nth < index.len())?;
    let entry = index.entry(nth).ok().filter(|entry| entry.name == name)?;
    catalog.summary.groups.get(usize::from(entry.group))
}
