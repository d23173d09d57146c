//! What the game asked for, and so which of a release's groups and assets the player is to have.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use bytes::Bytes;

use crate::Result;
use crate::format::block::BUILTIN;
use crate::format::catalog::Catalog;
use crate::format::head::Signed;
use crate::format::manifest::{Asset, Release};
use crate::name::Preference;
use crate::site::route::Route;
use crate::store::{Snapshot, Transaction, scratch};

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
        self.groups.as_ref().is_none_or(|it| it.contains(group))
    }

    /// Whether there is nothing to do: the player's release is saved and undamaged, and has in full
    /// the groups that are installed or asked for.
    pub(super) fn is_met(&self, snapshot: &Snapshot) -> bool {
        let (summary, installed) = (snapshot.summary(), snapshot.installed_groups());
        let is_ready = |group: &String| match installed.contains(group) {
            true => summary.has_group(group, &self.preference),
            false => !self.asks_for(group),
        };
        // With nothing installed, there is nothing to save or repair either.
        let is_sound = summary.groups.is_empty() || snapshot.is_saved && !snapshot.needs_repair;
        is_sound && !snapshot.is_lost() && summary.groups.iter().all(is_ready)
    }

    /// The groups that are installed after `transaction`: those from before, those that took over
    /// their assets, and those asked for that the release has.
    pub(super) fn groups_after(&self, transaction: &Transaction) -> BTreeSet<String> {
        let (snapshot, manifest) = (&transaction.snapshot, &transaction.release.manifest);
        let (groups, before) = (manifest.groups(), &transaction.groups);
        // After a rename, a split or a merge: the asset's group is new, or its old group is gone.
        let has_moved = |asset: &Asset, old: &Catalog| {
            let is_new = old.summary.groups.binary_search(&asset.group).is_err();
            let was = group_of(old, &asset.name).filter(|was| before.contains(*was));
            was.is_some_and(|was| is_new || groups.binary_search(was).is_err())
        };
        // If the store's catalog is unreadable, its blocks tell which groups it had.
        let was_downloaded = |asset: &Asset| {
            let mut here = (asset.blocks.iter()).filter_map(|block| transaction.find(&block.hash));
            snapshot.is_damaged() && here.any(|block| block.location.pack != BUILTIN)
        };
        let mut after = before.clone();
        for asset in &manifest.assets {
            // With a new app, the stored release is not the active one.
            let mut earlier = [&snapshot.active.catalog]
                .into_iter()
                .chain(snapshot.stored());
            if !after.contains(&asset.group)
                && (was_downloaded(asset) || earlier.any(|old| has_moved(asset, old)))
            {
                after.insert(asset.group.clone());
            }
        }
        after.extend(groups.into_iter().filter(|group| self.asks_for(group)));
        after
    }

    /// The cheapest way to fetch what `transaction` lacks of its groups.
    ///
    /// It also covers the groups that were never asked for but are whole, because their bytes came
    /// under other names: the player may be using them. A group of empty files does not count.
    pub(super) fn route<'a>(&self, transaction: &'a Transaction) -> Result<Route<'a>> {
        let (old, release) = (&transaction.snapshot.active.catalog, &transaction.release);
        let (mut groups, scratch) = (transaction.groups.clone(), scratch::find(transaction));
        let mut unasked: HashSet<_> = old.summary.groups.iter().collect();
        unasked.retain(|it| !groups.contains(*it) && old.summary.has_group(it, &self.preference));
        if let Some(Ok(old)) = (!unasked.is_empty()).then(|| Release::of(old)) {
            let whole = self.chosen(&old).filter(|it| unasked.contains(&it.group));
            groups.extend(whole.filter(|it| it.size > 0).map(|it| it.group.clone()));
        }
        let assets = self.chosen(release).filter(|it| groups.contains(&it.group));
        let is_here = |hash: &_| transaction.find(hash).is_some();
        let is_base =
            |hash: &_| transaction.inventory.contains_key(hash) || scratch.contains_key(hash);
        Route::to(&release.manifest, assets, is_here, is_base)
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

fn group_of<'a>(catalog: &'a Catalog, name: &str) -> Option<&'a String> {
    let (index, name) = (&catalog.index, name.as_bytes());
    let nth = index.seek(name).ok().filter(|&nth| nth < index.len())?;
    let entry = index.entry(nth).ok().filter(|entry| entry.name == name)?;
    catalog.summary.groups.get(usize::from(entry.group))
}
