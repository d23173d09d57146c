//! The names of the files in a store.

use std::collections::BTreeSet;
use std::path::Path;

use crate::Result;
use crate::disk::Folder;
use crate::format::block::BUILTIN;
use crate::read::packs::DamageLog;

/// The empty file that the store's one writer locks.
pub(super) const LOCK: &str = "lock";
/// The empty file that tells the next update to check every block.
pub(super) const DAMAGED: &str = "damaged";
/// The next pack, while it is written.
pub(super) const JOURNAL: &str = "download.part";
/// The file that tells which release the player had, if the newest pack is damaged or deleted.
pub(super) const RECEIPT: &str = "receipt";

pub(super) fn pack_name(number: u32) -> String {
    format!("{number:08}.pack")
}

/// The number in a pack's file name, or `None` for any other name.
pub(super) fn pack_number(name: &str) -> Option<u32> {
    let number = name.get(..8)?.parse().ok()?;
    let is_pack = number != BUILTIN && name == pack_name(number);
    is_pack.then_some(number)
}

/// The numbers of the packs that are in the store now.
pub(super) fn pack_numbers(store: &Folder) -> Result<BTreeSet<u32>> {
    let mut numbers = BTreeSet::new();
    for name in store.names()? {
        let Some(number) = pack_number(&name) else {
            continue;
        };
        let is_dangling_link = matches!(store.path.join(name).try_exists(), Ok(false));
        if !is_dangling_link {
            numbers.insert(number);
        }
    }
    Ok(numbers)
}

impl DamageLog for Folder {
    fn path(&self) -> &Path {
        &self.path
    }

    /// If the note cannot be written, the next read that meets the damage tries again.
    fn note_damage(&self) {
        if self.create().is_ok() {
            let _ = self.append_to(DAMAGED, 0);
        }
    }
}
