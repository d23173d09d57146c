//! Which release a store and the built-in file add up to, and which blocks they have.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use ed25519_dalek::VerifyingKey;

use super::inventory::{self, Inventory};
use crate::Result;
use crate::disk::Folder;
use crate::format::block::BUILTIN;
use crate::format::catalog::{Catalog, Origin};
use crate::format::head::Signed;
use crate::format::manifest::{Manifest, Release};
use crate::format::seal::seal;
use crate::read::packs::{self, Pack, Packs};

/// Which releases an app accepts.
pub(crate) struct Trust {
    pub(crate) keys: Vec<VerifyingKey>,
    pub(crate) app: u64,
}

/// A store's catalog: `None` if it has no pack, and an error if the newest pack's is unreadable.
pub(crate) type Stored = Option<Result<Arc<Catalog>>>;

/// A store at one moment.
pub(crate) struct State {
    /// The release to play.
    pub(crate) active: Packs,
    /// Whether the disk holds `active` just as it is, so that no update has to write it.
    pub(crate) saved: bool,
    /// The number that the next pack gets.
    pub(crate) next: u32,
    pub(crate) builtin: Option<Arc<Catalog>>,
    pub(crate) stored: Stored,
    /// The built-in pack, and those that `stored` may point into.
    pub(crate) packs: Vec<Pack>,
}

/// The catalog of a game that has neither a built-in file nor a download yet.
fn nothing(path: &Path) -> Result<Arc<Catalog>> {
    let empty = Release {
        manifest: Manifest::default(),
        bytes: Bytes::new(),
    };
    let mut catalog = Catalog::parse(&seal(&empty, Origin::default(), |_| None).into(), path)?;
    catalog.summary.groups.clear();
    Ok(Arc::new(catalog))
}

impl State {
    /// With no `trust`, any release counts.
    pub(crate) fn new(
        store: &Folder,
        builtin: Option<Arc<Catalog>>,
        stored: Stored,
        packs: Vec<Pack>,
        next: u32,
        trust: Option<&Trust>,
    ) -> Result<Self> {
        let active = Packs {
            catalog: builtin.clone().map_or_else(|| nothing(&store.path), Ok)?,
            packs: packs.clone(),
            store: Some(Arc::new(store.clone())),
        };
        let mut state = Self {
            active,
            saved: stored.is_none(),
            next,
            builtin,
            stored,
            packs,
        };
        if let Some(Ok(stored)) = &state.stored {
            state.choose(&stored.clone(), trust)?;
        }
        let used = &state.active.catalog.summary.packs;
        (state.active.packs).retain(|pack| pack.number == BUILTIN || used.contains(&pack.number));
        Ok(state)
    }

    /// Makes the newer of the built-in and the `stored` release active, if it counts.
    fn choose(&mut self, stored: &Arc<Catalog>, trust: Option<&Trust>) -> Result<()> {
        let (ours, theirs) = (&stored.summary.origin, &self.active.catalog.summary.origin);
        let trusted = |trust: &Trust| {
            let head = Signed::parse(&ours.head);
            head.is_ok_and(|head| {
                trust.keys.contains(&head.key) && head.claims.min_app <= trust.app
            })
        };
        let same = self.builtin.is_some() && ours.head == theirs.head;
        let wins = ours.release > theirs.release && trust.is_none_or(trusted);
        if (wins || same) && self.fits_builtin(stored) {
            self.saved = stored
                .summary
                .packs
                .iter()
                .all(|&n| packs::find(&self.packs, n).is_some());
            self.active.catalog = stored.clone();
            return Ok(());
        }

        // The app has changed. Until an update saves it, the index is made anew in memory.
        let inventory = self.inventory(|_| true).0;
        let kept = |item: &inventory::StoredBlock| {
            item.place.pack != BUILTIN || inventory.get(&item.hash).is_some()
        };
        let wins = wins && inventory::blocks(stored).is_ok_and(|items| items.iter().all(kept));
        let Some(winner) = wins.then_some(stored).or(self.builtin.as_ref()) else {
            return Ok(());
        };
        // A built-in file whose manifest is damaged can still be read by its own index.
        if let (Ok(release), Ok(())) = (inventory::release(winner), winner.index.verify()) {
            let catalog = seal(&release, winner.summary.origin.clone(), |hash| {
                inventory.place(hash)
            });
            self.active.catalog = Arc::new(Catalog::parse(&catalog.into(), &winner.path)?);
        }
        Ok(())
    }

    /// Whether the places that `stored` has in the built-in file are in this app's.
    fn fits_builtin(&self, stored: &Catalog) -> bool {
        stored.summary.origin.builtin == self.builtin.as_ref().map(|builtin| builtin.id)
    }

    /// The `sound` blocks that the two catalogs list, and whether the store's could be read.
    pub(crate) fn inventory(
        &self,
        sound: impl Fn(&inventory::StoredBlock) -> bool,
    ) -> (Inventory, bool) {
        let builtin = self
            .builtin
            .as_deref()
            .and_then(|builtin| inventory::blocks(builtin).ok());
        let stored = self
            .stored
            .as_ref()
            .and_then(|stored| stored.as_deref().ok());
        let fits = stored.is_some_and(|stored| self.fits_builtin(stored));
        let mut listed = stored.and_then(|stored| inventory::blocks(stored).ok());
        let readable = listed.is_some() || self.stored.is_none();
        listed
            .iter_mut()
            .for_each(|items| items.retain(|item| fits || item.place.pack != BUILTIN));
        // The built-in copy counts, but for a block that the store holds as a repair of this file.
        let lists = if fits {
            [builtin, listed]
        } else {
            [listed, builtin]
        };
        let mut inventory = Inventory::default();
        for mut items in lists.into_iter().flatten() {
            items.retain(|item| packs::find(&self.packs, item.place.pack).is_some() && sound(item));
            inventory.add(items);
        }
        (inventory, readable)
    }

    pub(crate) fn catalogs(&self) -> impl Iterator<Item = &Arc<Catalog>> {
        self.stored.iter().flatten().chain(&self.builtin)
    }

    /// The groups that were built in or downloaded, by any release.
    pub(crate) fn installed_groups(&self) -> BTreeSet<String> {
        self.catalogs()
            .flat_map(|catalog| catalog.summary.origin.installed.clone())
            .collect()
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.active.catalog.summary.origin
    }
}
