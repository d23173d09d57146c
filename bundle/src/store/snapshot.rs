//! A store at one moment: which release is the one to play, and which blocks are there.

use std::collections::BTreeSet;
use std::sync::Arc;

use ed25519_dalek::VerifyingKey;

use super::inventory::{self, Inventory, StoredBlock};
use crate::disk::Folder;
use crate::format::block::BUILTIN;
use crate::format::catalog::{self, Catalog, Origin};
use crate::format::encode::encode_catalog;
use crate::format::head::Signed;
use crate::read::packs::{self, Pack, Packs};
use crate::{Error, Result};

/// Which releases an app accepts.
pub(crate) struct Trust {
    pub(crate) keys: Vec<VerifyingKey>,
    pub(crate) app: u64,
}

pub(crate) struct Snapshot {
    pub(crate) folder: Folder,
    /// The release to play: the built-in one or the stored one.
    pub(crate) active: Arc<Catalog>,
    pub(crate) builtin: Arc<Catalog>,
    /// The newest pack's catalog, or why it is unreadable. `None` if the store has no pack.
    pub(super) stored: Option<Result<Arc<Catalog>>>,
    /// The built-in pack, and those that `stored` may point into.
    pub(crate) packs: Vec<Pack>,
    pub(super) next_pack: u32,
    /// Whether `active` and all its packs are on the disk. It is false after an app upgrade or the
    /// loss of a pack, until an update writes a new catalog.
    pub(crate) is_saved: bool,
    /// Whether a read has met damage since the last repair.
    pub(crate) needs_repair: bool,
}

impl Snapshot {
    /// Makes the stored release the active one, if it is newer and this app may use it.
    pub(super) fn choose_release(&mut self, trust: Option<&Trust>) -> Result<()> {
        let Some(stored) = self.stored().cloned() else {
            return Ok(());
        };
        let stored_wins = self.outranks_builtin(&stored.summary.origin, trust);
        // The store may hold the built-in release itself, with more groups or with repairs.
        let is_builtin = stored.summary.origin.head == self.builtin.summary.origin.head;
        if (stored_wins || is_builtin) && self.is_same_app() {
            let is_here = |&number: &u32| packs::find(&self.packs, number).is_some();
            self.is_saved = stored.summary.packs.iter().all(is_here);
            self.active = stored;
            return Ok(());
        }

        // The app has changed. Until an update saves it, the index is made anew in memory.
        let inventory = self.inventory(|_| true).0;
        // The stored release may use blocks of the old built-in file. Without them it is not whole.
        let is_kept = |block: &StoredBlock| {
            block.location.pack != BUILTIN || inventory.get(&block.hash).is_some()
        };
        if stored_wins && inventory::blocks(&stored).is_ok_and(|blocks| blocks.iter().all(is_kept))
        {
            self.active = stored;
        }
        // A built-in file whose manifest is damaged can still be read by its own index.
        let active = &self.active;
        if let (Ok(release), Ok(())) = (inventory::release(active), active.index.verify()) {
            let origin = active.summary.origin.clone();
            let encoded = encode_catalog(&release, origin, |hash| inventory.location(hash));
            self.active = Arc::new(Catalog::parse(&encoded.into(), &active.path)?);
        } else {
            self.active = self.builtin.clone();
        }
        Ok(())
    }

    fn outranks_builtin(&self, stored: &Origin, trust: Option<&Trust>) -> bool {
        let builtin = &self.builtin.summary.origin;
        let Ok(Signed { key, claims, .. }) = Signed::parse(&stored.head) else {
            return false;
        };
        // Each app version may have a site of its own, and then their release numbers do not compare.
        let is_for_earlier_app = !self.is_same_app()
            && Signed::parse(&builtin.head).is_ok_and(|head| claims.min_app < head.claims.min_app);
        stored.release > builtin.release
            && !is_for_earlier_app
            && trust.is_none_or(|trust| trust.keys.contains(&key) && claims.min_app <= trust.app)
    }

    /// Whether the stored catalog was made beside this app's built-in file.
    fn is_same_app(&self) -> bool {
        (self.stored()).is_some_and(|stored| stored.summary.origin.builtin == self.builtin_id())
    }

    pub(super) fn builtin_id(&self) -> Option<u64> {
        packs::find(&self.packs, BUILTIN).map(|_| self.builtin.id)
    }

    pub(crate) fn stored(&self) -> Option<&Arc<Catalog>> {
        self.stored.as_ref()?.as_ref().ok()
    }

    /// Whether the store's catalog is damaged beyond telling which release the player had. The
    /// built-in release is then active, and may be older than the player's saved game.
    pub(crate) fn is_lost(&self) -> bool {
        matches!(&self.stored, Some(Err(error)) if !matches!(error, Error::NewerFormat { .. }))
    }

    /// Fails if the store [is lost](Self::is_lost).
    pub(crate) fn check_not_lost(&self) -> Result<()> {
        if self.is_lost() {
            return Err(Error::damaged(catalog::NAME, &self.folder.path));
        }
        Ok(())
    }

    /// Whether a pack is older than the newest, and the newest does not point into it.
    pub(super) fn is_unused(&self, pack: u32) -> bool {
        let is_unused = |stored: &Arc<Catalog>| !stored.summary.packs.contains(&pack);
        pack < self.next_pack - 1 && self.stored().is_some_and(is_unused)
    }

    pub(super) fn active_packs(&self) -> Packs {
        let mut packs = self.packs.clone();
        packs.retain(|p| p.number == BUILTIN || self.active.summary.packs.contains(&p.number));
        Packs {
            catalog: self.active.clone(),
            packs,
            store: Some(Arc::new(self.folder.clone())),
        }
    }

    /// The blocks that the two catalogs list and that pass `is_sound`, and whether the store's list
    /// could be read.
    pub(super) fn inventory(&self, is_sound: impl Fn(&StoredBlock) -> bool) -> (Inventory, bool) {
        let builtin = inventory::blocks(&self.builtin).unwrap_or_default();
        let stored = self
            .stored()
            .and_then(|stored| inventory::blocks(stored).ok());
        let is_readable = stored.is_some() || self.stored.is_none();
        let mut stored = stored.unwrap_or_default();
        // The later list wins. The store's copy of a built-in block is a repair of that very file.
        let lists = if self.is_same_app() {
            [builtin, stored]
        } else {
            stored.retain(|block| block.location.pack != BUILTIN);
            [stored, builtin]
        };
        let mut inventory = Inventory::default();
        for mut list in lists {
            list.retain(|b| packs::find(&self.packs, b.location.pack).is_some() && is_sound(b));
            inventory.add(list);
        }
        (inventory, is_readable)
    }

    pub(crate) fn catalogs(&self) -> impl Iterator<Item = &Arc<Catalog>> {
        self.stored().into_iter().chain([&self.builtin])
    }

    /// The groups that were built in or downloaded, by any release.
    pub(crate) fn installed_groups(&self) -> BTreeSet<String> {
        let origins = self.catalogs().map(|catalog| &catalog.summary.origin);
        origins
            .flat_map(|origin| origin.installed.clone())
            .collect()
    }

    /// The active release's head, unless it was packed and never published.
    pub(crate) fn head(&self) -> Option<Signed> {
        Signed::parse(&self.active.summary.origin.head).ok()
    }
}
