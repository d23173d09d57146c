//! A scene's groups, with the lists that follow from them: its parents, resources and materials.

use hashbrown::HashMap;

use super::parts::{Group, Mesh, Node};

/// The lightmap indexes that mean "none": two of Unity 4, and two of later versions.
const NO_LIGHTMAP: [u32; 4] = [254, 255, 65534, 65535];

#[derive(Debug, Default, PartialEq)]
pub(super) struct Table {
    pub(super) level: String,
    pub(super) groups: Vec<Group>,
    /// The positions of the groups that have a name, and so become parents.
    pub(super) parents: Vec<usize>,
    /// Every node, in the order of the file.
    pub(super) all_nodes: Vec<NodeRef>,
    /// The first node that uses each asset.
    pub(super) resources: Vec<NodeRef>,
    /// The first mesh that uses each material.
    pub(super) materials: Vec<MeshRef>,
}

/// Where a node is in the table, and which of the parents and resources are its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct NodeRef {
    group: usize,
    node: usize,
    pub(super) parent: Option<usize>,
    pub(super) resource: usize,
}

/// Where a mesh is in the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MeshRef {
    pub(super) node: NodeRef,
    pub(super) mesh_index: usize,
}

/// Meshes share a material if all of this is equal.
#[derive(PartialEq, Eq, Hash)]
struct MaterialKey<'a> {
    resource: usize,
    mesh_index: usize,
    shader: &'a str,
    color_bits: Option<[u32; 4]>,
}

impl Table {
    /// Works out all that follows from the groups. None of it is stored, so it cannot be damaged.
    pub(super) fn new(level: String, mut groups: Vec<Group>) -> Self {
        let mut builder = Builder::default();
        for (position, group) in groups.iter_mut().enumerate() {
            builder.add_group(position, group);
        }
        let lists = builder.finish();
        Self {
            level,
            groups,
            ..lists
        }
    }

    pub(super) fn node(&self, node_ref: NodeRef) -> &Node {
        &self.groups[node_ref.group].nodes[node_ref.node]
    }
}

/// Fills a table's lists, and gives resources and materials their ids in the order first seen.
#[derive(Default)]
struct Builder<'a> {
    table: Table,
    resource_ids: HashMap<&'a str, usize>,
    material_ids: HashMap<MaterialKey<'a>, usize>,
}

impl<'a> Builder<'a> {
    fn add_group(&mut self, position: usize, group: &'a mut Group) {
        let mut parent = None;
        if !group.name.is_empty() {
            parent = Some(self.table.parents.len());
            self.table.parents.push(position);
        }

        for (node_position, node) in group.nodes.iter_mut().enumerate() {
            let next_id = self.table.resources.len();
            let resource = *self.resource_ids.entry(&node.name).or_insert(next_id);
            let node_ref = NodeRef {
                group: position,
                node: node_position,
                parent,
                resource,
            };
            self.table.all_nodes.push(node_ref);
            if resource == next_id {
                self.table.resources.push(node_ref);
            }

            for (mesh_index, mesh) in node.meshes.iter_mut().enumerate() {
                drop_unused_lightmap(mesh);
                self.assign_material(
                    mesh,
                    MeshRef {
                        node: node_ref,
                        mesh_index,
                    },
                );
            }
        }
    }

    fn assign_material(&mut self, mesh: &'a mut Mesh, mesh_ref: MeshRef) {
        let key = MaterialKey {
            resource: mesh_ref.node.resource,
            mesh_index: mesh_ref.mesh_index,
            shader: &mesh.shader,
            color_bits: mesh.color.map(color_bits),
        };
        let next_id = self.table.materials.len();
        mesh.material = *self.material_ids.entry(key).or_insert(next_id);
        if mesh.material == next_id {
            self.table.materials.push(mesh_ref);
        }
    }

    /// A table that has the lists, and no level or groups yet.
    fn finish(self) -> Table {
        self.table
    }
}

/// Only a static mesh has baked light, and Unity writes a special index for one that has none.
fn drop_unused_lightmap(mesh: &mut Mesh) {
    if let Some(lightmap) = mesh.lightmap
        && (!mesh.is_static || NO_LIGHTMAP.contains(&lightmap.index))
    {
        mesh.lightmap = None;
    }
}

/// A colour in a form that can be hashed.
fn color_bits(rgba: [f32; 4]) -> [u32; 4] {
    // Adding zero turns -0 into 0, which is the same colour.
    rgba.map(|channel| (channel + 0.0).to_bits())
}
