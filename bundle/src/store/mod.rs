//! The folder of downloaded packs.
//!
//! The pack with the highest number holds the store's catalog. Opening takes no lock and writes
//! nothing.

pub(crate) mod inventory;
pub(crate) mod journal;
pub(crate) mod state;

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use self::state::{State, Stored, Trust};
use crate::disk::Folder;
use crate::error::At;
use crate::format::block::BUILTIN;
use crate::format::catalog::Catalog;
use crate::read::packs::{DamageLog, Pack, Packs};
use crate::read::{Content, map};
use crate::{Bundle, Error, Result};

pub(crate) const LOCK: &str = "lock";
/// The empty file that says that the next update must check every block.
pub(crate) const DAMAGED: &str = "damaged";

pub(crate) fn pack_name(number: u32) -> String {
    format!("{number:08}.pack")
}

pub(crate) struct Store {
    pub(crate) folder: Folder,
    builtin: Option<Arc<Packs>>,
}

impl Store {
    pub(crate) fn new(folder: Folder, builtin: Option<&Bundle>) -> Result<Self> {
        let builtin = builtin.map(|bundle| match &bundle.content {
            Content::Packs(packs) if packs.store.is_none() => Ok(packs.clone()),
            _ => Err(Error::invalid(
                "the built-in bundle",
                "it must come from a built-in file",
            )),
        });
        Ok(Self {
            folder,
            builtin: builtin.transpose()?,
        })
    }

    pub(crate) fn needs_repair(&self) -> bool {
        self.folder.path.join(DAMAGED).exists()
    }

    /// The numbers of the packs, in rising order.
    fn numbers(&self) -> Result<Vec<u32>> {
        let number = |name: &String| {
            let number = name.get(..8)?.parse().ok()?;
            (number != BUILTIN && *name == pack_name(number)).then_some(number)
        };
        let mut numbers: Vec<u32> = self.folder.names()?.iter().filter_map(number).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }

    /// With no `trust`, any release counts.
    pub(crate) fn load(&self, trust: Option<&Trust>) -> Result<State> {
        let mut numbers = self.numbers()?;
        let (stored, mut packs) = loop {
            let opened = self.open_packs(&numbers)?;
            // Another process may have switched, and deleted packs from under this one.
            let now = self.numbers()?;
            if now.last() == numbers.last() {
                break opened;
            }
            numbers = now;
        };
        let builtin = self.builtin.as_deref();
        packs.extend(builtin.iter().flat_map(|builtin| builtin.packs.clone()));
        let builtin = builtin.map(|builtin| builtin.catalog.clone());
        let next = numbers.last().map_or(1, |newest| newest + 1);
        State::new(&self.folder, builtin, stored, packs, next, trust)
    }

    fn open_packs(&self, numbers: &[u32]) -> Result<(Stored, Vec<Pack>)> {
        let (mut stored, mut packs) = (None, Vec::new());
        for &number in numbers.iter().rev() {
            if let Some(Ok(catalog)) = &stored
                && !uses(catalog, number)
            {
                continue;
            }
            let path = self.folder.path.join(pack_name(number));
            let bytes = match map::whole(&path) {
                Err(Error::Io { error, .. }) if error.kind() == io::ErrorKind::NotFound => continue,
                bytes => bytes?,
            };
            stored.get_or_insert_with(|| Catalog::parse(&bytes, &path).map(Arc::new));
            packs.push(Pack {
                number,
                path,
                bytes,
            });
        }
        Ok((stored, packs))
    }

    /// Deletes the packs that the store's catalog does not use. That needs no lock, since an update
    /// builds only on the newest catalog, and so no later one can want them.
    pub(crate) fn delete_strays(&self, state: &State) -> Result<()> {
        let Some(Ok(catalog)) = &state.stored else {
            return Ok(());
        };
        let mut strays = self.numbers()?;
        strays.retain(|&number| number < state.next - 1 && !uses(catalog, number));
        if !strays.is_empty() {
            // The rename that made them strays must outlast a power cut before they go.
            self.folder.sync()?;
        }
        for number in strays {
            // Windows keeps a file that some `Bundle` still maps. It goes at the next start.
            let _ = self.folder.remove(pack_name(number));
        }
        Ok(())
    }
}

impl DamageLog for Folder {
    fn path(&self) -> &Path {
        &self.path
    }

    /// A note that cannot be written is written by the next read that meets the damage.
    fn note_damage(&self) {
        let _ =
            fs::create_dir_all(&self.path).and_then(|()| fs::write(self.path.join(DAMAGED), []));
    }
}

fn uses(catalog: &Arc<Catalog>, pack: u32) -> bool {
    catalog.summary.packs.contains(&pack)
}

impl Bundle {
    /// Opens the release that a store and its built-in file add up to, for a tool to look into.
    ///
    /// It asks for no key, so a game uses [`Updater::installed`](crate::Updater::installed) instead.
    /// Where that falls back on the built-in release because the store is damaged, this says so.
    pub fn open_store(store: impl AsRef<Path>, builtin: impl Into<Option<Self>>) -> Result<Self> {
        let (path, builtin) = (store.as_ref(), builtin.into());
        fs::metadata(path).at(path)?;
        let state = Store::new(Folder::new(path), builtin.as_ref())?.load(None)?;
        let stored = state.stored.transpose()?;
        if builtin.is_none() && state.active.catalog.summary.groups.is_empty() {
            let reason = match stored {
                Some(_) => "its release takes assets from a built-in file, which must be given",
                None => "it holds no release",
            };
            return Err(Error::invalid(path.display(), reason));
        }
        let preference = builtin
            .map(|builtin| builtin.preference)
            .unwrap_or_default();
        Ok(Self {
            content: Content::Packs(Arc::new(state.active)),
            preference,
        })
    }
}
