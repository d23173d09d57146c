//! A store at one moment: which release is the one to play, and which blocks are there.

use std::collections::BTreeSet;
use std::fs;
use std::sync::Arc;

use ed25519_dalek::VerifyingKey;

use super::inventory::{self, Inventory, StoredBlock};
use super::{DAMAGED, RECEIPT, empty_catalog, pack_name};
use crate::disk::Folder;
use crate::format::block::BUILTIN;
use crate::format::catalog::{self, Catalog, Missing, Origin, Summary};
use crate::format::encode::encode_catalog;
use crate::format::{head::Signed, manifest::Release};
use crate::read::map;
use crate::read::packs::{self, Pack, Packs};
use crate::{Error, Result};

/// Which releases an app accepts.
pub(crate) struct Trust {
    pub(crate) keys: Vec<VerifyingKey>,
    pub(crate) app_version: u64,
}

pub(crate) struct Snapshot {
    pub(crate) folder: Folder,
    /// For an app that has no built-in file, a catalog with no groups and no pack.
    pub(crate) builtin: Arc<Packs>,
    /// The release to read, built-in or stored, and every pack that either may point into.
    pub(crate) active: Arc<Packs>,
    /// The newest pack's catalog, or why it is unreadable. `None` if the store has no pack.
    pub(super) stored: Option<Result<Arc<Catalog>>>,
    /// What the newest pack's catalog said of its release. `None` until the store has been
    /// [tidied](Self::tidy) after that pack was written.
    receipt: Option<Origin>,
    /// A release that the player had and can no longer read, if it is newer than the active one.
    lost: Option<Origin>,
    /// The older packs that `stored` does not point into.
    unused: Vec<u32>,
    /// It is above the number of a deleted newest pack too, so that the receipt goes out of date.
    pub(super) next_pack: u32,
    /// Whether the active catalog and all its packs are on the disk. It is false after an app
    /// upgrade or the loss of a pack, until an update writes a new catalog.
    pub(crate) is_saved: bool,
    /// Whether a read has met damage since the last repair.
    pub(crate) needs_repair: bool,
}

impl Snapshot {
    /// Reads the store as it is now. With no `trust`, a release counts whoever signed it.
    pub(super) fn load(
        folder: &Folder,
        builtin: &Arc<Packs>,
        trust: Option<&Trust>,
    ) -> Result<Self> {
        // The receipt is read first. Else another process's update could put it ahead of the packs.
        let receipt = read_receipt(folder);
        let numbers = pack_numbers(folder)?;
        let newest = numbers.last().copied().unwrap_or(0);
        let (receipt_pack, receipt) = receipt.filter(|(pack, _)| *pack >= newest).unzip();
        let mut snapshot = Self {
            folder: folder.clone(),
            builtin: builtin.clone(),
            active: builtin.clone(),
            stored: None,
            receipt,
            lost: None,
            unused: Vec::new(),
            next_pack: receipt_pack.unwrap_or(newest) + 1,
            is_saved: numbers.is_empty(),
            needs_repair: folder.path.join(DAMAGED).exists(),
        };
        let opened = (numbers.iter().rev()).try_for_each(|&number| snapshot.open_pack(number));
        // Another process may have switched releases meanwhile, or deleted some of these packs.
        if pack_numbers(folder)? != numbers {
            return Self::load(folder, builtin, trust);
        }
        opened?;
        let catalog = snapshot.choose_release(trust);
        let stored = snapshot.stored().map(|stored| &stored.summary.origin);
        let has_no_head = builtin.catalog.summary.origin.head.is_empty();
        let packed_id = snapshot.builtin_id().filter(|_| has_no_head);
        // A release that would win, if only it could be opened, is lost.
        let had = (snapshot.receipt.iter().chain(stored))
            .filter(|had| had.release > catalog.summary.origin.release)
            // A built-in file from `pack` has no number, so that of a new app is no step back.
            .filter(|had| packed_id.is_none() || had.builtin == packed_id)
            .filter(|had| snapshot.outranks_builtin(had, trust));
        snapshot.lost = had.max_by_key(|had| had.release).cloned();
        let active = Arc::make_mut(&mut snapshot.active);
        active.catalog = catalog;
        active.store = Some(Arc::new(folder.clone()));
        Ok(snapshot)
    }

