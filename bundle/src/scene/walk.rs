//! Telling an engine what to create for a scene, a few steps a frame.

use std::iter;

use super::{Group, Node, Scene};

/// A walk through a scene, from [`Scene::instantiate`]. It owns its data, and so can be kept
/// between frames. `A` is the game's handle to a loaded asset.
#[derive(Clone, Debug)]
pub struct Walk<A> {
    pub(super) scene: Scene,
    /// One for each of the scene's resources.
    pub(super) assets: Vec<A>,
    /// How many steps have been taken.
    pub(super) done: usize,
}

/// One thing for the engine to create: first all groups, then all materials, then all nodes.
///
/// The ids of each kind count up from 0, so the engine can push what it creates onto a `Vec`.
#[derive(Debug, PartialEq)]
pub enum Step<'a, A> {
    /// An empty parent under the root. A group without a name has no step.
    Group {
        /// What its nodes have as their `parent`.
        id: usize,
        /// Its name and transform.
        group: &'a Group,
    },
    /// A material, shared by all meshes that agree in the four fields after `id`.
    #[doc(alias = "sharedMaterial")]
    Material {
        /// What those meshes have as their [`material`](super::Mesh::material).
        id: usize,
        /// The asset whose own material this one starts from.
        asset: &'a A,
        /// Which of the asset's meshes it is for.
        mesh_index: usize,
        /// The shader's name.
        shader: &'a str,
        /// Red, green, blue and alpha, if the table sets a colour.
        color: Option<[f32; 4]>,
    },
    /// An instance of an asset.
    Node {
        /// The `id` of its group, or `None` if it stands under the root.
        parent: Option<usize>,
        /// The loaded asset.
        asset: &'a A,
        /// Its name, transform and meshes.
        node: &'a Node,
    },
}

impl<A> Walk<A> {
    /// The steps not yet taken. Stop at any point, as with `.take(100)` in each frame, and the
    /// next call goes on from there. It does not allocate.
    pub fn steps(&mut self) -> impl Iterator<Item = Step<'_, A>> {
        let (scene, assets, done) = (&self.scene, &self.assets, &mut self.done);
        iter::from_fn(move || step(scene, assets, *done).inspect(|_| *done += 1))
    }

    /// How many steps are left. The scene is whole at 0.
    pub fn remaining(&self) -> usize {
        let table = &self.scene.0;
        table.parents.len() + table.materials.len() + table.all_nodes.len() - self.done
    }
}

fn step<'a, A>(scene: &'a Scene, assets: &'a [A], id: usize) -> Option<Step<'a, A>> {
    let table = &scene.0;
    if let Some(&group) = table.parents.get(id) {
        let group = &table.groups[group];
        return Some(Step::Group { id, group });
    }
    let id = id - table.parents.len();
    if let Some(&(at, mesh_index)) = table.materials.get(id) {
        let mesh = &scene.node(at).meshes[mesh_index];
        return Some(Step::Material {
            id,
            asset: &assets[at.resource],
            mesh_index,
            shader: &mesh.shader,
            color: mesh.color,
        });
    }
    let &at = table.all_nodes.get(id - table.materials.len())?;
    Some(Step::Node {
        parent: at.parent,
        asset: &assets[at.resource],
        node: scene.node(at),
    })
}
