//! The targets in `sortie-bundle` that its public calls reach.

use std::io::{Read, Seek, SeekFrom};

use sortie_bundle::Bundle;
use sortie_bundle::scene::{Scene, Step};

/// How many assets of a pack are read, so that each run is short.
const MAX_ASSETS: usize = 16;

/// A built-in file: its footer, summary, index and blocks. Checksums always pass in this build.
pub fn pack(bytes: &[u8]) {
    let Ok(bundle) = Bundle::from_bytes(bytes.to_vec()) else {
        return;
    };
    let bundle = bundle.variants(["fr"]);
    for group in bundle.groups() {
        bundle.has_group(&group);
    }
    let names = bundle.list("").unwrap_or_default();
    for name in names.iter().take(MAX_ASSETS) {
        check_asset(&bundle, name);
    }
    bundle.verify().wait().unwrap();
}

/// Any call on an asset may fail, but none may panic. A stream must agree with a whole read.
fn check_asset(bundle: &Bundle, name: &str) {
    let _ = bundle.info(name);
    let _ = bundle.hash(name);
    let whole = bundle.read(name);
    let stream = bundle.stream(name);
    let (Ok(whole), Ok(mut stream)) = (whole, stream) else {
        return;
    };
    assert_eq!(stream.size(), whole.len() as u64);

    let middle = whole.len() / 2;
    let mut second_half = Vec::new();
    stream.seek(SeekFrom::Start(middle as u64)).unwrap();
    stream.read_to_end(&mut second_half).unwrap();
    assert!(second_half == whole[middle..]);
}

/// Scenes from XML and from postcard: whatever is accepted can be stored, read back and walked.
pub fn scene(bytes: &[u8]) {
    match Scene::from_xml(bytes) {
        Ok(scene) => {
            let stored = postcard::to_allocvec(&scene).unwrap();
            let loaded: Scene = postcard::from_bytes(&stored).unwrap();
            assert_eq!(loaded, scene);
            walk(&scene);
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
    if let Ok(scene) = postcard::from_bytes(bytes) {
        walk(&scene);
    }
}

/// Every step must refer only to what earlier steps created.
fn walk(scene: &Scene) {
    let mut walk = scene.instantiate(|name| Some(name.to_owned())).unwrap();
    let mut groups = 0;
    let mut materials = Vec::new();
    for step in walk.steps() {
        match step {
            Step::Group { .. } => groups += 1,
            Step::Material {
                asset,
                mesh_index,
                shader,
                ..
            } => materials.push((asset, mesh_index, shader)),
            Step::Node {
                parent,
                asset,
                node,
            } => {
                assert!(parent.is_none_or(|id| id < groups));
                assert_eq!(*asset, node.name);
                for (index, mesh) in node.meshes.iter().enumerate() {
                    assert_eq!(materials[mesh.material], (asset, index, &*mesh.shader));
                    assert!(mesh.is_static || mesh.lightmap.is_none());
                }
            }
        }
    }
    assert_eq!(walk.remaining(), 0);
}
