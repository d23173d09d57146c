//! The studio's part: two releases, a pack to ship in the app, and a site to update from.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sortie_bundle::{Bundle, PublishOptions, SecretKey, publish};
use walkdir::WalkDir;
use xshell::Shell;

use super::LANGUAGES;
use crate::units::bytes;

/// Where the folders of `--assets` go in the two releases: too deep to be taken for a language.
const EXTRA: &str = "extra/files";

/// What the studio has shipped into a demo folder.
pub(super) struct Studio {
    folder: PathBuf,
    pub site: PathBuf,
    pub public_key: String,
}

impl Studio {
    /// Ships both releases into `dir`, unless an earlier run has. `extra` is empty, or two folders.
    pub fn ship(dir: &Path, extra: &[PathBuf]) -> Result<Self> {
        let sh = Shell::new()?;
        let (folder, site) = (dir.join("studio"), dir.join("site"));
        let origin = fingerprint(&sh, extra)?;

        // Made under another name, so that a run which is killed leaves all of it or none.
        if !folder.exists() {
            let draft = dir.join("studio.draft");
            sh.remove_path(&draft)?;
            sh.write_file(draft.join("origin"), &origin)?;
            publish_both(&sh, &draft, extra)?;
            fs::rename(&draft, &folder).with_context(|| folder.display().to_string())?;
        }
        if folder.join("site").exists() {
            fs::rename(folder.join("site"), &site).with_context(|| site.display().to_string())?;
        }
        ensure!(
            extra.is_empty() || sh.read_file(folder.join("origin"))? == origin,
            "{} holds releases of other assets: give --dir an empty folder",
            dir.display()
        );
        let public_key = SecretKey::load(folder.join("secret.key"))?.public();
        Ok(Self {
            folder,
            site,
            public_key,
        })
    }

    /// Release 1, as the app holds it.
    pub fn builtin(&self) -> PathBuf {
        self.folder.join("game.pack")
    }

    /// The loose files of a release.
    pub fn source(&self, release: u64) -> PathBuf {
        self.folder.join(release.to_string())
    }

    /// Checks that the player's assets equal the files that they were made from, and counts them.
    pub fn compare(&self, assets: &Bundle, release: u64, language: &str) -> Result<usize> {
        let source = self.source(release);
        let (mut listed, mut compared) = (0, 0);
        for file in files(&source)? {
            let mut parts: Vec<_> = file.iter().map(|part| part.to_string_lossy()).collect();
            match parts.get(1) {
                None => continue, // bundle.toml
                Some(part) if part == language => drop(parts.remove(1)),
                Some(part) if LANGUAGES.contains(&&**part) => continue,
                Some(_) => {}
            }
            listed += 1;
            if parts[0] != "epilogue" || assets.has_group("epilogue") {
                let name = parts.join("/");
                let same = assets.read(&name)? == fs::read(source.join(&file))?;
                ensure!(same, "{name} differs from its source");
                compared += 1;
            }
        }
        let held = assets.list("")?.len();
        ensure!(
            held == listed,
            "the release lists {held} assets, and its source has {listed}"
        );
        Ok(compared)
    }
}

fn publish_both(sh: &Shell, studio: &Path, extra: &[PathBuf]) -> Result<()> {
    let key = SecretKey::generate()?;
    key.save(studio.join("secret.key"))?;
    for release in 1..=2 {
        // The content of each release is that of the one before, with its own files on top.
        let source = studio.join(release.to_string());
        for layer in 1..=release {
            copy(
                sh,
                &crate::root().join(format!("xtask/content/{layer}")),
                &source,
            )?;
        }
        if let Some(extra) = extra.get(release as usize - 1) {
            copy(sh, extra, &source.join(EXTRA))?;
        }
        let mut options = PublishOptions::default();
        options.release = Some(release);
        options.builtin = (release == 1).then(|| studio.join("game.pack"));
        let published = publish(&source, studio.join("site"), &key, options).wait()?;
        let fate = match published.update_size {
            None => "built into the app".into(),
            Some(size) => format!("published as an update of at most {}", bytes(size as f64)),
        };
        println!(
            "studio: release {release}, {} assets, {fate}",
            published.assets
        );
    }
    Ok(())
}

/// Tells one pair of `--assets` from another.
fn fingerprint(sh: &Shell, folders: &[PathBuf]) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    for (release, folder) in folders.iter().enumerate() {
        ensure!(
            folder.is_dir(),
            "--assets: {} is not a folder",
            folder.display()
        );
        for file in files(folder)? {
            (release, &file, sh.read_binary_file(folder.join(&file))?).hash(&mut hasher);
        }
    }
    Ok(hasher.finish().to_string())
}

fn copy(sh: &Shell, from: &Path, to: &Path) -> Result<()> {
    // Read and written, as a copy would keep a read-only file read-only.
    for file in files(from)? {
        sh.write_file(to.join(&file), sh.read_binary_file(from.join(&file))?)?;
    }
    Ok(())
}

/// The files under `folder` in order, relative to it. Hidden files are left out.
fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .min_depth(1)
        .into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}
