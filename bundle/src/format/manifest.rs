//! A release's list of assets: each one's blocks by hash, and where the site has them.
//!
//! Nothing in an entry depends on any other entry, and the site's files never change. So the
//! manifests of two releases differ only where the releases do, and one is a small delta from the other.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::block::{self, BLOCK};
use super::catalog::Catalog;
use super::{Damage, Magic};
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
    /// The site's data files that the spans point into.
    pub(crate) files: BTreeMap<FileId, SiteFile>,
    /// Sorted by name, then variant.
    pub(crate) assets: Vec<Asset>,
    /// Each comes after those that give its base, so that a chain is found in one pass.
    pub(crate) deltas: Vec<Delta>,
}

/// What a manifest calls one of the site's data files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub(crate) struct FileId {
    /// The release that first published the file's content.
    pub(crate) release: u64,
    /// What tells the file from others.
    pub(crate) number: u32,
}

/// An immutable file of the site.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct SiteFile {
    pub(crate) hash: Hash,
    pub(crate) size: u64,
}

/// One variant of one name, which is also called an *entry*.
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
    /// Where the site has the block on its own. `None` in a release that was packed and never
    /// published.
    pub(crate) whole: Option<Span>,
}

/// Blocks laid end to end, compressed against other blocks laid end to end.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Delta {
    /// The blocks that a player must have to apply it.
    pub(crate) base: Vec<Hash>,
    /// The blocks that it gives.
    pub(crate) blocks: Vec<DeltaBlock>,
    pub(crate) span: Span,
}

/// One of the blocks that a delta gives.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct DeltaBlock {
    pub(crate) hash: Hash,
    pub(crate) size: u32,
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
        let start = u64::from(self.offset);
        start..start + u64::from(self.len)
    }

    /// Its part of the bytes of its `file`.
    pub(crate) fn cut(self, file: &[u8]) -> &[u8] {
        &file[self.offset as usize..][..self.len as usize]
    }
}

impl Delta {
    /// Each block that it gives, with its offset among them and its size.
    pub(crate) fn sized_blocks(&self) -> impl Iterator<Item = (&Hash, usize, usize)> {
        self.blocks.iter().scan(0, |next_offset, block| {
            let offset = *next_offset;
            let size = block.size as usize;
            *next_offset += size;
            Some((&block.hash, offset, size))
        })
    }

    /// Whether it gives no more than one block's worth of bytes.
    fn is_sound(&self) -> bool {
        let size: u64 = self.blocks.iter().map(|block| u64::from(block.size)).sum();
        size <= BLOCK as u64
    }
}

impl Asset {
    /// Each block, with its size.
    pub(crate) fn sized_blocks(&self) -> impl Iterator<Item = (&Block, usize)> {
        let sizes = (0..).map(|nth| block::size(self.size, nth));
        self.blocks.iter().zip(sizes)
    }

    /// The name and the variant, by which a manifest is sorted.
    pub(crate) fn key(&self) -> (&str, &str) {
        (&self.name, &self.variant)
    }

    /// Whether a game could ask for it, and it has the right number of blocks for its size.
    fn is_sound(&self) -> bool {
        name::check(&self.name).is_ok()
            && name::normalize(&self.variant) == self.variant
            && self.blocks.len() as u64 == block::count(self.size)
    }
}

impl Manifest {
    /// The entries of each name.
    pub(crate) fn names(&self) -> impl Iterator<Item = &[Asset]> {
        self.assets.chunk_by(|asset, next| asset.name == next.name)
    }

    /// The entries of one name.
    pub(crate) fn entries(&self, name: &str) -> &[Asset] {
        let first = self
            .assets
            .partition_point(|asset| asset.name.as_str() < name);
        let rest = &self.assets[first..];
        let count = rest.iter().take_while(|asset| asset.name == name).count();
        &rest[..count]
    }

    /// The entry with the name and the variant of `other`.
    pub(crate) fn find(&self, other: &Asset) -> Option<&Asset> {
        let position = self.assets.binary_search_by_key(&other.key(), Asset::key);
        self.assets.get(position.ok()?)
    }

    /// Every block of every asset. A block that several assets share comes once for each.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.assets.iter().flat_map(|asset| &asset.blocks)
    }

    /// The span of every whole block and of every delta.
    pub(crate) fn spans(&self) -> impl Iterator<Item = Span> {
        let wholes = self.blocks().filter_map(|block| block.whole);
        let deltas = self.deltas.iter().map(|delta| delta.span);
        wholes.chain(deltas)
    }

    /// The groups, sorted. `base` is always among them.
    pub(crate) fn groups(&self) -> Vec<String> {
        self.labels(BASE, |asset| &asset.group)
    }

    /// The variants, sorted. That of the plain entries, `""`, is always among them.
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
        // The one more is for the group `base`, and for the plain variant.
        let max_labels = MAX_LABELS + 1;
        self.assets
            .is_sorted_by(|asset, next| asset.key() < next.key())
            && self.assets.iter().all(Asset::is_sound)
            && self.deltas.iter().all(Delta::is_sound)
            && self.spans().all(|span| self.is_span_sound(span))
            && self.groups().len() <= max_labels
            && self.variants().len() <= max_labels
    }

    /// Whether `span` has a length that a block could have, and lies within a listed file.
    fn is_span_sound(&self, span: Span) -> bool {
        let Some(file) = self.files.get(&span.file) else {
            return false;
        };
        (1..=BLOCK).contains(&(span.len as usize)) && span.range().end <= file.size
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
        let body = bytes.strip_prefix(&MAGIC).ok_or(Damage)?;
        let manifest: Manifest = postcard::from_bytes(body).map_err(|_| Damage)?;
        if !manifest.is_sound() {
            return Err(Damage);
        }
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
        let release = Release::encode(manifest).unwrap();
        Release::decode(release.bytes).is_ok()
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
