//! Deleting the files of a site that its latest releases do not use.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::history::{self, Past};
use super::shelf::UNFINISHED;
use crate::disk::Folder;
use crate::error::At;
use crate::format::head;
use crate::format::manifest::hash;
use crate::job::Reporter;
use crate::site::Kind;
use crate::{Error, Result};

/// What [`prune`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pruned {
    /// The releases that the site still holds, oldest first.
    pub kept: Vec<u64>,
    /// The number of files deleted.
    pub removed_files: usize,
    /// Their size, in bytes.
    pub removed_size: u64,
}

/// Deletes the files of `site` that none of its latest `keep` releases uses.
///
/// It keeps at least two, so that a download begun before the last [`publish`](super::publish())
/// can finish. Players on any older release still update. Files that `publish` did not write stay.
pub fn prune(site: impl AsRef<Path>, keep: usize) -> Result<Pruned> {
    run(&Folder::new(site.as_ref()), keep)
}

pub(crate) fn run(site: &Folder, keep: usize) -> Result<Pruned> {
    if !site.path.join(head::FILE).is_file() {
        return Err(Error::invalid(
            site.path.display(),
            "not a site: it has no head",
        ));
    }
    let _lock = site.lock(history::LOCK, &Reporter::default())?;
    let mut pruned = Pruned {
        kept: Vec::new(),
        removed_files: 0,
        removed_size: 0,
    };
    let mut used = HashSet::new();
    for head in history::heads(&site.path, keep.max(2))? {
        let Past { head, release } = Past::load(&site.path, head)?;
        pruned.kept.insert(0, head.claims.release);
        used.insert(Kind::Head.file_name(&hash(&head.bytes)));
        used.extend(
            head.claims
                .files()
                .map(|file| Kind::Index.file_name(&file.hash)),
        );
        used.extend(
            release
                .manifest
                .files
                .values()
                .map(|file| Kind::Data.file_name(&file.hash)),
        );
    }
    // Heads go first, and for good, so that a run cut short leaves no release without its files.
    for kinds in [&[Kind::Head][..], &[Kind::Index, Kind::Data]] {
        let ours = |name: &str| name.starts_with(UNFINISHED) || kinds.iter().any(|&k| is(k, name));
        for name in site
            .names()?
            .iter()
            .filter(|name| ours(name) && !used.contains(*name))
        {
            let path = site.path.join(name);
            pruned.removed_size += fs::metadata(&path).at(&path)?.len();
            pruned.removed_files += 1;
            site.remove(name)?;
        }
        site.sync()?;
    }
    Ok(pruned)
}

fn is(kind: Kind, name: &str) -> bool {
    let mut hash = [0; 32];
    name.get(..64)
        .is_some_and(|digits| hex::decode_to_slice(digits, &mut hash).is_ok())
        && kind.file_name(&hash) == name
}
