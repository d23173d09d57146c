//! Deleting the files of a site that its latest releases do not use, and checking those that they do.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use super::history::{self, Heads, SiteRelease};
use super::writer::UNFINISHED;
use crate::disk::Folder;
use crate::error::At;
use crate::format::head::Signed;
use crate::format::manifest::{SiteFile, hash};
use crate::job::Reporter;
use crate::site::Kind;
use crate::{Error, Job, Result};

/// What [`prune`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
/// can finish. If an old `head` was put back, it counts from that one and keeps every newer release
/// too. Players on any older release still update. Files that `publish` did not write stay.
///
/// ```no_run
/// let pruned = sortie_bundle::prune("site", 10)?;
/// println!("freed {} bytes", pruned.removed_size);
/// # Ok::<(), sortie_bundle::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Invalid`] if the folder has no head, or one that cannot be read. [`Error::Io`] or
/// [`Error::Damaged`] if a kept release's manifest is missing or damaged. Nothing is deleted then.
pub fn prune(site: impl AsRef<Path>, keep: usize) -> Result<Pruned> {
    run(&Folder::new(site.as_ref()), keep)
}

pub(crate) fn run(site: &Folder, keep: usize) -> Result<Pruned> {
    // Locking would create the folder, so this first makes sure that it is a site.
    heads(site)?;
    let _lock = site.lock(history::LOCK, &Reporter::default())?;
    let (heads, live) = heads(site)?;
    let (mut pruned, mut used) = (Pruned::default(), HashSet::new());
    for head in heads.into_iter().take(keep.max(2).saturating_add(live)) {
        pruned.kept.insert(0, head.claims.release);
        used.insert(Kind::Head.file_name(&hash(&head.bytes)));
        used.extend(files_of(site, head)?.into_iter().map(|(name, _)| name));
    }
    // Heads go first, and durably, so that a run cut short leaves no release without its files.
    for kinds in [&[Kind::Head][..], &[Kind::Manifest, Kind::Data]] {
        for name in site.names()? {
            let is_ours = name.starts_with(UNFINISHED) || kinds.iter().any(|k| k.matches(&name));
            if is_ours && !used.contains(&name) {
                let path = site.path.join(&name);
                pruned.removed_size += fs::metadata(&path).at(&path)?.len();
                pruned.removed_files += 1;
                site.remove(name)?;
            }
        }
        site.sync()?;
    }
    Ok(pruned)
}

/// Checks every file of every release in the folder `site`, and gives an error for each one that
/// is missing or damaged. Progress counts the files' bytes.
///
/// ```no_run
/// for fault in sortie_bundle::verify_site("site").wait()? {
///     eprintln!("{fault}");
/// }
/// # Ok::<(), sortie_bundle::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Invalid`] if the folder has no head, or one that cannot be read, and
/// [`Error::NewerFormat`] if a later version of this crate wrote it.
pub fn verify_site(site: impl AsRef<Path>) -> Job<Vec<Error>> {
    let site = Folder::new(site.as_ref());
    Job::spawn("sortie-verify", move |reporter| {
        let (mut faults, mut files) = (Vec::new(), BTreeMap::new());
        for head in heads(&site)?.0 {
            faults.extend(files_of(&site, head).map(|more| files.extend(more)).err());
        }
        reporter.set_left(files.values().map(|file| file.size).sum());
        for (name, file) in files {
            reporter.check_cancelled()?;
            faults.extend(history::read_file(&site.path.join(name), &file).err());
            reporter.advance(file.size);
        }
        Ok(faults)
    })
}

/// Every head of the site, and the position of the live one.
fn heads(site: &Folder) -> Result<(Vec<Signed>, usize)> {
    let Heads { all, live } = Heads::read(site)?;
    let no_head = || Error::invalid(site.path.display(), "not a site: it has no head");
    Ok((all, live.ok_or_else(no_head)?))
}

/// The manifest and data files that the release of `head` uses, with their names.
fn files_of(site: &Folder, head: Signed) -> Result<Vec<(String, SiteFile)>> {
    let SiteRelease { head, release } = SiteRelease::load(&site.path, head)?;
    let named = |kind: Kind| move |file: SiteFile| (kind.file_name(&file.hash), file);
    let deltas = head.claims.manifest_deltas().map(|delta| delta.file);
    let manifests = deltas.chain([head.claims.whole]).map(named(Kind::Manifest));
    let data = release.manifest.files.into_values().map(named(Kind::Data));
    Ok(manifests.chain(data).collect())
}
