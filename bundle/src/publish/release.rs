//! Adding a release to a site.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::SecretKey;
use super::builtin::BuiltinFile;
use super::changes::Comparison;
use super::history::{self, Past};
use super::pipeline::Input;
use super::shelf::Shelf;
use super::stocker::Stocker;
use crate::disk::Folder;
use crate::format::catalog::Origin;
use crate::format::head::{self, Claims, Signed};
use crate::format::manifest::{Asset, Block, Delta, Manifest, Release};
use crate::format::wire;
use crate::job::Reporter;
use crate::site::Kind;
use crate::site::route::Route;
use crate::{Error, Job, Result};

/// How many of the latest releases a new one has deltas from.
pub const DELTA_RELEASES: usize = 4;

/// What [`publish`] may be told.
#[derive(Clone, Debug, Default)]
pub struct PublishOptions {
    /// The release's number, which must rise. It is the next one by default, and required for an
    /// empty site, so that a fresh build machine cannot start again from 1 by accident.
    pub release: Option<u64>,
    /// The least app version that may use the release. By default it is the last release's, or 0.
    pub min_app: Option<u64>,
    /// Where to write the same release as a built-in file, to ship in the app.
    pub builtin: Option<PathBuf>,
}

/// What [`publish`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Published {
    /// The site's newest release.
    pub release: u64,
    /// `false` if the source, the key and the least app version were those of the last release.
    pub added: bool,
    /// Whether another key signed the last release. Only apps that hold this one can update.
    pub new_key: bool,
    /// The number of source files.
    pub assets: usize,
    /// The bytes added to the site.
    pub upload_size: u64,
    /// The bytes that a player on the last release downloads, with every group and variant, the
    /// index and the head. `None` for a site's first release.
    pub update_size: Option<u64>,
}

