//! Deciding which release an app plays: its built-in one, or the one in its store.

use std::sync::Arc;

use ed25519_dalek::VerifyingKey;

use super::contents::Contents;
use super::inventory::Inventory;
use crate::format::catalog::{Catalog, Missing, Origin};
use crate::format::encode::encode_catalog;
use crate::format::head::Signed;
use crate::format::manifest::{Hash, Release};

/// Which releases an app accepts.
pub(crate) struct Trust {
    pub(crate) keys: Vec<VerifyingKey>,
    pub(crate) app_version: u64,
}

impl Trust {
    fn accepts(&self, head: &Signed) -> bool {
        self.keys.contains(&head.key) && head.claims.min_app <= self.app_version
    }
}

/// The release to play.
pub(super) struct Selected {
    pub(super) catalog: Arc<Catalog>,
    /// Whether that catalog and all its packs are on the disk.
    pub(super) is_saved: bool,
}

pub(super) struct Selector<'a> {
    pub(super) contents: &'a Contents,
    /// With `None`, a release counts whoever signed it.
    pub(super) trust: Option<&'a Trust>,
}

impl Selector<'_> {
    /// The stored release if it is newer and this app may use it, and the built-in one if not.
    pub(super) fn select(&self) -> Selected {
        let Some(stored) = self.contents.stored() else {
            return Selected {
                catalog: self.builtin().clone(),
                is_saved: self.contents.is_store_empty(),
            };
        };
        let origin = &stored.summary.origin;
        let stored_wins = self.outranks_builtin(origin);
        // The store may hold the built-in release itself, with more groups or with repairs.
        let is_builtin_release = origin.head == self.builtin().summary.origin.head;
        if (stored_wins || is_builtin_release) && self.contents.is_made_for_this_app(stored) {
            let mut packs = stored.summary.packs.iter();
            return Selected {
                catalog: stored.clone(),
                is_saved: packs.all(|&pack| self.contents.has_pack(pack)),
            };
        }
        Selected {
            catalog: self.select_after_app_change(stored, stored_wins),
            is_saved: false,
        }
    }

    /// The store's catalog does not fit this app. So the winning release gets a new catalog, which
    /// points to the blocks of both. It is only in memory until an update saves it.
    fn select_after_app_change(&self, stored: &Catalog, stored_wins: bool) -> Arc<Catalog> {
        let blocks = self.contents.list_blocks(|_| true).blocks;
        if stored_wins
            && let Some(rebuilt) = rebuild(stored, &blocks)
            && self.can_do_without(&rebuilt.summary.missing, stored)
        {
            return Arc::new(rebuilt);
        }
        match rebuild(self.builtin(), &blocks) {
            Some(rebuilt) => Arc::new(rebuilt),
            // A built-in file whose manifest is damaged can still be read by its own index.
            None => self.builtin().clone(),
        }
    }

    /// Whether the stored release is still playable without its `missing` entries, whose blocks may
    /// have gone with the old built-in file. Each must be in a group or a variant that the store
    /// lacked before, or that the new app leaves out too.
    fn can_do_without(&self, missing: &[Missing], stored: &Catalog) -> bool {
        missing
            .iter()
            .all(|kind| lacks(stored, kind) || lacks(self.builtin(), kind))
    }

    /// The newest of the releases `recorded` in the receipt and the store's catalog that should have
    /// won over the `selected` one. Since it did not win, it can no longer be opened.
    pub(super) fn find_lost<'o>(
        &self,
        recorded: impl Iterator<Item = &'o Origin>,
        selected: &Origin,
    ) -> Option<&'o Origin> {
        recorded
            .filter(|origin| origin.release > selected.release)
            .filter(|origin| !self.is_replaced_by_packed_app(origin))
            .filter(|origin| self.outranks_builtin(origin))
            .max_by_key(|origin| origin.release)
    }

    /// A built-in file from `pack` has no release number. So a new app that has one is never a step
    /// back from what an earlier app stored.
    fn is_replaced_by_packed_app(&self, stored: &Origin) -> bool {
        let Some(builtin_id) = self.contents.builtin_id() else {
            return false;
        };
        let is_packed = self.builtin().summary.origin.head.is_empty();
        is_packed && stored.builtin != Some(builtin_id)
    }

    /// Whether a stored release is newer than the built-in one, and this app may use it.
    fn outranks_builtin(&self, stored: &Origin) -> bool {
        let Ok(head) = Signed::parse(&stored.head) else {
            return false;
        };
        let is_newer = stored.release > self.builtin().summary.origin.release;
        let is_accepted = self.trust.is_none_or(|trust| trust.accepts(&head));
        is_newer && is_accepted && !self.is_for_earlier_app(stored, &head)
    }

    /// Whether another app stored the release, and its least app version is below the built-in
    /// release's. It may then be from another site, whose release numbers do not compare with ours.
    fn is_for_earlier_app(&self, stored: &Origin, stored_head: &Signed) -> bool {
        if stored.builtin == self.contents.builtin_id() {
            return false;
        }
        let Ok(builtin_head) = Signed::parse(&self.builtin().summary.origin.head) else {
            return false;
        };
        stored_head.claims.min_app < builtin_head.claims.min_app
    }

    fn builtin(&self) -> &Arc<Catalog> {
        &self.contents.builtin.catalog
    }
}

/// A catalog of the same release as `old`, which points to `blocks`. `None` if `old` is damaged.
fn rebuild(old: &Catalog, blocks: &Inventory) -> Option<Catalog> {
    old.index.verify().ok()?;
    let release = Release::of(old).ok()?;
    let locate = |hash: &Hash| blocks.get(hash).map(|block| block.location);
    let encoded = encode_catalog(&release, old.summary.origin.clone(), locate);
    Catalog::parse(&encoded.into(), &old.path).ok()
}

fn lacks(catalog: &Catalog, kind: &Missing) -> bool {
    catalog.summary.missing.binary_search(kind).is_ok()
}
