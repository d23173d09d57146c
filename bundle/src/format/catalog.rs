//! The end of a pack, which says what one release holds and where its blocks lie on this device.
//!
//! From the end backwards: a footer, a summary, the index, the manifest. Reading needs no manifest.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bytes::{Buf, Bytes};
use serde::{Deserialize, Serialize};

use super::index::{Index, Shape};
use super::{Damage, Magic, check_version, checksum};
use crate::name::Preference;
use crate::{Error, Result};

/// The first and the last bytes of a pack.
pub(crate) const MAGIC: Magic = *b"SRTPACK\x01";
/// The summary's length and checksum, and the magic.
const FOOTER: usize = 24;
/// What [`Error::Damaged`] calls any part of a catalog.
pub(crate) const NAME: &str = "the index";

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Summary {
    pub(crate) origin: Origin,
    /// The store's packs that the index points into.
    pub(crate) packs: Vec<u32>,
    /// This list and the next two are sorted.
    pub(crate) groups: Vec<String>,
    pub(crate) variants: Vec<String>,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) shape: Shape,
    /// With this in it, the summary's own checksum tells one pack from another.
    pub(crate) index_checksum: u64,
    pub(crate) manifest_size: u64,
    pub(crate) manifest_checksum: u64,
}

/// The facts about an installed release that its manifest does not give.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Origin {
    pub(crate) release: u64,
    /// The signed head, or nothing for a release that was packed and never published.
    pub(crate) head: Vec<u8>,
    /// The groups that every update must cover, sorted.
    pub(crate) installed: Vec<String>,
    /// In a store: the id of the built-in pack that the index was made beside.
    pub(crate) builtin: Option<u64>,
}

/// Stands for all the absent entries that have this group and variant, and whose names have these
/// variants in all. There are few, so asking whether a group is here needs no walk of the index.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(crate) struct Gap {
    pub(crate) group: String,
    pub(crate) variant: String,
    pub(crate) among: Vec<String>,
}

impl Summary {
    pub(crate) fn has_group(&self, group: &str, preference: &Preference) -> bool {
        let from = self.gaps.partition_point(|gap| *gap.group < *group);
        let mut gaps = self.gaps[from..]
            .iter()
            .take_while(|gap| gap.group == group);
        self.groups
            .binary_search_by(|known| known.as_str().cmp(group))
            .is_ok()
            && !gaps.any(|gap| preference.choose(&gap.among, |v| v) == Some(&gap.variant))
    }
}

pub(crate) struct Catalog {
    pub(crate) path: PathBuf,
    #[cfg_attr(not(feature = "update"), expect(dead_code))]
    pub(crate) id: u64,
    pub(crate) summary: Summary,
    pub(crate) index: Index,
    manifest: Bytes,
    /// Each entry's hash, once a game has asked for one.
    #[cfg_attr(not(any(feature = "pack", feature = "update")), expect(dead_code))]
    pub(crate) hashes: OnceLock<Result<Vec<[u8; 32]>, Damage>>,
}

impl Catalog {
    /// Reads the catalog that `pack` ends with.
    pub(crate) fn parse(pack: &Bytes, path: &Path) -> Result<Self> {
        Self::split(pack.clone(), path).map_err(|Damage| {
            if pack.starts_with(&MAGIC) || pack.ends_with(&MAGIC) {
                return Error::damaged(NAME, path);
            }
            let newer = check_version(pack, &MAGIC, path.display()).err();
            newer.unwrap_or_else(|| Error::invalid(path.display(), "not a pack"))
        })
    }

    fn split(mut pack: Bytes, path: &Path) -> Result<Self, Damage> {
        let mut take = |len: u64| {
            let at = (pack.len() as u64).checked_sub(len).ok_or(Damage)?;
            Ok(pack.split_off(at as usize))
        };
        let mut footer = take(FOOTER as u64)?;
        let (summary, id) = (take(footer.get_u64_le())?, footer.get_u64_le());
        if footer[..] != MAGIC || checksum(&summary) != id {
            return Err(Damage);
        }
        let summary: Summary = postcard::from_bytes(&summary).map_err(|_| Damage)?;
        Ok(Self {
            path: path.into(),
            id,
            index: Index::new(summary.shape, take(summary.shape.size())?),
            manifest: take(summary.manifest_size)?,
            hashes: OnceLock::new(),
            summary,
        })
    }

    /// The release's manifest, as the site has it.
    pub(crate) fn manifest(&self) -> Result<&Bytes, Damage> {
        let sound = checksum(&self.manifest) == self.summary.manifest_checksum;
        sound.then_some(&self.manifest).ok_or(Damage)
    }
}
