//! The folder of downloaded packs on a player's device. Nothing here uses the network.
//!
//! A pack never changes once it has its number. The pack with the highest number holds the store's
//! catalog, which points into itself, into older packs and into the built-in file:
//!
//! ```text
//!  built-in file   00000003.pack   00000005.pack   00000007.pack      download.part
//!  +-----------+   +-----------+   +-----------+   +-----------+      +-----------+
//!  | blocks  <-+-. | blocks    |   | blocks  <-+-. | blocks  <-+-.    | blocks    |
//!  | catalog   | | | (catalog) |   | (catalog) | | | CATALOG --+-+    : ...
//!  +-----------+ | +-----------+   +-----------+ | +-----------+ |
//!                '-------------------------------+---------------'
//!                  unused: deleted                                    the journal
//! ```
//!
//! A [`Transaction`] appends blocks and then a catalog to the journal, syncs it, and renames it to
//! `00000008.pack`. That rename is the only step that changes what the store opens as. So opening
//! needs no lock, and a crash leaves the old release or the new one.

pub(crate) mod inventory;
pub(crate) mod journal;
mod snapshot;
pub(crate) mod steps;
mod transaction;

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fs, io};

pub(crate) use snapshot::{Snapshot, Trust};
pub(crate) use transaction::Transaction;

use crate::disk::{Folder, Lock};
use crate::error::At;
use crate::format::block::BUILTIN;
use crate::format::catalog::{Catalog, Origin};
use crate::format::encode::encode_catalog;
use crate::format::manifest::Release;
use crate::job::{Reporter, lock};
use crate::read::packs::{DamageLog, Pack, Packs};
use crate::read::{Content, map};
use crate::{Bundle, Error, Result};

const LOCK: &str = "lock";
/// The empty file that tells the next update to check every block.
const DAMAGED: &str = "damaged";

fn pack_name(number: u32) -> String {
    format!("{number:08}.pack")
}

/// A store's folder and the app's built-in file. The clones of an updater share one.
pub(crate) struct Store {
    folder: Folder,
    /// For an app that has no built-in file, a catalog with no groups and no pack.
    pub(crate) builtin: Arc<Packs>,
    /// What the last [`load`](Self::load) found, for a frame loop to read without I/O.
    installed: Mutex<Installed>,
    /// Held for all of a load, so that an older result never replaces a newer one.
    loading: Mutex<()>,
}

#[derive(Clone)]
pub(crate) struct Installed {
    pub(crate) packs: Arc<Packs>,
    /// See [`Snapshot::is_lost`].
    pub(crate) is_lost: bool,
}

impl Store {
    pub(crate) fn new(folder: Folder, builtin: Option<Bundle>) -> Result<Self> {
        let builtin = match builtin.map(|bundle| bundle.content) {
            None => Arc::new(no_release(&folder.path)?),
            Some(Content::Packs(packs)) if packs.store.is_none() => packs,
            Some(_) => {
                let reason = "it must come from a built-in file";
                return Err(Error::invalid("the built-in bundle", reason));
            }
        };
        let installed = Mutex::new(Installed {
            packs: builtin.clone(),
            is_lost: false,
        });
        Ok(Self {
            folder,
            builtin,
            installed,
            loading: Mutex::default(),
        })
    }

    pub(crate) fn installed(&self) -> Installed {
        lock(&self.installed).clone()
    }

    /// Waits to be the store's only writer.
    pub(crate) fn lock(&self, reporter: &Reporter) -> Result<Lock> {
        self.folder.lock(LOCK, reporter)
    }

    /// Reads the store as it is now. With no `trust`, a release counts whoever signed it.
    pub(crate) fn load(&self, trust: Option<&Trust>) -> Result<Snapshot> {
        let _loading = lock(&self.loading);
        let mut snapshot = loop {
            let numbers = self.pack_numbers()?;
            let snapshot = self.open_packs(&numbers)?;
            // Another process may have switched releases meanwhile, and deleted some of these packs.
            if self.pack_numbers()?.last() == numbers.last() {
                break snapshot;
            }
        };
        snapshot.choose_release(trust)?;
        let installed = Installed {
            packs: Arc::new(snapshot.active_packs()),
            is_lost: snapshot.is_lost(),
        };
        // The old packs are unmapped outside the lock that the frame loop takes.
        let _old = std::mem::replace(&mut *lock(&self.installed), installed);
        Ok(snapshot)
    }

