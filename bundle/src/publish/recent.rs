//! The releases that a new one has direct deltas from, and their blocks.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::{Path, PathBuf};

use super::audience::Audience;
use super::history::{self, DATA, SiteRelease};
use super::pipeline::read_at;
use crate::error::At;
use crate::format::head::Signed;
use crate::format::manifest::{FileId, Hash, SiteFile, Span};
use crate::format::{Damage, wire};
use crate::site::Kind;
use crate::{Error, Result};

/// How many of the latest releases a new one has direct deltas from.
pub const DELTA_RELEASES: usize = 4;

#[derive(Default)]
pub(super) struct Recent {
    pub(super) site: PathBuf,
    /// Newest first. A release's position here is its *age*.
    pub(super) releases: Vec<SiteRelease>,
    /// The data files of them all.
    pub(super) files: BTreeMap<FileId, SiteFile>,
    pub(super) blocks: HashMap<Hash, OldBlock>,
}

#[derive(PartialEq)]
pub(super) struct OldBlock {
    pub(super) hash: Hash,
    pub(super) size: usize,
    /// Where the newest release that has it keeps it.
    pub(super) whole: Span,
    /// The age of each release that had it, and which players of that release did.
    holders: Vec<(usize, Audience)>,
}

impl OldBlock {
    /// The audiences that had the block in the release of this `age`.
    pub(super) fn holders(&self, age: usize) -> impl Iterator<Item = Audience> {
        let holders = self.holders.iter().filter(move |holder| holder.0 == age);
        holders.map(|holder| holder.1)
    }
}

impl Recent {
    pub(super) fn load(site: &Path, heads: Vec<Signed>) -> Result<Self> {
        let mut recent = Self::default();
        recent.site.push(site);
        for head in heads.into_iter().take(DELTA_RELEASES) {
            let release = SiteRelease::load(site, head)?;
            // Two machines that published one number gave the same ids to different files.
            let agrees = |(id, file)| recent.files.get(id).is_none_or(|known| known == file);
            if release.manifest().files.iter().all(agrees) {
                recent.add(release);
            }
        }
        Ok(recent)
    }

    fn add(&mut self, release: SiteRelease) {
        let manifest = release.manifest();
        for asset in &manifest.assets {
            let holder = (self.releases.len(), Audience::of(asset, manifest));
            for (block, size) in asset.sized_blocks() {
                let Some(whole) = block.whole else { continue };
                let old = self.blocks.entry(block.hash).or_insert(OldBlock {
                    hash: block.hash,
                    size,
                    whole,
                    holders: Vec::new(),
                });
                if !old.holders.contains(&holder) {
                    old.holders.push(holder);
                }
            }
        }
        self.files.extend(&manifest.files);
        self.releases.push(release);
    }

    /// The bytes of a data file, checked.
    pub(super) fn read_file(&self, id: FileId) -> Result<Vec<u8>> {
        history::read_file(&self.path(id), &self.files[&id])
    }

    /// The plain bytes of a block, checked.
    pub(super) fn read_block(&self, block: &OldBlock) -> Result<Vec<u8>> {
        let (Span { offset, len, .. }, path) = (block.whole, self.path(block.whole.file));
        let file = File::open(&path).at(&path)?;
        let wire = read_at(&file, offset.into(), len as usize).at(&path)?;
        let bytes = wire::decode(&wire, &[], &block.hash, block.size);
        bytes.map_err(|Damage| Error::damaged(DATA, &path))
    }

    fn path(&self, id: FileId) -> PathBuf {
        self.site.join(Kind::Data.file_name(&self.files[&id].hash))
    }
}
