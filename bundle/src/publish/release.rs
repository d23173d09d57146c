//! Adding a release to a site.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::anchors::Anchors;
use super::builtin::{self, BuiltinFile};
use super::history::{self, Heads, SiteRelease};
use super::pipeline::{Input, Piece, resolve};
use super::recent::Recent;
use super::review::{self, Allow, Changes};
use super::writer::Writer;
use super::{SecretKey, chains, deltas};
use crate::disk::Folder;
use crate::format::head::{Claims, Signed};
use crate::format::manifest::{Asset, Manifest, Release, hash};
use crate::format::wire;
use crate::job::Reporter;
use crate::site::Kind;
use crate::site::route::Route;
use crate::{Error, Job, Result};

/// The options of [`publish`]. Start from `PublishOptions::default()`, and set fields.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct PublishOptions {
    /// The release's number, which must rise. With one, a release is added even if nothing has
    /// changed. It is the next number by default, and required for an empty site, so that a fresh
    /// build machine cannot start again from 1 by accident.
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub release: Option<u64>,
    /// The least app version that may use the release. By default it is the last release's, or 0.
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub min_app: Option<u64>,
    /// Where to write the same release as a built-in file, to ship in the app.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub builtin: Option<PathBuf>,
    /// The changes that are usually mistakes, and are meant this time.
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHANGE"))]
    pub allow: Vec<Allow>,
    /// Tell what would be published, and write nothing.
    #[cfg_attr(feature = "cli", arg(long))]
    pub dry_run: bool,
}

/// What [`publish`] did, or would do in a dry run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Published {
    /// The site's newest release.
    pub release: u64,
    /// `false` if the source, the key and the least app version were those of the last release, and
    /// no number was given.
    pub added: bool,
    /// The least app version, as given or as inherited from the last release.
    pub min_app: u64,
    /// Whether another key signed the last release. Only apps that hold this one can update.
    pub new_key: bool,
    /// The number of source files.
    pub assets: usize,
    /// How the assets differ from the last release's.
    pub changes: Changes,
    /// The bytes added to the site.
    pub upload_size: u64,
    /// The bytes that a player on the last release downloads, with every group and variant, the
    /// manifest and the head. `None` for a site's first release.
    pub update_size: Option<u64>,
    /// The bytes that such a player downloads for each group alone. For a first release, all of it.
    pub group_sizes: BTreeMap<String, u64>,
}

/// Adds the folder `source` to the folder `site` as a new, signed release.
///
/// The head is written last, so a host may serve `site` meanwhile, and a run that is cut short
/// changes nothing for players. It waits for any other `publish` or [`prune`](super::prune()) on the
/// site. Progress counts the source's bytes.
///
/// ```no_run
/// use sortie_bundle::{PublishOptions, SecretKey, publish};
///
/// let mut options = PublishOptions::default();
/// options.dry_run = true;
/// let published = publish("assets", "site", &SecretKey::load("game.key")?, options).wait()?;
/// println!("this would remove {:?}", published.changes.removed);
/// # Ok::<(), sortie_bundle::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Invalid`] for a source that cannot be packed, a number that does not rise, a change
/// that needs an [`Allow`], a URL as `site`, or a built-in file inside `site`. [`Error::Io`] or
/// [`Error::Damaged`] if a file of the last four releases is missing or damaged, and
/// [`Error::NewerFormat`] if a later version of this crate wrote the site.
#[doc(alias = "BuildPlayerContent")]
pub fn publish(
    source: impl AsRef<Path>,
    site: impl AsRef<Path>,
    key: &SecretKey,
    options: PublishOptions,
) -> Job<Published> {
    let (source, key) = (source.as_ref().to_owned(), key.clone());
    let site = Folder::new(site.as_ref());
    Job::spawn("sortie-publish", move |reporter| {
        let builtin = options.builtin.as_deref();
        let is_in_site = |file: &&Path| resolve(file).starts_with(resolve(&site.path));
        if site.path.to_string_lossy().contains("://") {
            let reason = "a site is a folder: publish to one, and then upload it";
            return Err(Error::invalid(site.path.display(), reason));
        } else if let Some(builtin) = builtin.filter(is_in_site) {
            return Err(Error::invalid(builtin.display(), "it is inside the site"));
        }
        let input = Input::scan(&source, builtin.into_iter().chain([&*site.path]))?;
        run(&input, &site, &key, &options, reporter)
    })
}

