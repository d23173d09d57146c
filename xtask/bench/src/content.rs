//! Seeded stand-ins for a game's files.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;

/// Lines of settings, which compress about as well as a game's text does.
pub fn text(rng: &mut Rng, size: usize) -> Vec<u8> {
    const WORDS: [&str; 16] = [
        "attack", "bridge", "cavalry", "defence", "forest", "granary", "harbour", "irrigate",
        "king", "library", "mountain", "nation", "ocean", "range", "settler", "trade",
    ];
    let mut text = Vec::with_capacity(size + 64);
    while text.len() < size {
        let [kind, key, value] = [(); 3].map(|()| WORDS[rng.usize(..WORDS.len())]);
        text.extend(format!("{kind}_{key} = \"{value}\", {}\n", rng.u16(..500)).bytes());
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

/// Writes a file, and the folders above it.
pub fn write(folder: &Path, name: &str, bytes: &[u8]) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// Two releases of about `count` files, in `old` and `new`, most of them small. Between them, half
/// of the texts are edited in a few places, and a few files of each kind come, go or are replaced.
pub fn generate(folder: &Path, count: usize) -> [PathBuf; 2] {
    let (old, new) = (folder.join("old"), folder.join("new"));
    let rng = &mut Rng::with_seed(1);
    for index in 0..count {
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

/// A scene table of `nodes` nodes in groups of 50, which cycle through `assets` names from `0`.
pub fn scene_xml(nodes: usize, assets: usize) -> String {
    let mut xml = String::from("<Root level=\"Generated\">\n");
    for first in (0..nodes).step_by(50) {
        xml += &format!("<Group name=\"Block {first}\"><Transform posX=\"{first}\"/>\n");
        for node in first..nodes.min(first + 50) {
            let (asset, red) = (node % assets, node % 7);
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
