//! A folder of assets, real or generated.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use harness::content::ReleaseFolders;
use sortie_bundle::Bundle;
use tempfile::TempDir;
use walkdir::WalkDir;

/// The release that a player has, and the one that they update to.
pub struct Releases {
    pub old: Release,
    pub new: Release,
}

impl Releases {
    pub fn read(folders: ReleaseFolders) -> Self {
        Self {
            old: Release::read(folders.old),
            new: Release::read(folders.new),
        }
    }
}

pub struct Release {
    pub folder: PathBuf,
    /// The bytes of each file, by its name.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Holds the archives that are made of this release.
    scratch: TempDir,
}

impl Release {
    pub fn read(folder: PathBuf) -> Self {
        let files = walk(&folder)
            .map(|file| (file.name, fs::read(file.path).unwrap()))
            .collect();
        Self {
            folder,
            files,
            scratch: harness::scratch(),
        }
    }

    /// Where to put an archive of this release.
    pub fn archive_path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Packs the release, and returns the pack's path.
    pub fn pack(&self) -> PathBuf {
        let file = self.archive_path("game.pack");
        sortie_bundle::pack(&self.folder, &file).wait().unwrap();
        file
    }

    /// Checks that `bundle` holds these files and no others.
    pub fn assert_matches(&self, bundle: &Bundle) {
        let names = bundle.list("").unwrap();
        assert!(names.iter().eq(self.files.keys()));
        for (name, bytes) in &self.files {
            assert!(bundle.read(name).unwrap() == bytes, "{name}");
        }
    }

    /// Its size in words, for the name of a case.
    pub fn describe(&self) -> String {
        let bytes: usize = self.files.values().map(Vec::len).sum();
        let megabytes = bytes as f64 / 1e6;
        format!("{} assets, {megabytes:.1} MB", self.files.len())
    }
}

pub struct SourceFile {
    /// Its path inside the release's folder, with `/` between the parts.
    pub name: String,
    pub path: PathBuf,
}

/// Every file under `folder`, sorted.
pub fn walk(folder: &Path) -> impl Iterator<Item = SourceFile> {
    WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
        .map(move |entry| {
            let relative = entry.path().strip_prefix(folder).unwrap();
            SourceFile {
                name: relative.to_str().unwrap().replace('\\', "/"),
                path: entry.into_path(),
            }
        })
}