    /// In rising order.
    fn pack_numbers(&self) -> Result<Vec<u32>> {
        let number = |name: &String| {
            let number = name.get(..8)?.parse().ok()?;
            (number != BUILTIN && *name == pack_name(number)).then_some(number)
        };
        let mut numbers: Vec<u32> = self.folder.names()?.iter().filter_map(number).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }

    /// Maps the newest pack and those that its catalog uses, or all if that is unreadable.
    fn open_packs(&self, numbers: &[u32]) -> Result<Snapshot> {
        let mut snapshot = Snapshot {
            folder: self.folder.clone(),
            active: self.builtin.catalog.clone(),
            builtin: self.builtin.catalog.clone(),
            stored: None,
            packs: self.builtin.packs.clone(),
            next_pack: numbers.last().map_or(1, |newest| newest + 1),
            is_saved: numbers.is_empty(),
            needs_repair: self.folder.path.join(DAMAGED).exists(),
        };
        for &number in numbers.iter().rev() {
            if snapshot.is_unused(number) {
                continue;
            }
            let path = self.folder.path.join(pack_name(number));
            let bytes = match map::whole(&path) {
                Err(Error::Io { error, .. }) if error.kind() == io::ErrorKind::NotFound => continue,
                bytes => bytes?,
            };
            let parse = || Catalog::parse(&bytes, &path).map(Arc::new);
            snapshot.stored.get_or_insert_with(parse);
            snapshot.packs.push(Pack {
                number,
                path,
                bytes,
            });
        }
        Ok(snapshot)
    }

    /// Loads the store, and deletes the packs that its catalog does not use. That needs no lock: an
    /// update builds only on the newest catalog, so no later one can use them.
    ///
    /// A pack that cannot be deleted, as on Windows while a `Bundle` maps it, waits for the next call.
    pub(crate) fn load_and_clean(&self, trust: &Trust) -> Result<()> {
        let snapshot = self.load(Some(trust))?;
        let mut unused = self.pack_numbers()?;
        unused.retain(|&number| snapshot.is_unused(number));
        // The rename that made them unused must be durable before they go.
        if !unused.is_empty() && self.folder.sync().is_ok() {
            for number in unused {
                let _ = self.folder.remove(pack_name(number));
            }
        }
        Ok(())
    }
}

/// What a game has before its first download, if it has no built-in file.
fn no_release(path: &Path) -> Result<Packs> {
    let empty = Release {
        manifest: Default::default(),
        bytes: Default::default(),
    };
    let encoded = encode_catalog(&empty, Origin::default(), |_| None);
    let mut catalog = Catalog::parse(&encoded.into(), path)?;
    catalog.summary.groups.clear();
    Ok(Packs {
        catalog: Arc::new(catalog),
        packs: Vec::new(),
        store: None,
    })
}

impl DamageLog for Folder {
    fn path(&self) -> &Path {
        &self.path
    }

    /// If the note cannot be written, the next read that meets the damage tries again.
    fn note_damage(&self) {
        let _ = self.create().and_then(|()| self.append_to(DAMAGED, 0));
    }
}

impl Bundle {
    /// Opens the release that a store and its built-in file add up to, for a tool to look into.
    ///
    /// It asks for no key, so a game uses [`Updater::installed`](crate::Updater::installed) instead.
    ///
    /// # Errors
    ///
    /// [`Error::Damaged`] if the store's index is unreadable, where an updater would fall back on
    /// the built-in release. [`Error::Invalid`] if the store holds no release, or needs a built-in
    /// file that is not given.
    pub fn open_store(store: impl AsRef<Path>, builtin: impl Into<Option<Self>>) -> Result<Self> {
        let (path, builtin) = (store.as_ref(), builtin.into());
        fs::metadata(path).at(path)?;
        let preference = builtin.as_ref().map(|builtin| builtin.preference.clone());
        let store = Store::new(Folder::new(path), builtin)?;
        let snapshot = store.load(None)?;
        let stored = snapshot.stored.transpose()?;
        if snapshot.active.summary.groups.is_empty() {
            let reason = match stored {
                Some(_) => "its release takes assets from a built-in file, which must be given",
                None => "it holds no release",
            };
            return Err(Error::invalid(path.display(), reason));
        }
        Ok(Self {
            content: Content::Packs(store.installed().packs),
            preference: preference.unwrap_or_default(),
        })
    }
}
