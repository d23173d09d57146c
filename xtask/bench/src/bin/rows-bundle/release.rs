//! A folder of assets, real or generated.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use harness::bundle::content::{media, text, write};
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

/// Two releases of about 3,500 files, most of them small. Between them, half of the texts are
/// edited in a few places, and a few files of each kind come, go or are replaced.
pub fn generate(folder: &Path) -> [PathBuf; 2] {
    let (old, new) = (folder.join("old"), folder.join("new"));
    let rng = &mut Rng::with_seed(1);
    for index in 0..3500 {
        let is_text = index % 4 == 0;
        let (make, kind, shrink): (fn(&mut Rng, usize) -> _, _, _) = match is_text {
            true => (text, "txt", 1),
            false => (media, "png", 2),
        };
        let size = (300.0 * 2f64.powf(rng.f64().powi(2) * 9.0)) as usize / shrink;
        let name = format!("set{:02}/asset{index}.{kind}", index / 70);
        let mut bytes = make(rng, size);
        let fate = rng.u8(..100);
        if fate != 0 {
            write(&old, &name, &bytes);
        }
        if fate == 1 {
            bytes = make(rng, size);
        }
        for _ in 0..if is_text && fate >= 50 { 3 } else { 0 } {
            let at = rng.usize(..bytes.len());
            bytes.splice(at..at, text(rng, 80));
        }
        if fate != 2 {
            write(&new, &name, &bytes);
        }
    }
    [old, new]
}
