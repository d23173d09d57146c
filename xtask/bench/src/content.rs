//! Seeded stand-ins for a game's files.
//!
//! The bytes depend on the order of the random draws, so a change of that order changes every
//! figure that is measured on them.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;

const WORDS: [&str; 16] = [
    "attack", "bridge", "cavalry", "defence", "forest", "granary", "harbour", "irrigate", "king",
    "library", "mountain", "nation", "ocean", "range", "settler", "trade",
];

fn word(rng: &mut Rng) -> &'static str {
    WORDS[rng.usize(..WORDS.len())]
}

/// Lines of settings, which compress about as well as a game's text does.
pub fn text(rng: &mut Rng, size: usize) -> Vec<u8> {
    let mut text = Vec::with_capacity(size + 64);
    while text.len() < size {
        let kind = word(rng);
        let key = word(rng);
        let value = word(rng);
        let number = rng.u16(..500);
        text.extend(format!("{kind}_{key} = \"{value}\", {number}\n").bytes());
    }
    text.truncate(size);
    text
}

/// Bytes that do not compress, like a picture or a sound.
pub fn media(rng: &mut Rng, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    rng.fill(&mut bytes);
    bytes
}

/// Writes a file, and makes the folders above it.
pub fn write(folder: &Path, name: &str, bytes: &[u8]) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// The folders of two releases of a game's assets.
pub struct ReleaseFolders {
    pub old: PathBuf,
    pub new: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
enum FileKind {
    Text,
    Media,
}

impl FileKind {
    fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Media => "png",
        }
    }

    /// A text has from 300 bytes to 150 kB, and a media file half of that. Most are small.
    fn random_size(self, rng: &mut Rng) -> usize {
        let doublings = rng.f64().powi(2) * 9.0;
        let size = (300.0 * 2f64.powf(doublings)) as usize;
        match self {
            Self::Text => size,
            Self::Media => size / 2,
        }
    }

    fn random_bytes(self, rng: &mut Rng, size: usize) -> Vec<u8> {
        match self {
            Self::Text => text(rng, size),
            Self::Media => media(rng, size),
        }
    }
}

/// What happens to a file between the old release and the new one.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Added,
    Replaced,
    Removed,
    Edited,
    Unchanged,
}

impl Change {
    fn random(rng: &mut Rng, kind: FileKind) -> Self {
        match rng.u8(..100) {
            0 => Self::Added,
            1 => Self::Replaced,
            2 => Self::Removed,
            50.. if kind == FileKind::Text => Self::Edited,
            _ => Self::Unchanged,
        }
    }
}

/// Writes two releases of about `count` files, in the subfolders `old` and `new`.
///
/// Between the two, half of the texts are edited, and a few files of each kind are added, removed
/// or replaced.
pub fn generate(folder: &Path, count: usize) -> ReleaseFolders {
    let old = folder.join("old");
    let new = folder.join("new");
    let rng = &mut Rng::with_seed(1);

    for index in 0..count {
        let kind = if index % 4 == 0 {
            FileKind::Text
        } else {
            FileKind::Media
        };
        let name = format!("set{:02}/asset{index}.{}", index / 70, kind.extension());
        let size = kind.random_size(rng);
        let mut bytes = kind.random_bytes(rng, size);
        let change = Change::random(rng, kind);

        if change != Change::Added {
            write(&old, &name, &bytes);
        }
        match change {
            Change::Removed => continue,
            Change::Replaced => bytes = kind.random_bytes(rng, size),
            Change::Edited => edit_text(&mut bytes, rng),
            Change::Added | Change::Unchanged => {}
        }
        write(&new, &name, &bytes);
    }
    ReleaseFolders { old, new }
}

/// Inserts 80 bytes of text in each of three places.
fn edit_text(bytes: &mut Vec<u8>, rng: &mut Rng) {
    for _ in 0..3 {
        let at = rng.usize(..bytes.len());
        bytes.splice(at..at, text(rng, 80));
    }
}

/// A scene table with this many nodes. They use the assets in turn, which are named `0`, `1` and
/// so on.
pub fn scene_xml(nodes: usize, assets: usize) -> String {
    const GROUP_SIZE: usize = 50;

    let mut xml = String::from("<Root level=\"Generated\">\n");
    for first in (0..nodes).step_by(GROUP_SIZE) {
        xml += &format!("<Group name=\"Block {first}\"><Transform posX=\"{first}\"/>\n");
        for node in first..nodes.min(first + GROUP_SIZE) {
            let asset = node % assets;
            let red = node % 7;
            xml += &format!(
                "<Node name=\"{asset}\"><Transform posX=\"{node}.25\" posZ=\"-2\" rotY=\"90\"/>\
                 <MeshRenderer><Mesh Mesh=\"body\" Shader=\"Lit\">\
                 <Color hasColor=\"True\" r=\"0.{red}\" a=\"1\"/>\
                 <Lightmap LightmapIndex=\"0\" OffsetX=\"0.5\"/></Mesh></MeshRenderer></Node>\n"
            );
        }
        xml += "</Group>\n";
    }
    xml + "</Root>\n"
}
