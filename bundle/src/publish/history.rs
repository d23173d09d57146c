//! Reading the releases that a site folder already holds.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::disk::Folder;
use crate::error::At;
use crate::format::head::{self, Signed};
use crate::format::manifest::{Manifest, Release, SiteFile, hash};
use crate::format::{Damage, check_version, wire};
use crate::site::Kind;
use crate::{Error, Result};

/// The file that `publish` and `prune` lock.
pub(super) const LOCK: &str = ".lock";

/// What [`Error::Damaged`] calls a site's manifest, and any other file of a site.
pub(super) const MANIFEST: &str = "the manifest";
pub(super) const DATA: &str = "the data";

/// Every head in a site folder.
pub(super) struct Heads {
    /// Highest release first.
    pub(super) all: Vec<Signed>,
    /// The position in `all` of the file `head`, which players get. It is 0 unless an old head was
    /// put back, or a `publish` was cut short just before it wrote `head`.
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
            .map_err(|Damage| Error::damaged(MANIFEST, &path))?;
        Ok(Self { head, release })
    }

    pub(super) fn number(&self) -> u64 {
        self.head.claims.release
    }

    pub(super) fn manifest(&self) -> &Manifest {
        &self.release.manifest
    }
}

/// The bytes of a site's file, once they have matched its signed hash.
pub(super) fn read_file(path: &Path, file: &SiteFile) -> Result<Vec<u8>> {
    let bytes = fs::read(path).at(path)?;
    if (hash(&bytes), bytes.len() as u64) != (file.hash, file.size) {
        return Err(Error::damaged(DATA, path));
    }
    Ok(bytes)
}
