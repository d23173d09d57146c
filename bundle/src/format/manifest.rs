//! A release's list of assets: each one's blocks by hash, and where the site has them.
//!
//! Nothing in an entry depends on any other entry, and the site's files never change. So the
//! manifests of two releases differ only where the releases do, and one is a small delta from the other.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::block::{self, BLOCK};
use super::{Damage, Magic, catalog::Catalog};
use crate::name::{self, BASE, MAX_LABELS};

const MAGIC: Magic = *b"SRTLIST\x01";

/// The largest manifest (a site's `.index` file, expanded) in bytes: over a million assets.
pub const MAX_INDEX_SIZE: usize = 256 << 20;

/// The most bytes that one delta is made from. It gives at most [`BLOCK`].
pub(crate) const MAX_BASE: usize = 8 * BLOCK;

/// BLAKE3.
pub(crate) type Hash = [u8; 32];

pub(crate) fn hash(bytes: &[u8]) -> Hash {
    blake3::hash(bytes).into()
}

#[derive(Debug, Default, Deserialize, Serialize)]
pub(crate) struct Manifest {
    pub(crate) files: BTreeMap<FileId, SiteFile>,
    /// Sorted by name, then variant.
    pub(crate) assets: Vec<Asset>,
    /// Each comes after those that give its base, so that a chain is found in one pass.
    pub(crate) deltas: Vec<Delta>,
}

/// The release that first published a data file's content, and a number that tells it from others.
pub(crate) type FileId = (u64, u32);

/// An immutable file of the site.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct SiteFile {
    pub(crate) hash: Hash,
    pub(crate) size: u64,
}

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Asset {
    pub(crate) name: String,
    /// Empty for the plain entry.
    pub(crate) variant: String,
    pub(crate) group: String,
    pub(crate) size: u64,
    pub(crate) blocks: Vec<Block>,
}

#[derive(Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Block {
    pub(crate) hash: Hash,
    /// `None` in a release that was packed and never published.
    pub(crate) whole: Option<Span>,
}

/// Blocks laid end to end, compressed against other blocks laid end to end.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Delta {
    pub(crate) base: Vec<Hash>,
    /// With their sizes.
    pub(crate) blocks: Vec<(Hash, u32)>,
    pub(crate) span: Span,
}

/// A part of a data file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub(crate) struct Span {
    pub(crate) file: FileId,
    pub(crate) offset: u32,
    pub(crate) len: u32,
}

impl Span {
    pub(crate) fn range(self) -> std::ops::Range<u64> {
        self.offset.into()..u64::from(self.offset) + u64::from(self.len)
    }

    /// Its part of the bytes of its `file`.
    pub(crate) fn cut(self, file: &[u8]) -> &[u8] {
        &file[self.offset as usize..][..self.len as usize]
    }
}

impl Delta {
    /// Each block that it gives, with its offset among them and its size.
    pub(crate) fn sized_blocks(&self) -> impl Iterator<Item = (&Hash, usize, usize)> {
        self.blocks.iter().scan(0, |end, (hash, size)| {
            let offset = std::mem::replace(end, *end + *size as usize);
            Some((hash, offset, *size as usize))
        })
    }
}

impl Asset {
    /// Each block, with its size.
    pub(crate) fn sized_blocks(&self) -> impl Iterator<Item = (&Block, usize)> {
        let sizes = (0..).map(|nth| block::size(self.size, nth));
        self.blocks.iter().zip(sizes)
    }

    pub(crate) fn key(&self) -> (&str, &str) {
        (&self.name, &self.variant)
    }
}

impl Manifest {
    /// The entries of each name.
    pub(crate) fn names(&self) -> impl Iterator<Item = &[Asset]> {
        self.assets.chunk_by(|a, b| a.name == b.name)
    }

    /// The entries of one name.
    pub(crate) fn entries(&self, name: &str) -> &[Asset] {
        let rest = &self.assets[self.assets.partition_point(|asset| *asset.name < *name)..];
        &rest[..rest.iter().take_while(|asset| asset.name == name).count()]
    }

