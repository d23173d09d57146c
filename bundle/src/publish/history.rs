//! The releases that a site folder already holds.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::error::At;
use crate::format::head::{self, Signed};
use crate::format::manifest::{Asset, Block, Release, hash};
use crate::format::{Damage, wire};
use crate::job::Reporter;
use crate::site::Kind;
use crate::{Error, Result};

/// What `publish` and `prune` lock.
pub(super) const LOCK: &str = ".lock";

pub(super) struct Past {
    pub(super) head: Signed,
    pub(super) release: Release,
}

/// The site's heads from the newest back, as far as they have not been pruned, and at most `count`.
pub(super) fn heads(site: &Path, count: usize) -> Result<Vec<Signed>> {
    let mut heads = Vec::new();
    let mut next = Some(head::FILE.to_owned());
    while let Some(name) = next.filter(|_| heads.len() < count) {
        let path = site.join(name);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => break,
            bytes => bytes.at(&path)?,
        };
        let head =
            Signed::parse(&bytes).map_err(|reason| Error::invalid(path.display(), reason))?;
        if heads
            .last()
            .is_some_and(|later: &Signed| later.claims.release <= head.claims.release)
        {
            return Err(Error::damaged("an earlier head", &path));
        }
        next = head.claims.previous.map(|hash| Kind::Head.file_name(&hash));
        heads.push(head);
    }
    Ok(heads)
}

/// A new release leans on the files of `recent` ones, and would strand its players if one were gone
/// or damaged.
pub(super) fn check_files(site: &Path, recent: &[Past], reporter: &Reporter) -> Result<()> {
    let files = recent
        .iter()
        .flat_map(|past| past.release.manifest.files.values());
    for expected in files.map(|file| file.hash).collect::<BTreeSet<_>>() {
        reporter.check_cancelled()?;
        let path = site.join(Kind::Data.file_name(&expected));
        if hash(&fs::read(&path).at(&path)?) != expected {
            return Err(Error::damaged("the site's data", &path));
        }
    }
    Ok(())
}

impl Past {
    pub(super) fn load(site: &Path, head: Signed) -> Result<Self> {
        let claims = &head.claims;
        let path = site.join(Kind::Index.file_name(&claims.whole.hash));
        let size = claims.manifest_size as usize;
        let release = wire::decode(&fs::read(&path).at(&path)?, &[], &claims.manifest, size)
            .and_then(|bytes| Release::decode(bytes.into()))
            .map_err(|Damage| Error::damaged("the index", &path))?;
        Ok(Self { head, release })
    }

    /// The entries that `name` had in this release.
    pub(super) fn rivals(&self, name: &str) -> &[Asset] {
        let assets = &self.release.manifest.assets;
        let rest = &assets[assets.partition_point(|asset| *asset.name < *name)..];
        &rest[..rest.iter().take_while(|asset| asset.name == name).count()]
    }

    /// A block's bytes.
    pub(super) fn read(&self, site: &Path, block: &Block, size: usize) -> Result<Vec<u8>> {
        let span = block
            .whole
            .ok_or_else(|| Error::damaged("the index", site))?;
        let path = site.join(Kind::Data.file_name(&self.release.manifest.files[&span.file].hash));
        let mut wire = vec![0; span.len as usize];
        let mut file = File::open(&path).at(&path)?;
        file.seek(SeekFrom::Start(span.offset.into())).at(&path)?;
        file.read_exact(&mut wire).at(&path)?;
        wire::decode(&wire, &[], &block.hash, size)
            .map_err(|Damage| Error::damaged("the site's data", &path))
    }
}
