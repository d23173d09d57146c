//! A store at one moment: what is in it, and which release is the one to play.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::contents::Contents;
use super::files::{DAMAGED, pack_name, pack_numbers};
use super::receipt::Receipt;
use super::selection::{Selector, Trust};
use crate::disk::Folder;
use crate::format::catalog::{Origin, Summary};
use crate::read::packs::Packs;
use crate::{DamagedPart, Error, Result};

pub(crate) struct Snapshot {
    pub(crate) folder: Folder,
    pub(crate) contents: Contents,
    /// The release to read, built-in or stored, and every pack that either may point into.
    pub(crate) active: Arc<Packs>,
    /// What the newest pack's catalog said of its release. `None` until the store has been
    /// [tidied](Self::tidy) after that pack was written.
    receipt: Option<Origin>,
    /// A release that the player had and can no longer read, if it is newer than the active one.
    lost: Option<Origin>,
    /// The number for a new pack. The number of a deleted newest pack is not used again, or its
    /// receipt would pass for that of the new pack.
    pub(super) next_pack: u32,
    /// Whether the active catalog and all its packs are on the disk. It is false after an app
    /// upgrade or the loss of a pack, until an update writes a new catalog.
    pub(crate) is_saved: bool,
    /// Whether a read has met damage since the last repair.
    pub(crate) needs_repair: bool,
}

/// What a store's files said at one moment.
struct DiskState {
    contents: Contents,
    /// `None` if it is missing, damaged, or for an older pack than the newest.
    receipt: Option<Receipt>,
    /// The number of the newest pack, even if that is deleted. It is 0 for a new store.
    last_pack: u32,
    needs_repair: bool,
}

impl DiskState {
    /// It takes no lock, so it starts over if another process adds or deletes a pack meanwhile.
    fn read(folder: &Folder, builtin: &Arc<Packs>) -> Result<Self> {
        loop {
            // The receipt is read first. Else another process's update could put it ahead of the
            // packs, and the newest pack would seem to be deleted.
            let receipt = Receipt::read(folder);
            let numbers = pack_numbers(folder)?;
            let needs_repair = folder.path.join(DAMAGED).exists();
            let contents = Contents::open(folder, builtin, &numbers);
            // A pack that could not be opened is an error only if the store has stood still.
            if pack_numbers(folder)? != numbers {
                continue;
            }

            let newest = numbers.last().copied().unwrap_or(0);
            let receipt = receipt.filter(|receipt| receipt.pack >= newest);
            let last_pack = receipt.as_ref().map_or(newest, |receipt| receipt.pack);
            return Ok(Self {
                contents: contents?,
                receipt,
                last_pack,
                needs_repair,
            });
        }
    }
}

impl Snapshot {
    /// Reads the store as it is now. With no `trust`, a release counts whoever signed it.
    pub(super) fn load(
        folder: &Folder,
        builtin: &Arc<Packs>,
        trust: Option<&Trust>,
    ) -> Result<Self> {
        let disk = DiskState::read(folder, builtin)?;
        let contents = disk.contents;
        let receipt = disk.receipt.map(|receipt| receipt.origin);

        let selector = Selector {
            contents: &contents,
            trust,
        };
        let selected = selector.select();
        let stored = contents.stored().map(|stored| &stored.summary.origin);
        let recorded = receipt.iter().chain(stored);
        let lost = selector
            .find_lost(recorded, &selected.catalog.summary.origin)
            .cloned();

        let active = Packs {
            catalog: selected.catalog,
            packs: contents.packs.clone(),
            store: Some(Arc::new(folder.clone())),
        };
        Ok(Self {
            folder: folder.clone(),
            contents,
            active: Arc::new(active),
            receipt,
            lost,
            next_pack: disk.last_pack + 1,
            is_saved: selected.is_saved,
            needs_repair: disk.needs_repair,
        })
    }

    /// Deletes the unused packs, and brings the receipt up to date. That needs no lock: an update
    /// builds only on the newest catalog, so no later one can use those packs.
    ///
    /// What fails waits for the next call, as a pack does on Windows while a `Bundle` maps it.
    pub(crate) fn tidy(&self) {
        let new_receipt = self.unwritten_receipt();
        if self.contents.unused.is_empty() && new_receipt.is_none() {
            return;
        }
        // Both changes follow from the rename of the newest pack, so that must be durable first.
        if self.folder.sync().is_err() {
            return;
        }
        for &number in &self.contents.unused {
            let _ = self.folder.remove(pack_name(number));
        }
        if let Some(receipt) = new_receipt {
            let _ = receipt.write(&self.folder);
        }
    }

    /// The receipt for the newest pack, if the store does not have it yet.
    fn unwritten_receipt(&self) -> Option<Receipt> {
        if self.receipt.is_some() {
            return None;
        }
        let stored = self.contents.stored()?;
        Some(Receipt {
            pack: self.next_pack - 1,
            origin: stored.summary.origin.clone(),
        })
    }

    /// The summary of the active release.
    pub(crate) fn summary(&self) -> &Summary {
        &self.active.catalog.summary
    }

    /// Whether there is a release to read. There is none in an app with no built-in file, until
    /// its first download.
    pub(crate) fn has_release(&self) -> bool {
        !self.summary().groups.is_empty()
    }

    /// The groups that were built in or downloaded, by any release.
    pub(crate) fn installed_groups(&self) -> BTreeSet<String> {
        let catalogs = self.contents.catalogs();
        let origins = catalogs.map(|catalog| &catalog.summary.origin);
        origins
            .chain(&self.receipt)
            .flat_map(|origin| origin.installed.clone())
            .collect()
    }

    /// The release that the player is on, even if it is lost.
    pub(crate) fn origin(&self) -> &Origin {
        self.lost.as_ref().unwrap_or(&self.summary().origin)
    }

    /// Whether damage hides which release the player had.
    fn is_release_unknown(&self) -> bool {
        self.contents.is_damaged() && self.receipt.is_none()
    }

    /// Fails if damage hides which release the player had.
    pub(crate) fn check_release_known(&self) -> Result<()> {
        if self.is_release_unknown() {
            return Err(Error::damaged(DamagedPart::Catalog, &self.folder.path));
        }
        Ok(())
    }

    /// Whether the player's release is lost, or damage hides which one it was. Either way, the
    /// active release may be older than the player's saved game.
    pub(crate) fn is_lost(&self) -> bool {
        self.lost.is_some() || self.is_release_unknown()
    }
}
