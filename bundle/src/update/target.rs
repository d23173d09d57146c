//! The release that an update leads to, and which of its assets the player is to have.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::fetch_manifest::fetch_manifest;
use crate::format::Damage;
use crate::format::catalog::{self, Catalog};
use crate::format::head::Signed;
use crate::format::manifest::{Asset, Release};
use crate::job::Reporter;
use crate::name::Preference;
use crate::net::Client;
use crate::store::inventory;
use crate::store::state::State;
use crate::{Error, Result};

pub(super) struct Target {
    /// `None` for a release that was packed and never published.
    pub(super) head: Option<Arc<Signed>>,
    pub(super) release: Release,
}

impl Target {
    /// The release of `head`, or else the installed one.
    pub(super) fn new(
        head: Option<Arc<Signed>>,
        state: &State,
        client: &Client,
        reporter: &Reporter,
    ) -> Result<Self> {
        let active = &state.active.catalog;
        let Some(head) = head.or_else(|| Signed::parse(&state.origin().head).ok().map(Arc::new))
        else {
            let release = inventory::release(active);
            let release = release.map_err(|Damage| Error::damaged(catalog::NAME, &active.path))?;
            return Ok(Self {
                head: None,
                release,
            });
        };
        let manifests = state
            .catalogs()
            .filter_map(|catalog| catalog.manifest().ok());
        let release = fetch_manifest(client, &head.claims, manifests, reporter)?;
        Ok(Self {
            head: Some(head),
            release,
        })
    }

    pub(super) fn number(&self) -> u64 {
        self.head.as_ref().map_or(0, |head| head.claims.release)
    }

    /// The groups that are installed once this is, with those `asked` for.
    pub(super) fn installed(&self, state: &State, asked: &[String]) -> BTreeSet<String> {
        let (groups, before) = (self.release.manifest.groups(), state.installed_groups());
        // A group stands in for the one that its assets were in, if it is new or that one is gone:
        // after a rename, a split or a merge. With a new app, the store's release is not the active one.
        let is_heir = |asset: &&Asset| {
            let mut earlier = state.stored.iter().flatten().chain([&state.active.catalog]);
            earlier.any(|old| {
                let is_new = old.summary.groups.binary_search(&asset.group).is_err();
                let was = group_of(old, &asset.name).filter(|was| before.contains(*was));
                was.is_some_and(|was| is_new || groups.binary_search(was).is_err())
            })
        };
        let heirs = self
            .release
            .manifest
            .assets
            .iter()
            .filter(|asset| !before.contains(&asset.group))
            .filter(is_heir)
            .map(|asset| &asset.group);
        let groups: BTreeSet<_> = heirs.chain(&before).chain(asked).collect();
        groups.into_iter().cloned().collect()
    }

    /// The entries that a game with these variants reads, in every group that it is to have.
    pub(super) fn wanted(
        &self,
        state: &State,
        installed: &BTreeSet<String>,
        preference: &Preference,
    ) -> Vec<&Asset> {
        let whole = whole_by_chance(&state.active.catalog, installed, preference);
        chosen(&self.release, preference)
            .filter(|asset| installed.contains(&asset.group) || whole.contains(&asset.group))
            .collect()
    }
}

/// The entry that a game with these variants reads for each name.
fn chosen<'a>(release: &'a Release, preference: &Preference) -> impl Iterator<Item = &'a Asset> {
    let names = release.manifest.names();
    names.filter_map(|rivals| preference.choose(rivals, |asset| &asset.variant))
}

/// The groups that nobody asked for and that can be played all the same, from bytes that came under
/// other names. One that has no bytes for this player has nothing to play.
fn whole_by_chance(
    catalog: &Catalog,
    installed: &BTreeSet<String>,
    preference: &Preference,
) -> HashSet<String> {
    let summary = &catalog.summary;
    let is_whole =
        |group: &&String| !installed.contains(*group) && summary.has_group(group, preference);
    let whole: HashSet<_> = summary.groups.iter().filter(is_whole).collect();
    let release = (!whole.is_empty()).then(|| inventory::release(catalog));
    let assets = release
        .iter()
        .flatten()
        .flat_map(|release| chosen(release, preference));
    let filled = assets.filter(|asset| asset.size > 0 && whole.contains(&asset.group));
    filled.map(|asset| asset.group.clone()).collect()
}

fn group_of<'a>(catalog: &'a Catalog, name: &str) -> Option<&'a String> {
    let nth = catalog
        .index
        .seek(name.as_bytes())
        .ok()
        .filter(|&nth| nth < catalog.index.len())?;
    let entry = catalog
        .index
        .entry(nth)
        .ok()
        .filter(|entry| entry.name == name.as_bytes())?;
    catalog.summary.groups.get(usize::from(entry.group))
}