    /// Maps a pack, unless a newer one has a catalog that does not use it.
    fn open_pack(&mut self, number: u32) -> Result<()> {
        if (self.stored()).is_some_and(|stored| !stored.summary.packs.contains(&number)) {
            self.unused.push(number);
            return Ok(());
        }
        let path = self.folder.path.join(pack_name(number));
        let bytes = map::whole(&path)?;
        (self.stored).get_or_insert_with(|| Catalog::parse(&bytes, &path).map(Arc::new));
        let pack = Pack {
            number,
            path,
            bytes,
        };
        Arc::make_mut(&mut self.active).packs.push(pack);
        Ok(())
    }

    /// The stored release if it is newer and this app may use it, and the built-in one if not.
    fn choose_release(&mut self, trust: Option<&Trust>) -> Arc<Catalog> {
        let builtin = self.builtin.catalog.clone();
        let Some(stored) = self.stored().cloned() else {
            return builtin;
        };
        let origin = &stored.summary.origin;
        let stored_wins = self.outranks_builtin(origin, trust);
        // The store may hold the built-in release itself, with more groups or with repairs.
        let is_builtin = origin.head == builtin.summary.origin.head;
        if (stored_wins || is_builtin) && origin.builtin == self.builtin_id() {
            self.is_saved = stored.summary.packs.iter().all(|&pack| self.has_pack(pack));
            return stored;
        }

        // The app has changed. Until an update saves it, the catalog is made anew in memory.
        let inventory = self.inventory(|_| true).0;
        let locate = |hash: &_| Some(inventory.get(hash)?.location);
        let remake = |old: &Catalog| {
            let release = old.index.verify().and(Release::of(old)).ok()?;
            let encoded = encode_catalog(&release, old.summary.origin.clone(), locate);
            Catalog::parse(&encoded.into(), &old.path).ok()
        };
        // The stored release may use blocks of the old built-in file. It can do without them only
        // in a group or a variant that the new app leaves out too.
        let lacks = |it: &Catalog, kind: &Missing| it.summary.missing.binary_search(kind).is_ok();
        let is_optional = |kind: &Missing| lacks(&stored, kind) || lacks(&builtin, kind);
        let newer = stored_wins.then(|| remake(&stored)).flatten();
        let newer = newer.filter(|new| new.summary.missing.iter().all(is_optional));
        // A built-in file whose manifest is damaged can still be read by its own index.
        newer.or_else(|| remake(&builtin)).map_or(builtin, Arc::new)
    }

    fn outranks_builtin(&self, stored: &Origin, trust: Option<&Trust>) -> bool {
        let builtin = &self.builtin.catalog.summary.origin;
        let Ok(Signed { key, claims, .. }) = Signed::parse(&stored.head) else {
            return false;
        };
        // Each app version may have a site of its own, and then their release numbers do not compare.
        let is_for_earlier_app = stored.builtin != self.builtin_id()
            && Signed::parse(&builtin.head).is_ok_and(|head| claims.min_app < head.claims.min_app);
        let accepts = |app: &Trust| app.keys.contains(&key) && claims.min_app <= app.app_version;
        stored.release > builtin.release && !is_for_earlier_app && trust.is_none_or(accepts)
    }

    /// Deletes the unused packs, and brings the receipt up to date. That needs no lock: an update
    /// builds only on the newest catalog, so no later one can use those packs.
    ///
    /// What fails waits for the next call, as a pack does on Windows while a `Bundle` maps it.
    pub(crate) fn tidy(&self) {
        let unrecorded = self.stored().filter(|_| self.receipt.is_none());
        // The rename that both follow from must be durable first.
        if self.unused.is_empty() && unrecorded.is_none() || self.folder.sync().is_err() {
            return;
        }
        for &number in &self.unused {
            let _ = self.folder.remove(pack_name(number));
        }
        if let Some(stored) = unrecorded {
            let bytes = empty_catalog(stored.summary.origin.clone(), pack_name(self.next_pack - 1));
            // A backup may hold a hard link to the old receipt, so the new one is a new file.
            let _ = self.folder.remove(RECEIPT);
            let _ = (self.folder.append_to(RECEIPT, 0)).and_then(|file| file.append(&bytes));
        }
    }

