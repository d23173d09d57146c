//! Generated games, made once for each size.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use harness::bundle::content::{media, text, write};
use harness::bundle::{Host, Studio, update};
use harness::{Meter, Scale};
use sortie_bundle::{Bundle, Updater};
use tempfile::TempDir;

const USUAL_ASSETS: usize = 2000;

const CONFIG: &str = r#"
[groups]
extra = ["extra/**"]
[variants]
de = ["**/*.de.txt"]
"#;

/// Two published releases of small assets, with a second group and a language. The old release
/// is built in, and one asset in ten has changed since.
pub struct Game {
    pub studio: Studio,
    pub host: Host,
    pub names: Vec<String>,
}

#[derive(Default)]
pub struct Games([OnceCell<Game>; 2]);

impl Games {
    pub fn feature(&self, scale: &Scale, name: &str, mut work: impl FnMut(&Game, &mut Meter)) {
        scale.feature(name, "assets", USUAL_ASSETS, |size, meter| {
            let game = &self.0[usize::from(size > USUAL_ASSETS)];
            work(game.get_or_init(|| Game::new(size)), meter);
        });
    }
}

impl Game {
    fn new(assets: usize) -> Self {
        let (mut studio, rng) = (Studio::default(), &mut Rng::with_seed(2));
        let (old, new) = (studio.path("old"), studio.path("new"));
        let mut names = Vec::new();
        for index in 0..assets {
            let (folder, size) = (index / 100, rng.usize(200..4000));
            let (name, mut bytes) = match index % 3 {
                0 => (format!("text/{folder}/{index}.txt"), text(rng, size)),
                1 => (format!("art/{folder}/{index}.png"), media(rng, size)),
                _ => (format!("extra/{folder}/{index}.png"), media(rng, size)),
            };
            write(&old, &name, &bytes);
            if index % 10 == 0 {
                bytes[size / 2..][..8].copy_from_slice(b"a change");
            }
            write(&new, &name, &bytes);
            if index % 9 == 0 {
                let (name, bytes) = (name.replace(".txt", ".de.txt"), text(rng, size));
                write(&old, &name, &bytes);
                write(&new, &name, &bytes);
            }
            names.push(name);
        }
        for source in [old, new] {
            write(&source, "bundle.toml", CONFIG.as_bytes());
            studio.publish(&source);
        }
        let host = Host::serve(&studio.path("site"));
        Self {
            studio,
            host,
            names,
        }
    }

    /// An empty store, for a player with the old release built in or with nothing.
    pub fn player(&self, builtin: Option<Bundle>) -> (TempDir, Updater) {
        let store = harness::scratch();
        let updater = self.studio.updater(builtin, store.path(), &self.host.url);
        (store, updater)
    }

    /// A player who has downloaded the whole new release.
    pub fn installed(&self) -> (TempDir, Updater) {
        let (store, updater) = self.player(None);
        update(&updater);
        (store, updater)
    }
}

/// A site with `releases` releases of 200 assets, and a call after each one is published.
pub fn history(releases: usize, mut published: impl FnMut(&Studio)) -> Studio {
    let (mut studio, rng) = (Studio::default(), &mut Rng::with_seed(3));
    let source = studio.path("source");
    for index in 0..200 + releases {
        write(&source, &format!("{}.png", index % 200), &media(rng, 1000));
        if index >= 200 {
            studio.publish(&source);
            published(&studio);
        }
    }
    studio
}

/// The files directly in `folder`, each with its size.
pub fn files(folder: &Path) -> impl Iterator<Item = (u64, PathBuf)> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.metadata().unwrap().len(), entry.path()))
}
