//! A store's second record of which release it holds, for when the newest pack is damaged or deleted.

use std::fs;

use super::files::{RECEIPT, pack_name, pack_number};
use crate::Result;
use crate::disk::Folder;
use crate::format::catalog::{Catalog, Origin};
use crate::format::encode::encode_catalog;
use crate::format::manifest::{Manifest, Release};

/// On the disk it is a catalog with no assets, which has the pack's file name in place of a manifest.
pub(super) struct Receipt {
    /// The number of the pack that it is for. A receipt can be out of date: version 0.1 adds packs
    /// and writes none, and a power cut may come between a pack and its receipt.
    pub(super) pack: u32,
    /// What that pack's catalog said of its release.
    pub(super) origin: Origin,
}

impl Receipt {
    /// Gives `None` if the file is missing or damaged.
    pub(super) fn read(store: &Folder) -> Option<Self> {
        let bytes = fs::read(store.path.join(RECEIPT)).ok()?;
        let catalog = Catalog::parse(&bytes.into(), &store.path).ok()?;
        let name = catalog.manifest().ok()?;
        let name = str::from_utf8(name).ok()?;
        Some(Self {
            pack: pack_number(name)?,
            origin: catalog.summary.origin,
        })
    }

    pub(super) fn write(self, store: &Folder) -> Result<()> {
        let no_assets = Release {
            manifest: Manifest::default(),
            bytes: pack_name(self.pack).into(),
        };
        let bytes = encode_catalog(&no_assets, self.origin, |_| None);
        // A backup may hold a hard link to the old receipt, so the new one is a new file.
        let _ = store.remove(RECEIPT);
        let file = store.append_to(RECEIPT, 0)?;
        file.append(&bytes)
    }
}
