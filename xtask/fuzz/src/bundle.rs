//! The targets in `sortie-bundle` that its public calls reach.

use std::io::{Read, Seek, SeekFrom};

use sortie_bundle::Bundle;
use sortie_bundle::scene::{Scene, Step};

/// A built-in file: its footer, summary, index and blocks. Checksums always pass in this build.
pub fn pack(bytes: &[u8]) {
    let Ok(bundle) = Bundle::from_bytes(bytes.to_vec()) else {
        return;
    };
    let bundle = bundle.variants(["fr"]);
    for group in bundle.groups() {
        bundle.has_group(&group);
    }
    for name in bundle.list("").unwrap_or_default().iter().take(16) {
        let _ = (bundle.info(name), bundle.hash(name));
        let (Ok(whole), Ok(mut stream)) = (bundle.read(name), bundle.stream(name)) else {
            continue;
        };
        assert_eq!(stream.size(), whole.len() as u64);
        let (middle, mut rest) = (whole.len() / 2, Vec::new());
        stream.seek(SeekFrom::Start(middle as u64)).unwrap();
        stream.read_to_end(&mut rest).unwrap();
        assert!(rest == whole[middle..]);
    }
    bundle.verify().wait().unwrap();
}

/// Scenes from XML and from postcard: whatever is accepted can be stored, read back and walked.
pub fn scene(bytes: &[u8]) {
    match Scene::from_xml(bytes) {
        Ok(scene) => {
            let stored = postcard::to_allocvec(&scene).unwrap();
            assert_eq!(postcard::from_bytes(&stored).as_ref(), Ok(&scene));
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
    let (mut groups, mut materials) = (0, Vec::new());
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
