//! Scenes from XML and from postcard: whatever is accepted can be stored, read back and walked.

#![no_main]

use sortie_bundle::scene::{Scene, Step};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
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
});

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
