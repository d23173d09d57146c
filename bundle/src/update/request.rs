//! What the game asked for, and so which of a release's groups and assets the player is to have.

use std::collections::{BTreeSet, HashSet};
use std::{fmt, iter};

use bytes::Bytes;

use crate::Result;
use crate::format::block::BUILTIN;
use crate::format::catalog::Catalog;
use crate::format::head::Signed;
use crate::format::manifest::{Asset, Hash, Release};
use crate::name::Preference;
use crate::site::route::Route;
use crate::store::{Snapshot, Transaction, scratch};

/// What one plan is for. It is not an HTTP request: [`Route`] works those out.
pub(super) struct Request {
    /// The site's head, or `None` to stay on the installed release.
    pub(super) head: Option<Signed>,
    /// `None` for every group of the release.
    pub(super) groups: Option<Vec<String>>,
    pub(super) preference: Preference,
    /// The manifest that the plan got, so that the download does not fetch it again.
    pub(super) manifest: Option<Bytes>,
}

impl Request {
    fn asks_for(&self, group: &String) -> bool {
        match &self.groups {
            Some(groups) => groups.contains(group),
            None => true,
        }
    }

    /// The groups that it names, and that are not among `known`.
    pub(super) fn groups_not_among(&self, known: &[String]) -> Vec<String> {
        let named = self.groups.iter().flatten();
        named
            .filter(|group| !known.contains(group))
            .cloned()
            .collect()
    }

    /// Whether there is nothing to do: the player's release is saved and undamaged, and has in full
    /// the groups that are installed or asked for.
    pub(super) fn is_met(&self, snapshot: &Snapshot) -> bool {
        if snapshot.is_lost() {
            return false;
        }
        // With nothing installed, there is nothing to save or repair either.
        if !snapshot.has_release() {
            return true;
        }
        if !snapshot.is_saved || snapshot.needs_repair {
            return false;
        }
        let summary = snapshot.summary();
        let installed = snapshot.installed_groups();
        summary.groups.iter().all(|group| {
            if installed.contains(group) {
                summary.has_group(group, &self.preference)
            } else {
                !self.asks_for(group)
            }
        })
    }

    /// The groups that are installed after `transaction`: those from before, those that took over
    /// their assets, and those asked for that the release has.
    pub(super) fn groups_after(&self, transaction: &Transaction) -> BTreeSet<String> {
        let manifest = &transaction.release.manifest;
        let new_groups = manifest.groups();
        let mut installed = transaction.groups.clone();
        for asset in &manifest.assets {
            if installed.contains(&asset.group) {
                continue;
            }
            if was_downloaded(asset, transaction) || was_regrouped(asset, transaction, &new_groups)
            {
                installed.insert(asset.group.clone());
            }
        }
        let asked_for = new_groups.into_iter().filter(|group| self.asks_for(group));
        installed.extend(asked_for);
        installed
    }

    /// The cheapest way to fetch what `transaction` lacks of its groups.
    pub(super) fn route<'a>(&self, transaction: &'a Transaction) -> Result<Route<'a>> {
        let release = &transaction.release;
        let mut groups = transaction.groups.clone();
        groups.extend(self.complete_by_chance(transaction));
        let assets = self
            .chosen(release)
            .filter(|asset| groups.contains(&asset.group));

        let scratch = scratch::find(&transaction.snapshot.folder, &release.manifest);
        let is_here = |hash: &Hash| transaction.find(hash).is_some();
        let can_be_base =
            |hash: &Hash| transaction.inventory.contains_key(hash) || scratch.contains_key(hash);
        Route::to(&release.manifest, assets, is_here, can_be_base)
    }

    /// The groups that were never asked for but are complete, because their bytes came under other
    /// names. The player may be using them, so an update keeps them complete. A group of empty
    /// files does not count.
    fn complete_by_chance(&self, transaction: &Transaction) -> BTreeSet<String> {
        let active = &transaction.snapshot.active.catalog;
        let mut complete: HashSet<&String> = active.summary.groups.iter().collect();
        complete.retain(|group| !transaction.groups.contains(*group));
        complete.retain(|group| active.summary.has_group(group, &self.preference));
        // There is seldom one, and reading the manifest takes time.
        if complete.is_empty() {
            return BTreeSet::new();
        }
        let Ok(release) = Release::of(active) else {
            return BTreeSet::new();
        };
        self.chosen(&release)
            .filter(|asset| asset.size > 0 && complete.contains(&asset.group))
            .map(|asset| asset.group.clone())
            .collect()
    }

    /// The entry that the game reads for each name.
    fn chosen<'a>(&self, release: &'a Release) -> impl Iterator<Item = &'a Asset> {
        let names = release.manifest.names();
        names.filter_map(|entries| self.preference.choose(entries, |asset| &asset.variant))
    }
}

/// Leaves out the manifest, which may be megabytes.
impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Request({:?}, {:?})", self.groups, self.preference)
    }
}

/// Whether a store whose catalog is damaged has a block of `asset` in its packs. That is how a
/// repair finds the groups that were installed. It is false for any other store.
fn was_downloaded(asset: &Asset, transaction: &Transaction) -> bool {
    if !transaction.snapshot.contents.is_damaged() {
        return false;
    }
    asset
        .blocks
        .iter()
        .filter_map(|block| transaction.find(&block.hash))
        .any(|block| block.location.pack != BUILTIN)
}

/// Whether `asset` was in an installed group that has been renamed, split or merged: its group is
/// new, or its old group is not among the `new_groups`.
fn was_regrouped(asset: &Asset, transaction: &Transaction, new_groups: &[String]) -> bool {
    let snapshot = &transaction.snapshot;
    // With a new app, the stored release is not the active one.
    let mut old_catalogs = iter::once(&snapshot.active.catalog).chain(snapshot.contents.stored());
    old_catalogs.any(|old| {
        let Some(old_group) = group_of(old, &asset.name) else {
            return false;
        };
        let was_installed = transaction.groups.contains(old_group);
        let is_group_new = old.summary.groups.binary_search(&asset.group).is_err();
        let is_old_group_gone = new_groups.binary_search(old_group).is_err();
        was_installed && (is_group_new || is_old_group_gone)
    })
}

/// The group of the asset `name` in `catalog`, or `None` if that lacks it or is damaged.
fn group_of<'a>(catalog: &'a Catalog, name: &str) -> Option<&'a String> {
    let position = catalog.index.seek(name.as_bytes()).ok()?;
    if position == catalog.index.len() {
        return None;
    }
    let entry = catalog.index.entry(position).ok()?;
    if entry.name != name.as_bytes() {
        return None;
    }
    catalog.summary.groups.get(usize::from(entry.group))
}
