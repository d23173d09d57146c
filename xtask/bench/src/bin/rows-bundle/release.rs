//! A folder of assets, real or generated.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use sortie_bundle::Bundle;
use walkdir::WalkDir;

pub struct Release {
    pub folder: PathBuf,
    pub files: BTreeMap<String, Vec<u8>>,
    /// Holds the archives that are made of it.
    scratch: tempfile::TempDir,
}

impl Release {
    pub fn read(folder: PathBuf) -> Self {
        let read = |(name, path)| (name, fs::read(path).unwrap());
        Self {
            files: walk(&folder).map(read).collect(),
            folder,
            scratch: harness::scratch(),
        }
    }

    /// Where an archive of it goes.
    pub fn archive(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Packs it, and returns the file.
    pub fn pack(&self) -> PathBuf {
        let file = self.archive("game.pack");
        sortie_bundle::pack(&self.folder, &file).wait().unwrap();
        file
    }

    pub fn assert_is(&self, bundle: &Bundle) {
        assert!(bundle.list("").unwrap().iter().eq(self.files.keys()));
        for (name, bytes) in &self.files {
            assert!(bundle.read(name).unwrap() == bytes, "{name}");
        }
    }

    pub fn describe(&self) -> String {
        let size: usize = self.files.values().map(Vec::len).sum();
        format!("{} assets, {:.1} MB", self.files.len(), size as f64 / 1e6)
    }
}

/// The name and path of each file under `folder`, sorted.
pub fn walk(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let entries = walk.into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(move |entry| {
        let name = entry.path().strip_prefix(folder).unwrap().to_str().unwrap();
        (name.replace('\\', "/"), entry.into_path())
    })
}
