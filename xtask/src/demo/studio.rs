//! The studio's part: two releases, a pack to ship in the app, and a site to update from.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use sortie_bundle::{Bundle, PublishOptions, SecretKey, publish};
use walkdir::{DirEntry, WalkDir};
use xshell::Shell;

/// Where the folders of `--assets` go in the two releases: too deep to be taken for a language.
const EXTRA: &str = "extra/files";

pub(super) struct Studio {
    /// Holds `game.pack`, and each release's loose files under its number.
    pub folder: PathBuf,
    pub site: PathBuf,
    /// The public key.
    pub key: String,
}

impl Studio {
    /// Ships both releases into `dir`, unless an earlier run has. `extra` is empty, or two folders.
    pub fn ship(dir: &Path, extra: &[PathBuf]) -> Result<Self> {
        let (folder, site) = (dir.join("studio"), dir.join("site"));
        // Made under a temporary name, so that a run which is killed leaves all of it or none.
        if !folder.exists() {
            let draft = dir.join("studio.draft");
            publish_both(&draft, extra)?;
            fs::rename(&draft, &folder).with_context(|| folder.display().to_string())?;
        }
        if folder.join("site").exists() {
            fs::rename(folder.join("site"), &site).with_context(|| site.display().to_string())?;
        }
        for (release, given) in (1..).zip(extra) {
            let (names, copy) = (files(given)?, folder.join(format!("{release}/{EXTRA}")));
            let is_copied =
                |name| fs::read(given.join(name)).ok() == fs::read(copy.join(name)).ok();
            let same = files(&copy).unwrap_or_default() == names && names.iter().all(is_copied);
            if !same {
                bail!("{dir:?} holds other assets: give --dir an empty folder");
            }
        }
        let key = SecretKey::load(folder.join("secret.key"))?.public();
        Ok(Self { folder, site, key })
    }

    /// Checks that the player's assets equal the files that they were made from, and counts them.
    pub fn compare(&self, assets: &Bundle, release: u64, language: &str) -> Result<usize> {
        let source = self.folder.join(release.to_string());
        let (mut unmatched, mut compared) = (assets.list("")?.len(), 0);
        for file in files(&source)? {
            let mut parts: Vec<_> = file.iter().map(|part| part.to_string_lossy()).collect();
            match parts.get(1) {
                Some(part) if part == language => drop(parts.remove(1)),
                Some(part) if !super::LANGUAGES.contains(&&**part) => {}
                _ => continue, // another language, or bundle.toml
            }
            unmatched = unmatched.wrapping_sub(1);
            if parts[0] != "epilogue" || assets.has_group("epilogue") {
                let same = assets.read(&parts.join("/"))? == fs::read(source.join(&file))?;
                ensure!(same, "{file:?} differs from its source");
                compared += 1;
            }
        }
        ensure!(unmatched == 0, "the release and its source differ in names");
        Ok(compared)
    }
}

fn publish_both(studio: &Path, extra: &[PathBuf]) -> Result<()> {
    let (sh, key) = (Shell::new()?, SecretKey::generate()?);
    sh.remove_path(studio)?;
    key.save(sh.create_dir(studio)?.join("secret.key"))?;
    for release in 1..=2 {
        // The content of each release is that of the one before, with its own files on top.
        let source = studio.join(release.to_string());
        let layer = |n| (crate::root().join(format!("xtask/content/{n}")), "");
        let extra = extra.get(release - 1).map(|from| (from.clone(), EXTRA));
        for (from, to) in (1..=release).map(layer).chain(extra) {
            // Read and written, as a copy would keep a read-only file read-only.
            for file in files(&from)? {
                let bytes = sh.read_binary_file(from.join(&file))?;
                sh.write_file(source.join(to).join(&file), bytes)?;
            }
        }
        let mut options = PublishOptions::default();
        options.release = Some(release as u64);
        options.builtin = (release == 1).then(|| studio.join("game.pack"));
        let published = publish(&source, studio.join("site"), &key, options).wait()?;
        let (count, size) = (published.assets, published.update_size);
        let fate = match size.map(indicatif::DecimalBytes) {
            None => "built into the app".into(),
            Some(size) => format!("published as an update of at most {size}"),
        };
        println!("studio: release {release}, {count} assets, {fate}");
    }
    Ok(())
}

/// The files under `folder` in order, relative to it. Hidden files are left out.
fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let is_visible = |entry: &DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    let mut files = Vec::new();
    for entry in walk.min_depth(1).into_iter().filter_entry(is_visible) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}
