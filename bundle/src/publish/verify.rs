//! Checking every file that a site's releases use.

use std::collections::BTreeMap;
use std::path::Path;

use super::history::{self, Heads, SiteRelease};
use crate::disk::Folder;
use crate::job::Reporter;
use crate::{Error, Job, Result};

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
        find_faults(&site, reporter)
    })
}

fn find_faults(site: &Folder, reporter: &Reporter) -> Result<Vec<Error>> {
    let heads = Heads::read(site)?;
    heads.require_live(site)?;

    // Releases share most of their files, and each is checked once.
    let mut files = BTreeMap::new();
    let mut faults = Vec::new();
    for head in heads.all {
        match SiteRelease::load(&site.path, head) {
            Ok(release) => files.extend(release.files()),
            Err(fault) => faults.push(fault),
        }
    }

    reporter.set_left(files.values().map(|file| file.size).sum());
    for (name, file) in files {
        reporter.check_cancelled()?;
        if let Err(fault) = history::read_file(&site.path.join(name), &file) {
            faults.push(fault);
        }
        reporter.advance(file.size);
    }
    Ok(faults)
}