    /// The blocks that the two catalogs list and that pass `is_sound`, and whether the store's list
    /// could be read.
    pub(super) fn inventory(&self, is_sound: impl Fn(&StoredBlock) -> bool) -> (Inventory, bool) {
        let builtin = inventory::blocks(&self.builtin.catalog).unwrap_or_default();
        let stored = self.stored().and_then(|it| inventory::blocks(it).ok());
        let is_readable = stored.is_some() || self.stored.is_none();
        let mut stored = stored.unwrap_or_default();
        // The later list wins. The store's copy of a built-in block is a repair of that very file.
        let made_for = self.stored().map(|stored| stored.summary.origin.builtin);
        let (mut inventory, mut later) = if made_for == Some(self.builtin_id()) {
            (builtin, stored)
        } else {
            stored.retain(|_, block| block.location.pack != BUILTIN);
            (stored, builtin)
        };
        for list in [&mut inventory, &mut later] {
            list.retain(|_, block| self.has_pack(block.location.pack) && is_sound(block));
        }
        inventory.extend(later);
        (inventory, is_readable)
    }

    fn has_pack(&self, number: u32) -> bool {
        packs::find(&self.active.packs, number).is_some()
    }

    /// What tells this app's built-in file from that of another version.
    pub(super) fn builtin_id(&self) -> Option<u64> {
        self.has_pack(BUILTIN).then_some(self.builtin.catalog.id)
    }

    pub(crate) fn summary(&self) -> &Summary {
        &self.active.catalog.summary
    }

    pub(crate) fn stored(&self) -> Option<&Arc<Catalog>> {
        self.stored.as_ref()?.as_ref().ok()
    }

    pub(crate) fn catalogs(&self) -> impl Iterator<Item = &Arc<Catalog>> {
        self.stored().into_iter().chain([&self.builtin.catalog])
    }

    /// The groups that were built in or downloaded, by any release.
    pub(crate) fn installed_groups(&self) -> BTreeSet<String> {
        let origins = self.catalogs().map(|catalog| &catalog.summary.origin);
        let origins = origins.chain(&self.receipt);
        origins.flat_map(|it| it.installed.clone()).collect()
    }

    /// The release that the player is on, even if it is lost.
    pub(crate) fn origin(&self) -> &Origin {
        self.lost.as_ref().unwrap_or(&self.summary().origin)
    }

    /// Whether the store's catalog is damaged, and not just in a later format.
    pub(crate) fn is_damaged(&self) -> bool {
        matches!(&self.stored, Some(Err(error)) if !matches!(error, Error::NewerFormat { .. }))
    }

    /// Fails if damage hides which release the player had.
    pub(crate) fn check_release_known(&self) -> Result<()> {
        if self.is_damaged() && self.receipt.is_none() {
            return Err(Error::damaged(catalog::NAME, &self.folder.path));
        }
        Ok(())
    }

    /// Whether the active release may be older than the player's saved game.
    pub(crate) fn is_lost(&self) -> bool {
        self.lost.is_some() || self.check_release_known().is_err()
    }
}

/// The number of the pack that the receipt is for, and what that pack's catalog said.
fn read_receipt(folder: &Folder) -> Option<(u32, Origin)> {
    let bytes = fs::read(folder.path.join(RECEIPT)).ok()?;
    let receipt = Catalog::parse(&bytes.into(), &folder.path).ok()?;
    let number = pack_number(str::from_utf8(receipt.manifest().ok()?).ok()?)?;
    Some((number, receipt.summary.origin))
}

fn pack_numbers(folder: &Folder) -> Result<BTreeSet<u32>> {
    let mut numbers = BTreeSet::from_iter(folder.names()?.iter().filter_map(|it| pack_number(it)));
    // A link may lead nowhere.
    numbers.retain(|&it| folder.path.join(pack_name(it)).try_exists().unwrap_or(true));
    Ok(numbers)
}

fn pack_number(name: &str) -> Option<u32> {
    let number = name.get(..8)?.parse().ok()?;
    (number != BUILTIN && name == pack_name(number)).then_some(number)
}
