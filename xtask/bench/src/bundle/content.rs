//! Seeded stand-ins for a game's files.

use std::fs;
use std::path::Path;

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
