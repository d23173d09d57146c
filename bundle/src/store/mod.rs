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
//! `00000008.pack`. Only that rename changes what the store opens as. So opening needs no lock, and
//! a crash leaves the old release or the new one.
//!
//! A release's number, head and installed groups are its [`Origin`]. The *receipt* is a copy of the
//! newest pack's. A release is *lost* if its origin is known and it cannot be opened.

pub(crate) mod inventory;
pub(crate) mod journal;
pub(crate) mod scratch;
mod snapshot;
mod transaction;

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

pub(crate) use snapshot::{Snapshot, Trust};
pub(crate) use transaction::Transaction;

use crate::disk::{Folder, Lock};
use crate::error::At;
use crate::format::catalog::{Catalog, Origin};
use crate::format::encode::encode_catalog;
use crate::format::manifest::Release;
use crate::job::{Reporter, lock};
use crate::read::Content;
use crate::read::packs::{DamageLog, Packs};
use crate::{Bundle, Error, Result};

const LOCK: &str = "lock";
/// The empty file that tells the next update to check every block.
const DAMAGED: &str = "damaged";
/// The file that tells which release the player had, if the newest pack is damaged or deleted. It
/// names its pack, since version 0.1 adds packs and leaves the receipt behind, as may a power cut.
const RECEIPT: &str = "receipt";

fn pack_name(number: u32) -> String {
    format!("{number:08}.pack")
}

/// A store as one app sees it. The clones of an updater share one.
pub(crate) struct Store {
    pub(crate) trust: Trust,
    /// What the last [`load`](Self::load) found, for a frame loop to read without I/O.
    last: Mutex<Arc<Snapshot>>,
    /// Held for all of a load, so that an older result never replaces a newer one.
    loading: Mutex<()>,
}

impl Store {
    pub(crate) fn open(folder: &Folder, builtin: Option<Bundle>, trust: Trust) -> Result<Self> {
        let builtin = builtin_packs(builtin, &folder.path)?;
        let snapshot = Snapshot::load(folder, &builtin, Some(&trust))?;
        snapshot.tidy();
        Ok(Self {
            trust,
            last: Mutex::new(Arc::new(snapshot)),
            loading: Mutex::default(),
        })
    }

    pub(crate) fn last(&self) -> Arc<Snapshot> {
        lock(&self.last).clone()
    }

    /// Waits to be the store's only writer.
    pub(crate) fn lock(&self, reporter: &Reporter) -> Result<Lock> {
        self.last().folder.lock(LOCK, reporter)
    }

    /// Reads the store as it is now.
    pub(crate) fn load(&self) -> Result<Arc<Snapshot>> {
        // Holding `old` has its packs unmapped outside the lock that the frame loop takes.
        let (_loading, old) = (lock(&self.loading), self.last());
        let new = Snapshot::load(&old.folder, &old.builtin, Some(&self.trust))?;
        *lock(&self.last) = Arc::new(new);
        Ok(self.last())
    }
}

/// The app's built-in file. For an app that has none, that is a catalog with no groups and no pack.
fn builtin_packs(builtin: Option<Bundle>, store: &Path) -> Result<Arc<Packs>> {
    match builtin.map(|bundle| bundle.content) {
        Some(Content::Packs(packs)) if packs.store.is_none() => Ok(packs),
        Some(_) => {
            let reason = "it must come from a built-in file";
            Err(Error::invalid("the built-in bundle", reason))
        }
        None => {
            let bytes = empty_catalog(Origin::default(), String::new());
            let mut catalog = Catalog::parse(&bytes.into(), store)?;
            catalog.summary.groups.clear();
            Ok(Arc::new(Packs {
                catalog: Arc::new(catalog),
                packs: Vec::new(),
                store: None,
            }))
        }
    }
}

/// A catalog that lists no assets, and has `note` in place of a manifest.
fn empty_catalog(origin: Origin, note: String) -> Vec<u8> {
    let (manifest, bytes) = (Default::default(), note.into());
    encode_catalog(&Release { manifest, bytes }, origin, |_| None)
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
    /// ```no_run
    /// use sortie_bundle::Bundle;
    ///
    /// let assets = Bundle::open_store("store", Bundle::open("game.pack")?)?;
    /// println!("release {}", assets.release());
    /// # Ok::<(), sortie_bundle::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Damaged`] if the store's catalog is unreadable, where an updater would fall back on
    /// the built-in release. [`Error::Invalid`] if the store holds no release, needs a built-in
    /// file that is not given, or has lost its newest pack.
    pub fn open_store(store: impl AsRef<Path>, builtin: impl Into<Option<Self>>) -> Result<Self> {
        let (path, builtin) = (store.as_ref(), builtin.into());
        fs::metadata(path).at(path)?;
        let preference = builtin.as_ref().map(|builtin| builtin.preference.clone());
        let snapshot = Snapshot::load(&Folder::new(path), &builtin_packs(builtin, path)?, None)?;
        let (is_lost, stored) = (snapshot.is_lost(), snapshot.stored.transpose()?);
        if is_lost || snapshot.active.catalog.summary.groups.is_empty() {
            let reason = match stored {
                None if !is_lost => "it holds no release",
                _ => "its release needs a built-in file that was not given, or a pack that is gone",
            };
            return Err(Error::invalid(path.display(), reason));
        }
        Ok(Self {
            content: Content::Packs(snapshot.active),
            preference: preference.unwrap_or_default(),
        })
    }
}
