//! Reading the releases that a site folder already holds.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::disk::Folder;
use crate::error::At;
use crate::format::head::{self, Signed};
use crate::format::manifest::{FileId, Manifest, Release, SiteFile, hash};
use crate::format::{Damage, check_version, wire};
use crate::site::Kind;
use crate::{Error, Result};

/// The file that `publish` and `prune` lock.
pub(super) const LOCK: &str = ".lock";

/// How many of the latest releases a new one has direct deltas from.
pub const DELTA_RELEASES: usize = 4;

/// Every head in a site folder.
pub(super) struct Heads {
    /// Highest release first.
    pub(super) all: Vec<Signed>,
    /// The position in `all` of the file `head`, which players get. It is 0 unless an old head was
    /// put back, or a `publish` was cut short at its last step.
    pub(super) live: Option<usize>,
}

impl Heads {
    pub(super) fn read(site: &Folder) -> Result<Self> {
        let (mut heads, mut live) = (BTreeMap::new(), None);
        for name in site.names()? {
            if name == head::FILE || Kind::Head.matches(&name) {
                let path = site.path.join(&name);
                let bytes = fs::read(&path).at(&path)?;
                check_version(&bytes, &head::MAGIC, path.display())?;
                let head = Signed::parse(&bytes)
                    .map_err(|reason| Error::invalid(path.display(), reason))?;
                let key = (Reverse(head.claims.release), hash(&head.bytes));
                live = live.or((name == head::FILE).then_some(key));
                heads.insert(key, head);
            }
        }
        let live = heads.keys().position(|key| Some(*key) == live);
        let all = heads.into_values().collect();
        Ok(Self { all, live })
    }
}

/// A release that is on the site.
pub(super) struct SiteRelease {
    pub(super) head: Signed,
    pub(super) release: Release,
}

impl SiteRelease {
    pub(super) fn load(site: &Path, head: Signed) -> Result<Self> {
        let claims = &head.claims;
        let path = site.join(Kind::Manifest.file_name(&claims.whole.hash));
        let size = claims.manifest_size as usize;
        let release = wire::decode(&fs::read(&path).at(&path)?, &[], &claims.manifest, size)
            .and_then(|bytes| Release::decode(bytes.into()))
            .map_err(|Damage| Error::damaged("the manifest", &path))?;
        Ok(Self { head, release })
    }

    pub(super) fn number(&self) -> u64 {
        self.head.claims.release
    }

    pub(super) fn manifest(&self) -> &Manifest {
        &self.release.manifest
    }
}

/// The releases that a new one has direct deltas from.
#[derive(Default)]
pub(super) struct Recent {
    /// Newest first. A release's position here is its *age*.
    pub(super) releases: Vec<SiteRelease>,
    /// The data files of them all.
    pub(super) files: BTreeMap<FileId, SiteFile>,
}

impl Recent {
    pub(super) fn load(site: &Path, heads: Vec<Signed>) -> Result<Self> {
        let mut recent = Self::default();
        for head in heads.into_iter().take(DELTA_RELEASES) {
            let release = SiteRelease::load(site, head)?;
            let files = &release.manifest().files;
            // Two machines that published one number gave the same ids to different files.
            let agrees = |(id, file)| recent.files.get(id).is_none_or(|known| known == file);
            if files.iter().all(agrees) {
                recent.files.extend(files);
                recent.releases.push(release);
            }
        }
        Ok(recent)
    }
}

/// The bytes of a site's file, once they have matched its signed hash.
pub(super) fn read_file(site: &Path, kind: Kind, file: &SiteFile) -> Result<Vec<u8>> {
    let path = site.join(kind.file_name(&file.hash));
    let bytes = fs::read(&path).at(&path)?;
    if (hash(&bytes), bytes.len() as u64) != (file.hash, file.size) {
        return Err(Error::damaged("the data", &path));
    }
    Ok(bytes)
}