pub(crate) fn run(
    input: &Input,
    site: &Folder,
    key: &SecretKey,
    options: &PublishOptions,
    reporter: &Reporter,
) -> Result<Published> {
    let writes = !options.dry_run;
    let lock = writes.then(|| site.lock(history::LOCK, reporter));
    let (_lock, heads) = (lock.transpose()?, Heads::read(site)?);
    let recent = Recent::load(&site.path, heads.all)?;
    let (last, outline) = (recent.releases.first(), input.outline());
    let number = next_number(last, options.release, &site.path)?;
    let min_app = (options.min_app).unwrap_or(last.map_or(0, |last| last.head.claims.min_app));
    if let Some(last) = last {
        review::refuse_mistakes(last, &outline, key, &options.allow)?;
    }

    let anchors = Anchors::scan(&recent, input.threads, reporter)?;
    let file = options.builtin.as_deref().filter(|_| writes);
    let mut builtin = file.map(BuiltinFile::create).transpose()?;
    let mut writer = Writer::new(writes.then_some(site), &recent);
    let encode = |pieces: Vec<Piece>| {
        let encoded = deltas::encode(&pieces, &outline, &anchors)?;
        Ok((encoded, file.map(|_| builtin::compress(pieces, input))))
    };
    let manifest = input.run(reporter, encode, |(encoded, stored)| {
        if let (Some(builtin), Some(stored)) = (&mut builtin, stored) {
            builtin.add(&stored)?;
        }
        writer.add(number, encoded)
    })?;

    let nothing = Manifest::default();
    let changes = Changes::between(last.map_or(&nothing, SiteRelease::manifest), &manifest);
    let new_key = last.is_some_and(|last| last.head.key != key.0.verifying_key());
    let is_same = changes == Changes::default() && !new_key && options.release.is_none();
    let unchanged =
        last.filter(|last| is_same && heads.live == Some(0) && last.head.claims.min_app == min_app);
    let newest = match unchanged {
        Some(last) => last,
        None => {
            let release = writer.finish(manifest, &recent)?;
            let claims = write_manifest(&release, number, min_app, &recent, &mut writer)?;
            let head = Signed::new(claims, &key.0);
            &SiteRelease { head, release }
        }
    };
    if let Some(builtin) = &mut builtin {
        let mut origin = input.origin();
        (origin.release, origin.head) = (newest.number(), newest.head.bytes.clone());
        builtin.finish(&newest.release, origin)?;
    }
    if unchanged.is_none() {
        reporter.check_cancelled()?;
        writer.write_head(&newest.head, &recent)?;
    }
    // Only now: an app must never ship a number that the site could still give to other content.
    builtin.map(BuiltinFile::put_in_place).transpose()?;

    let (update_size, group_sizes) = download_sizes(last, newest)?;
    Ok(Published {
        release: newest.number(),
        added: unchanged.is_none(),
        min_app,
        new_key,
        assets: outline.assets.len(),
        changes,
        upload_size: writer.size,
        update_size: last.map(|_| if unchanged.is_some() { 0 } else { update_size }),
        group_sizes,
    })
}

fn next_number(last: Option<&SiteRelease>, asked: Option<u64>, site: &Path) -> Result<u64> {
    let last = last.map(SiteRelease::number);
    let reason = match (last, asked.or_else(|| last?.checked_add(1))) {
        (_, Some(number)) if number > last.unwrap_or(0) => return Ok(number),
        (Some(last), _) => format!("the release number must rise above the site's {last}"),
        (None, Some(_)) => "release numbers start at 1".into(),
        (None, None) => "the site is empty, so a number must be given: `--release 1`".into(),
    };
    Err(Error::invalid(site.display(), reason))
}

/// Writes the manifest whole and as a delta from each recent one, and gives a head's claims on it.
fn write_manifest(
    new: &Release,
    release: u64,
    min_app: u64,
    recent: &Recent,
    writer: &mut Writer,
) -> Result<Claims> {
    let whole = writer.write(Kind::Manifest, &wire::whole(&new.bytes))?;
    let mut deltas = Vec::new();
    for old in &recent.releases {
        let delta = wire::delta(&new.bytes, &old.release.bytes);
        if (delta.len() as u64) < whole.size {
            let file = writer.write(Kind::Manifest, &delta)?;
            deltas.push((old.head.claims.manifest, file));
        }
    }
    let mut claims = Claims {
        release,
        min_app,
        manifest: hash(&new.bytes),
        manifest_size: new.bytes.len() as u32,
        whole,
        deltas,
        previous: recent.releases.first().map(|last| hash(&last.head.bytes)),
        earlier: chains::earlier_releases(recent),
        chain: Vec::new(),
    };
    chains::keep_manifest_deltas(&mut claims, recent);
    Ok(claims)
}

/// What a player who has all of `old` downloads for all of `new`, and for each group alone.
fn download_sizes<'a>(
    old: Option<&SiteRelease>,
    new: &'a SiteRelease,
) -> Result<(u64, BTreeMap<String, u64>)> {
    let blocks = old.iter().flat_map(|old| old.manifest().blocks());
    let here: HashSet<_> = blocks.map(|block| &block.hash).collect();
    let (manifest, here) = (new.manifest(), |hash: &_| here.contains(hash));
    let route = |assets: &[&'a Asset]| Route::to(manifest, assets.to_vec(), here, here);
    let mut assets = Vec::from_iter(&manifest.assets);
    assets.sort_by_key(|asset| &asset.group);
    let mut groups = BTreeMap::new();
    for group in assets.chunk_by(|a, b| a.group == b.group) {
        groups.insert(group[0].group.clone(), route(group)?.size());
    }
    let Signed { claims, bytes, .. } = &new.head;
    let manifest_size = match old.and_then(|old| claims.chain_from(old.head.claims.manifest)) {
        Some(chain) => chain.iter().map(|delta| delta.file.size).sum(),
        None => claims.whole.size,
    };
    let total = bytes.len() as u64 + manifest_size + route(&assets)?.size();
    Ok((total, groups))
}
