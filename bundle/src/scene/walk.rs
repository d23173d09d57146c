//! Telling an engine what to create for a scene, a few steps a frame.

use std::iter;
use std::sync::Arc;

use super::parts::{Group, Node};
use super::table::{MeshRef, Table};

/// A walk through a scene, from [`Scene::instantiate`](super::Scene::instantiate). It owns its
/// data, and so can be kept between frames. `A` is the game's handle to a loaded asset.
#[derive(Clone, Debug)]
pub struct Walk<A> {
    table: Arc<Table>,
    /// One for each of the scene's resources.
    assets: Vec<A>,
    /// How many steps have been taken.
    done: usize,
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
    pub(super) fn new(table: Arc<Table>, assets: Vec<A>) -> Self {
        Self {
            table,
            assets,
            done: 0,
        }
    }

    /// The steps not yet taken. Stop at any point, as with `.take(100)` in each frame, and the
    /// next call goes on from there. It does not allocate.
    pub fn steps(&mut self) -> impl Iterator<Item = Step<'_, A>> {
        let Self {
            table,
            assets,
            done,
        } = self;
        iter::from_fn(|| {
            let step = nth_step(table, assets, *done)?;
            *done += 1;
            Some(step)
        })
    }

    /// How many steps are left. The scene is whole at 0.
    pub fn remaining(&self) -> usize {
        let table = &self.table;
        let total = table.parents.len() + table.materials.len() + table.all_nodes.len();
        total - self.done
    }
}

/// The step after `nth` others, or `None` past the last one.
fn nth_step<'a, A>(table: &'a Table, assets: &'a [A], nth: usize) -> Option<Step<'a, A>> {
    if let Some(&position) = table.parents.get(nth) {
        let group = &table.groups[position];
        return Some(Step::Group { id: nth, group });
    }

    let nth_material = nth - table.parents.len();
    if let Some(&MeshRef { node, mesh_index }) = table.materials.get(nth_material) {
        let mesh = &table.node(node).meshes[mesh_index];
        return Some(Step::Material {
            id: nth_material,
            asset: &assets[node.resource],
            mesh_index,
            shader: &mesh.shader,
            color: mesh.color,
        });
    }

    let nth_node = nth_material - table.materials.len();
    let &node_ref = table.all_nodes.get(nth_node)?;
    Some(Step::Node {
        parent: node_ref.parent,
        asset: &assets[node_ref.resource],
        node: table.node(node_ref),
    })
}
