//! The shapes of an update: six ways in which content moves between a player's release and the
//! newest one.
//!
//! Three shapes change a sound bank, which is one large file of clips. The others change a folder
//! of models.

use std::collections::BTreeMap;
use std::fs;

use fastrand::Rng;

use crate::content::{media, write};
use crate::studio::Studio;

const CLIPS: usize = 70;
const MEAN_CLIP_SIZE: usize = 643_000;
const NEW_CLIP_SIZE: usize = 2_500_000;

const MODELS: usize = 25;
const MEAN_MODEL_SIZE: usize = 256_000;
/// The new bytes that one edit puts in a model.
const EDIT_SIZE: usize = 40;

/// The bytes of each file of a release, by its name.
type Files = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Copy)]
pub enum Shape {
    /// The bank loses four clips, and gains a large one at its start.
    Shifted,
    /// The bank has the same clips in another order.
    Reordered,
    /// Each clip of the bank becomes a file of its own.
    Split,
    /// The models move to another folder, and each gains a few bytes.
    Renamed,
    /// The player has missed this many releases. Each of them overwrote a few bytes of every model.
    Behind(usize),
}

impl Shape {
    pub const ALL: [Self; 6] = [
        Self::Shifted,
        Self::Reordered,
        Self::Split,
        Self::Renamed,
        Self::Behind(6),
        Self::Behind(30),
    ];

    pub fn name(self) -> String {
        match self {
            Self::Shifted => "shifted".into(),
            Self::Reordered => "reordered".into(),
            Self::Split => "split".into(),
            Self::Renamed => "renamed".into(),
            Self::Behind(missed) => format!("{missed}-behind"),
        }
    }

    /// The bytes of the newest release that the first one lacks.
    pub fn new_bytes(self) -> u64 {
        let bytes = match self {
            Self::Shifted => NEW_CLIP_SIZE,
            Self::Reordered | Self::Split => 0,
            Self::Renamed => MODELS * EDIT_SIZE,
            Self::Behind(missed) => missed * MODELS * EDIT_SIZE,
        };
        bytes as u64
    }

    /// Publishes every release. The first and the last stay in the studio's folders `old` and `new`.
    pub fn publish(self) -> Studio {
        let mut studio = Studio::default();
        for (index, files) in self.releases().iter().enumerate() {
            let folder = studio.path(if index == 0 { "old" } else { "new" });
            if folder.exists() {
                fs::remove_dir_all(&folder).unwrap();
            }
            for (name, bytes) in files {
                write(&folder, name, bytes);
            }
            studio.publish(&folder);
        }
        studio
    }

    /// Every release, from the first to the newest.
    fn releases(self) -> Vec<Files> {
        let rng = &mut Rng::with_seed(13);
        let mut clips = random_files(rng, CLIPS, MEAN_CLIP_SIZE);
        let mut models = random_files(rng, MODELS, MEAN_MODEL_SIZE);
        let old_bank = bank(&clips);
        let old_models = in_folder("models", &models);

        match self {
            Self::Shifted => {
                clips.drain(62..66);
                clips.insert(0, media(rng, NEW_CLIP_SIZE));
                vec![old_bank, bank(&clips)]
            }
            Self::Reordered => {
                rng.shuffle(&mut clips);
                vec![old_bank, bank(&clips)]
            }
            Self::Split => vec![old_bank, in_folder("clips", &clips)],
            Self::Renamed => {
                edit_models(&mut models, 0, rng);
                vec![old_models, in_folder("meshes", &models)]
            }
            Self::Behind(missed) => {
                let mut releases = vec![old_models];
                for _ in 0..missed {
                    edit_models(&mut models, EDIT_SIZE, rng);
                    releases.push(in_folder("models", &models));
                }
                releases
            }
        }
    }
}

fn random_files(rng: &mut Rng, count: usize, mean_size: usize) -> Vec<Vec<u8>> {
    let mut sizes = Vec::new();
    for _ in 0..count {
        sizes.push(rng.usize(mean_size / 2..mean_size * 3 / 2));
    }
    let mut files = Vec::new();
    for size in sizes {
        files.push(media(rng, size));
    }
    files
}

/// Puts [`EDIT_SIZE`] new bytes somewhere in each model, in place of `removed_bytes` old ones.
fn edit_models(models: &mut [Vec<u8>], removed_bytes: usize, rng: &mut Rng) {
    for model in models {
        let at = rng.usize(..model.len() - removed_bytes);
        model.splice(at..at + removed_bytes, media(rng, EDIT_SIZE));
    }
}

/// A release that has these files in one folder, named by their numbers.
fn in_folder(folder: &str, files: &[Vec<u8>]) -> Files {
    files
        .iter()
        .enumerate()
        .map(|(number, bytes)| (format!("{folder}/{number:02}"), bytes.clone()))
        .collect()
}

/// A release that has all these clips in one file.
fn bank(clips: &[Vec<u8>]) -> Files {
    in_folder("banks", &[clips.concat()])
}
