//! What a site holds, in a folder or on its host.

use std::collections::BTreeMap;
use std::iter;

use super::history::Heads;
use crate::disk::Folder;
use crate::format::head::{self, Signed};
use crate::format::manifest::{Manifest, hash};
use crate::job::Reporter;
use crate::net::Client;
use crate::site::Kind;
use crate::{Error, Job, Result};

/// What [`site_info`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SiteInfo {
    /// The release that players get.
    pub live: ReleaseInfo,
    /// Each of its groups, with the number of assets and their size in bytes.
    pub groups: BTreeMap<String, (usize, u64)>,
    /// Every release on the site, newest first. A host cannot show those above the live one.
    pub history: Vec<ReleaseInfo>,
}

/// One release of a site.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReleaseInfo {
    /// Its number.
    pub release: u64,
    /// The least app version that may use it.
    pub min_app: u64,
    /// The public key that signed it. Nothing here says whether a game trusts that key.
    pub key: String,
}

impl ReleaseInfo {
    fn of(head: &Signed) -> Self {
        Self {
            release: head.claims.release,
            min_app: head.claims.min_app,
            key: hex::encode(head.key),
        }
    }
}

/// Describes `site`, which is a folder or an `http://` or `https://` address. It needs the features
/// `pack` and `update`.
///
/// ```no_run
/// let info = sortie_bundle::site_info("https://assets.example.com").wait()?;
/// println!("players get release {}", info.live.release);
/// # Ok::<(), sortie_bundle::Error>(())
/// ```
///
/// # Errors
///
/// Those of [`Updater::check`](crate::Updater::check), but any key is accepted.
pub fn site_info(site: &str) -> Job<SiteInfo> {
    let client = Client::new(site);
    let folder = Folder::new(site.as_ref());
    Job::spawn("sortie-info", move |reporter| {
        let client = client?;
        let live = client.head(head::FILE, reporter)?;
        let release = client.manifest(&live.claims, iter::empty(), reporter)?;
        let heads = if folder.path.is_dir() {
            Heads::read(&folder)?.all
        } else {
            follow_previous(&client, live.clone(), reporter)?
        };
        Ok(SiteInfo {
            live: ReleaseInfo::of(&live),
            groups: count_groups(release.manifest),
            history: heads.iter().map(ReleaseInfo::of).collect(),
        })
    })
}

/// Each group, with the number of its assets and their size.
fn count_groups(manifest: Manifest) -> BTreeMap<String, (usize, u64)> {
    let mut groups = BTreeMap::new();
    for asset in manifest.assets {
        let (count, size) = groups.entry(asset.group).or_insert((0, 0));
        *count += 1;
        *size = asset.size.saturating_add(*size);
    }
    groups
}

/// `live`, and each head before it that has not been pruned.
fn follow_previous(client: &Client, live: Signed, reporter: &Reporter) -> Result<Vec<Signed>> {
    let mut heads = vec![live];
    while let Some(previous) = heads.last().and_then(|head| head.claims.previous) {
        match client.head(&Kind::Head.file_name(&previous), reporter) {
            Ok(head) if hash(&head.bytes) == previous => heads.push(head),
            // Hosts tell of a missing file by a status, or by a web page.
            Ok(_) | Err(Error::LoginPage { .. }) => break,
            Err(error) if error.is_missing_file() => break,
            Err(error) => return Err(error),
        }
    }
    Ok(heads)
}
