//! The end of a pack, which says what one release holds and where its blocks are on this device.
//!
//! ```text
//! | magic | blocks | manifest | index | summary | footer |
//!                  '------------- catalog --------------'
//! ```
//!
//! It is parsed from the end backwards. Reading an asset needs the index, and not the manifest.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bytes::{Buf, Bytes};
use serde::{Deserialize, Serialize};

use super::index::{Index, Lengths};
use super::{Damage, Magic, check_version, checksum};
use crate::name::Preference;
use crate::{Error, Result};

/// The first and the last bytes of a pack.
pub(crate) const MAGIC: Magic = *b"SRTPACK\x01";
/// The summary's length and checksum, and the magic.
const FOOTER: usize = 24;
/// What [`Error::Damaged`] calls any part of a catalog.
pub(crate) const NAME: &str = "the catalog";

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Summary {
    pub(crate) origin: Origin,
    /// The store's packs that the index points into.
    pub(crate) packs: Vec<u32>,
    /// This list and the next two are sorted.
    pub(crate) groups: Vec<String>,
    pub(crate) variants: Vec<String>,
    pub(crate) missing: Vec<Missing>,
    pub(crate) lengths: Lengths,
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
    /// In a store: the id of the built-in pack that the index was made for.
    pub(crate) builtin: Option<u64>,
}

/// A kind of entry that is not on this device: its group, its variant, and all the variants that its
/// name has. There are few kinds, so asking whether a group is here needs no walk of the index.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(crate) struct Missing {
    pub(crate) group: String,
    pub(crate) variant: String,
    pub(crate) among: Vec<String>,
}

impl Summary {
    pub(crate) fn has_group(&self, group: &str, preference: &Preference) -> bool {
        let rest = &self.missing[self.missing.partition_point(|kind| *kind.group < *group)..];
        let mut kinds = rest.iter().take_while(|kind| kind.group == group);
        let known = self.groups.binary_search_by_key(&group, String::as_str);
        known.is_ok()
            && !kinds.any(|kind| preference.choose(&kind.among, |v| v) == Some(&kind.variant))
    }
}

pub(crate) struct Catalog {
    pub(crate) path: PathBuf,
    pub(crate) id: u64,
    pub(crate) summary: Summary,
    pub(crate) index: Index,
    manifest: Bytes,
    /// The hash of the block at each of the index's locations, once a game has asked for one.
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
            index: Index::new(summary.lengths, take(summary.lengths.size())?),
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
