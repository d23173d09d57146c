//! Six ways in which content moves between a player's release and the newest.

use std::collections::BTreeMap;
use std::fs;

use fastrand::Rng;

use crate::Studio;
use crate::content::{media, write};

/// Each shape's name, and the bytes of its newest release that the first one lacks.
pub const SHAPES: [(&str, u64); 6] = [
    ("shifted", 2_500_000),
    ("reordered", 0),
    ("split", 0),
    ("renamed", 25 * 40),
    ("6-behind", 6 * 25 * 40),
    ("30-behind", 30 * 25 * 40),
];

type Files = BTreeMap<String, Vec<u8>>;

/// Publishes every release of `shape`. The first and the last stay in the folders `old` and `new`.
pub fn publish(shape: &str) -> Studio {
    let mut studio = Studio::default();
    for (nth, files) in releases(shape, &mut Rng::with_seed(13)).iter().enumerate() {
        let folder = studio.path(if nth == 0 { "old" } else { "new" });
        let _ = fs::remove_dir_all(&folder);
        for (name, bytes) in files {
            write(&folder, name, bytes);
        }
        studio.publish(&folder);
    }
    studio
}

fn releases(shape: &str, rng: &mut Rng) -> Vec<Files> {
    let named = |folder: &str, files: &[Vec<u8>]| -> Files {
        let name = |nth| format!("{folder}/{nth:02}");
        (0..).map(name).zip(files.iter().cloned()).collect()
    };
    let bank = |clips: &[Vec<u8>]| named("banks", &[clips.concat()]);
    let mut random = |count, size: usize| -> Vec<_> {
        let sizes = Vec::from_iter((0..count).map(|_| rng.usize(size / 2..size * 3 / 2)));
        sizes.into_iter().map(|size| media(rng, size)).collect()
    };
    let (mut clips, mut models) = (random(70, 643_000), random(25, 256_000));
    let (old_bank, old_models) = (bank(&clips), named("models", &models));
    let mut edit = |folder: &str, replaced: usize| {
        for model in &mut models {
            let at = rng.usize(..model.len() - replaced);
            model.splice(at..at + replaced, media(rng, 40));
        }
        named(folder, &models)
    };
    match shape {
        "shifted" => {
            clips.drain(62..66);
            clips.insert(0, media(rng, 2_500_000));
            vec![old_bank, bank(&clips)]
        }
        "reordered" => {
            rng.shuffle(&mut clips);
            vec![old_bank, bank(&clips)]
        }
        "split" => vec![old_bank, named("clips", &clips)],
        "renamed" => vec![old_models, edit("meshes", 0)],
        _ => {
            let behind = shape.trim_end_matches("-behind").parse().unwrap();
            let later = (0..behind).map(|_: u32| edit("models", 40));
            [old_models].into_iter().chain(later).collect()
        }
    }
}