/// Adds the folder `source` to the folder `site` as a new, signed release.
///
/// The head is written last, so a host may serve `site` meanwhile, and a run that is cut short
/// changes nothing for players. It waits for any other `publish` or [`prune`](super::prune) on the
/// site. Progress counts the source's bytes.
#[doc(alias = "BuildPlayerContent")]
pub fn publish(
    source: impl AsRef<Path>,
    site: impl AsRef<Path>,
    key: &SecretKey,
    options: PublishOptions,
) -> Job<Published> {
    let (source, site, key) = (
        source.as_ref().to_owned(),
        Folder::new(site.as_ref()),
        key.clone(),
    );
    Job::spawn("sortie-publish", move |reporter| {
        let input = Input::scan(
            &source,
            options.builtin.as_deref().into_iter().chain([&*site.path]),
        )?;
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
    let _lock = site.lock(history::LOCK, reporter)?;
    let heads = history::heads(&site.path, DELTA_RELEASES)?.into_iter();
    let recent: Vec<Past> = heads
        .map(|head| Past::load(&site.path, head))
        .collect::<Result<_>>()?;
    history::check_files(&site.path, &recent, reporter)?;
    let last = recent.first();
    let number = next_number(last, options.release, &site.path)?;
    let min_app = (options.min_app).unwrap_or(last.map_or(0, |last| last.head.claims.min_app));

    let mut builtin = options
        .builtin
        .as_deref()
        .map(BuiltinFile::create)
        .transpose()?;
    let mut shelf = Shelf::new(site, number);
    let (comparison, mut stocker) = (Comparison::new(&site.path, &recent), Stocker::default());
    let stock = |changes| stocker.stock(&mut shelf, changes);
    let assets = input.run(
        builtin.as_mut(),
        reporter,
        |pieces| comparison.changes(pieces),
        stock,
    )?;
    let count = assets.len();
    if count == 0 && last.is_some_and(|last| !last.release.manifest.assets.is_empty()) {
        let reason = "it has no files, and would delete every player's assets";
        return Err(Error::invalid("the source folder", reason));
    }

    let unchanged = last.filter(|last| {
        (last.head.key, last.head.claims.min_app) == (key.0.verifying_key(), min_app)
            && same_content(&last.release.manifest.assets, &assets)
    });
    let new;
    let newest = match unchanged {
        Some(last) => last,
        None => {
            let deltas = stocker.deltas(last, &assets);
            let release = list(assets, deltas, &recent, &mut shelf)?;
            let claims = claims(&release, (number, min_app), &recent, &mut shelf)?;
            new = Past {
                head: Signed::new(claims, &key.0),
                release,
            };
            &new
        }
    };
    let release = newest.head.claims.release;
    if let Some(builtin) = &mut builtin {
        let (head, installed) = (newest.head.bytes.clone(), input.builtin_groups());
        builtin.seal(
            &newest.release,
            Origin {
                release,
                head,
                installed,
                builtin: None,
            },
        )?;
    }
    if unchanged.is_none() {
        reporter.check_cancelled()?;
        site.sync()?;
        shelf.put_as(head::FILE, &newest.head.bytes)?;
        site.sync()?;
    }
    // Only now: an app must never ship a number that the site could still give to other content.
    builtin.map(BuiltinFile::put_in_place).transpose()?;
    let update_size = match unchanged {
        Some(_) => Some(0),
        None => last.map(|last| update_size(last, newest)).transpose()?,
    };
    let (added, upload_size) = (unchanged.is_none(), shelf.size);
    let new_key = last.is_some_and(|last| last.head.key != newest.head.key);
    Ok(Published {
        release,
        added,
        new_key,
        assets: count,
        upload_size,
        update_size,
    })
}

fn next_number(last: Option<&Past>, asked: Option<u64>, site: &Path) -> Result<u64> {
    let last = last.map(|last| last.head.claims.release);
    let reason = match (last, asked.or_else(|| last?.checked_add(1))) {
        (_, Some(number)) if number > last.unwrap_or(0) => return Ok(number),
        (Some(last), _) => format!("the release number must rise above the site's {last}"),
        (None, Some(_)) => "release numbers start at 1".into(),
        (None, None) => "the site is empty, so the release number must be given".into(),
    };
    Err(Error::invalid(site.display(), reason))
}

fn same_content(old: &[Asset], new: &[Asset]) -> bool {
    let same = |(old, new): (&Asset, &Asset)| {
        let hash = |block: &Block| block.hash;
        (old.key(), &old.group) == (new.key(), &new.group)
            && old.blocks.iter().map(hash).eq(new.blocks.iter().map(hash))
    };
    old.len() == new.len() && old.iter().zip(new).all(same)
}

/// The manifest of `assets`, with the data files that they use.
fn list(
    assets: Vec<Asset>,
    deltas: Vec<Delta>,
    recent: &[Past],
    shelf: &mut Shelf,
) -> Result<Release> {
    shelf.close_lanes()?;
    let mut manifest = Manifest {
        assets,
        deltas,
        files: BTreeMap::new(),
    };
    let used: HashSet<_> = manifest.spans().map(|span| span.file).collect();
    let known = recent
        .iter()
        .flat_map(|past| &past.release.manifest.files)
        .chain(&shelf.files);
    manifest
        .files
        .extend(known.filter(|(id, _)| used.contains(id)));
    Release::encode(manifest)
}

/// Writes the files that a head names.
fn claims(
    new: &Release,
    (release, min_app): (u64, u64),
    recent: &[Past],
    shelf: &mut Shelf,
) -> Result<Claims> {
    let whole = shelf.put(Kind::Index, &wire::whole(&new.bytes))?;
    let mut deltas = Vec::new();
    for past in recent {
        let delta = wire::delta(&new.bytes, &past.release.bytes);
        if (delta.len() as u64) < whole.size {
            deltas.push((past.head.claims.manifest, shelf.put(Kind::Index, &delta)?));
        }
    }
    let previous = recent
        .first()
        .map(|last| shelf.put(Kind::Head, &last.head.bytes));
    Ok(Claims {
        release,
        min_app,
        manifest: crate::format::manifest::hash(&new.bytes),
        manifest_size: new.bytes.len() as u32,
        whole,
        deltas,
        previous: previous.transpose()?.map(|file| file.hash),
    })
}

fn update_size(old: &Past, new: &Past) -> Result<u64> {
    let here: HashSet<_> = old
        .release
        .manifest
        .blocks()
        .map(|block| block.hash)
        .collect();
    let here = |hash: &_| here.contains(hash);
    let manifest = &new.release.manifest;
    let route = Route::to(manifest, &manifest.assets, here, here)?;
    let (old, claims) = (old.head.claims.manifest, &new.head.claims);
    let delta = claims.deltas.iter().find(|(base, _)| *base == old);
    let index = delta.map_or(claims.whole.size, |(_, file)| file.size);
    let index = if claims.manifest == old { 0 } else { index };
    Ok(new.head.bytes.len() as u64 + index + route.size())
}
