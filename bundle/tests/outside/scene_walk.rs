//! Instantiating scenes.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sortie_bundle::scene::{Scene, SceneError, Step, Transform, Walk};

use crate::scene_xml::harbour;

fn walk(scene: &Scene) -> Walk<String> {
    scene.instantiate(|name| Some(name.to_uppercase())).unwrap()
}

fn describe(step: Step<'_, String>) -> String {
    match step {
        Step::Group { id, group } => format!("group {id}: {}", group.name),
        Step::Material {
            id,
            asset,
            mesh_index,
            shader,
            color,
        } => {
            format!("material {id}: {asset}[{mesh_index}] {shader} {color:?}")
        }
        Step::Node {
            parent,
            asset,
            node,
        } => {
            let materials: Vec<_> = node.meshes.iter().map(|mesh| mesh.material).collect();
            format!("{asset} under {parent:?} with {materials:?}")
        }
    }
}

#[test]
fn groups_come_first_then_materials_then_nodes() {
    let steps: Vec<_> = walk(&harbour()).steps().map(describe).collect();
    let expected = [
        "group 0: 码头",
        "group 1: Boats",
        "material 0: CRATE[0] Lit Some([0.75, 0.0, 0.25, 1.0])",
        "material 1: CRATE[1] Lit None",
        "CRATE under Some(0) with [0, 1]",
        "ROPE & HOOK under Some(0) with []",
        "CRATE under None with [0]",
        "SKIFF under Some(1) with []",
    ];
    assert_eq!(steps, expected);
}

#[test]
fn a_walk_spread_over_frames_takes_each_step_once() {
    let whole: Vec<_> = walk(&harbour()).steps().map(describe).collect();
    let mut walk = walk(&harbour());
    let mut spread = Vec::new();
    for remaining in [8, 5, 2, 0] {
        assert_eq!(walk.remaining(), remaining);
        spread.extend(walk.steps().take(3).map(describe));
    }
    assert_eq!(spread, whole);
}

#[test]
fn a_walk_is_a_resource_and_allocates_nothing() {
    fn resource<T: Send + Sync + 'static>(value: T) -> T {
        value
    }
    let mut walk = resource(walk(&resource(harbour())));
    let counted = allocation_counter::measure(|| assert_eq!(walk.steps().count(), 8));
    assert_eq!(counted.count_total, 0);
}

#[test]
fn every_missing_asset_is_named_before_the_first_step() {
    let walk = harbour().instantiate(|name| name.contains('&').then_some(()));
    let missing = vec!["Crate".into(), "Skiff".into()];
    assert_eq!(walk.unwrap_err(), SceneError::MissingAssets(missing));
}

/// Turns `point` about Z, then X, then Y, one plane at a time.
fn turned(mut point: [f32; 3], degrees: [f32; 3]) -> [f32; 3] {
    for axis in [2, 0, 1] {
        let (sin, cos) = degrees[axis].to_radians().sin_cos();
        let first = (axis + 1) % 3;
        let second = (axis + 2) % 3;
        let before = point;
        point[first] = before[first] * cos - before[second] * sin;
        point[second] = before[first] * sin + before[second] * cos;
    }
    point
}

fn cross([ax, ay, az]: [f32; 3], [bx, by, bz]: [f32; 3]) -> [f32; 3] {
    [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx]
}

fn turned_by_quaternion(point: [f32; 3], quaternion: [f32; 4]) -> [f32; 3] {
    let [vector @ .., scalar] = quaternion;
    let once = cross(vector, point);
    let twice = cross(vector, once);
    [0, 1, 2].map(|axis| point[axis] + 2.0 * (scalar * once[axis] + twice[axis]))
}

fn close(left: [f32; 3], right: [f32; 3]) -> bool {
    (0..3).all(|axis| (left[axis] - right[axis]).abs() < 1e-2)
}

fn transform() -> impl Strategy<Value = Transform> {
    let triple = prop::array::uniform3::<std::ops::Range<f32>>;
    (triple(-50.0..50.0), triple(-360.0..360.0), triple(0.5..4.0)).prop_map(
        |(position, rotation, scale)| Transform {
            position,
            rotation,
            scale,
        },
    )
}

#[test]
fn a_quarter_turn_about_y_takes_forward_to_right() {
    let quaternion = harbour().groups()[0].transform.quaternion();
    assert!(close(
        turned_by_quaternion([0.0, 0.0, 1.0], quaternion),
        [1.0, 0.0, 0.0]
    ));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_relative_transform_puts_the_child_in_its_world_place(parent in transform(), child in transform()) {
        let (position, quaternion) = child.relative_to(&parent);
        let scaled = [0, 1, 2].map(|axis| position[axis] * parent.scale[axis]);
        let offset = turned(scaled, parent.rotation);
        let in_world = [0, 1, 2].map(|axis| parent.position[axis] + offset[axis]);
        prop_assert!(close(in_world, child.position));
        let point = [1.0, 2.0, 3.0];
        let through_parent = turned(turned_by_quaternion(point, quaternion), parent.rotation);
        prop_assert!(close(through_parent, turned(point, child.rotation)));
    }

    #[test]
    fn meshes_share_a_material_exactly_when_asset_index_shader_and_colour_agree(
        nodes in prop::collection::vec((0..3u8, prop::collection::vec((0..2u8, 0..4usize), 0..3)), 0..20),
    ) {
        // The last two are the same colour.
        const COLORS: [&str; 4] = ["r='1'", "hasColor='True' r='1'", "hasColor='True'", "hasColor='True' r='-0'"];
        let mut xml = String::new();
        let mut keys = Vec::new();
        for (asset, meshes) in &nodes {
            xml += &format!("<g><n name='{asset}'><MeshRenderer>");
            for (index, &(shader, color)) in meshes.iter().enumerate() {
                let name = keys.len();
                xml += &format!("<m Mesh='{name}' Shader='{shader}'><Color {}/></m>", COLORS[color]);
                keys.push((asset, index, shader, color.min(2)));
            }
            xml += "</MeshRenderer></n></g>";
        }
        let scene = Scene::from_xml(format!("<r>{xml}</r>").as_bytes()).unwrap();
        let mut distinct = Vec::new();
        let meshes = scene.groups().iter().flat_map(|group| &group.nodes[0].meshes);
        for (mesh, key) in meshes.zip(keys) {
            if !distinct.contains(&key) {
                distinct.push(key);
            }
            prop_assert_eq!(distinct[mesh.material], key);
        }
        prop_assert_eq!(walk(&scene).remaining(), distinct.len() + nodes.len());
    }
}