    /// The entry with the name and the variant of `other`.
    pub(crate) fn find(&self, other: &Asset) -> Option<&Asset> {
        let position = self.assets.binary_search_by_key(&other.key(), Asset::key);
        self.assets.get(position.ok()?)
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.assets.iter().flat_map(|asset| &asset.blocks)
    }

    pub(crate) fn spans(&self) -> impl Iterator<Item = Span> {
        let deltas = self.deltas.iter().map(|delta| delta.span);
        self.blocks().filter_map(|block| block.whole).chain(deltas)
    }

    pub(crate) fn groups(&self) -> Vec<String> {
        self.labels(BASE, |asset| &asset.group)
    }

    pub(crate) fn variants(&self) -> Vec<String> {
        self.labels("", |asset| &asset.variant)
    }

    fn labels(&self, always: &str, label: impl Fn(&Asset) -> &str) -> Vec<String> {
        let mut labels = BTreeSet::from([always]);
        labels.extend(self.assets.iter().map(label));
        labels.into_iter().map(String::from).collect()
    }

    /// Checks every invariant that the rest of the crate relies on.
    fn is_sound(&self) -> bool {
        let span = |span: Span| {
            let in_file = |file: &SiteFile| span.range().end <= file.size;
            (1..=BLOCK).contains(&(span.len as usize))
                && self.files.get(&span.file).is_some_and(in_file)
        };
        let delta = |delta: &Delta| {
            let sizes = delta.blocks.iter().map(|&(_, size)| u64::from(size));
            sizes.sum::<u64>() <= BLOCK as u64
        };
        let asset = |asset: &Asset| {
            name::check(&asset.name).is_ok()
                && name::normalize(&asset.variant) == asset.variant
                && asset.blocks.len() as u64 == block::count(asset.size)
        };
        self.assets.is_sorted_by(|a, b| a.key() < b.key())
            && self.assets.iter().all(asset)
            && self.deltas.iter().all(delta)
            && self.spans().all(span)
            && self.groups().len().max(self.variants().len()) <= MAX_LABELS + 1
    }
}

/// A manifest, and the bytes that a head signs.
#[derive(Debug, Default)]
pub(crate) struct Release {
    pub(crate) manifest: Manifest,
    pub(crate) bytes: Bytes,
}

impl Release {
    pub(crate) fn encode(manifest: Manifest) -> crate::Result<Self> {
        let bytes = postcard::to_extend(&manifest, MAGIC.to_vec());
        let bytes = Bytes::from(bytes.expect("plain data always encodes"));
        if bytes.len() > MAX_INDEX_SIZE {
            let reason = format!("its manifest is over the limit of {MAX_INDEX_SIZE} bytes");
            return Err(crate::Error::invalid("the release", reason));
        }
        Ok(Self { manifest, bytes })
    }

    /// The release that a catalog lists.
    pub(crate) fn of(catalog: &Catalog) -> Result<Self, Damage> {
        Self::decode(catalog.manifest()?.clone())
    }

    pub(crate) fn decode(bytes: Bytes) -> Result<Self, Damage> {
        let body = bytes.strip_prefix(&MAGIC);
        let manifest = body.and_then(|body| postcard::from_bytes(body).ok());
        let manifest = manifest.filter(Manifest::is_sound).ok_or(Damage)?;
        Ok(Self { manifest, bytes })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decodes_after(change: fn(&mut Asset)) -> bool {
        let asset = |name: &str| Asset {
            name: name.into(),
            variant: "\u{e9}".into(),
            group: BASE.into(),
            size: 0,
            blocks: Vec::new(),
        };
        let mut manifest = Manifest::default();
        manifest.assets.extend(["a", "b"].map(asset));
        change(&mut manifest.assets[1]);
        Release::decode(Release::encode(manifest).unwrap().bytes).is_ok()
    }

    #[test]
    fn an_asset_that_no_packer_writes_is_refused() {
        assert!(decodes_after(|_| ()));
        assert!(!decodes_after(|asset| asset.name = "a".into()));
        assert!(!decodes_after(|asset| asset.name = "b/../c".into()));
        assert!(!decodes_after(|asset| asset.size = 1));
        // A game's choice of variants is put in NFC, so it could never ask for this one.
        assert!(!decodes_after(|asset| asset.variant = "e\u{301}".into()));
    }
}
