//! The releases that a new one has direct deltas from, and their blocks.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::{Path, PathBuf};

use super::audience::Audience;
use super::files::read_at;
use super::history::{self, SiteRelease};
use crate::error::At;
use crate::format::head::Signed;
use crate::format::manifest::{FileId, Hash, Manifest, SiteFile, Span};
use crate::format::{Damage, wire};
use crate::site::Kind;
use crate::{DamagedPart, Error, Result};

/// How many of the latest releases a new one has direct deltas from.
pub const DELTA_RELEASES: usize = 4;

/// The latest releases of a site: up to [`DELTA_RELEASES`] of them.
#[derive(Default)]
pub(super) struct Recent {
    pub(super) site: PathBuf,
    /// Newest first. A release's position here is its *age*.
    pub(super) releases: Vec<SiteRelease>,
    /// The data files of them all.
    pub(super) files: BTreeMap<FileId, SiteFile>,
    pub(super) blocks: HashMap<Hash, OldBlock>,
}

/// A block of a recent release.
#[derive(PartialEq)]
pub(super) struct OldBlock {
    pub(super) hash: Hash,
    pub(super) size: usize,
    /// Where the newest release that has it keeps it.
    pub(super) whole: Span,
    holders: Vec<Holder>,
}

/// Players who have a block: those in `audience`, of the release of this `age`.
#[derive(Clone, Copy, PartialEq)]
struct Holder {
    age: usize,
    audience: Audience,
}

impl OldBlock {
    /// The audiences that had the block in the release of this `age`.
    pub(super) fn holders(&self, age: usize) -> impl Iterator<Item = Audience> {
        let holders = self.holders.iter().filter(move |holder| holder.age == age);
        holders.map(|holder| holder.audience)
    }
}

impl Recent {
    /// Reads the releases of the first `heads`, which are sorted newest first.
    pub(super) fn load(site: &Path, heads: Vec<Signed>) -> Result<Self> {
        let mut recent = Self {
            site: site.into(),
            ..Self::default()
        };
        for head in heads.into_iter().take(DELTA_RELEASES) {
            let release = SiteRelease::load(site, head)?;
            if recent.agrees_with(release.manifest()) {
                recent.add(release);
            }
        }
        Ok(recent)
    }

    /// The site's last release, which has the age 0. `None` if the site is empty.
    pub(super) fn last(&self) -> Option<&SiteRelease> {
        self.releases.first()
    }

    /// Whether each file id in `manifest` means the same file as it does in the newer releases. Two
    /// machines that published one release number gave the same ids to different files.
    fn agrees_with(&self, manifest: &Manifest) -> bool {
        manifest
            .files
            .iter()
            .all(|(id, file)| self.files.get(id).is_none_or(|known| known == file))
    }

    /// Adds a release that is older than those before it.
    fn add(&mut self, release: SiteRelease) {
        let age = self.releases.len();
        let manifest = release.manifest();
        for asset in &manifest.assets {
            let audience = Audience::of(asset, manifest);
            let holder = Holder { age, audience };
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
        let span = block.whole;
        let path = self.path(span.file);
        let file = File::open(&path).at(&path)?;
        let wire = read_at(&file, span.offset.into(), span.len as usize).at(&path)?;
        let bytes = wire::decode(&wire, &[], &block.hash, block.size);
        bytes.map_err(|Damage| Error::damaged(DamagedPart::Data, &path))
    }

    fn path(&self, id: FileId) -> PathBuf {
        self.site.join(Kind::Data.file_name(&self.files[&id].hash))
    }
}
