//! What a scene is made of.

use serde::{Deserialize, Serialize};

use super::transform::Transform;

/// Nodes that share a parent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Group {
    /// The parent's name. When it is empty, the nodes stand directly under the root.
    pub name: String,
    /// Where the parent stands.
    pub transform: Transform,
    /// The nodes, in the order of the file.
    pub nodes: Vec<Node>,
}

/// One instance of an asset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(alias = "GameObject")]
#[non_exhaustive]
pub struct Node {
    /// The name of the node, and of its asset.
    pub name: String,
    /// Where it stands.
    pub transform: Transform,
    /// How the asset's meshes look here: the first entry is for its first mesh, and so on.
    pub meshes: Vec<Mesh>,
}

/// How one mesh of one node looks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(alias = "MeshRenderer")]
#[non_exhaustive]
pub struct Mesh {
    /// The mesh's name in the editor. Meshes are matched by order, not by this.
    pub name: String,
    /// The shader's name.
    pub shader: String,
    /// Red, green, blue and alpha, if the table sets a colour.
    pub color: Option<[f32; 4]>,
    /// Whether the mesh never moves.
    pub is_static: bool,
    /// Its baked light. Only a static mesh has any.
    pub lightmap: Option<Lightmap>,
    /// The `id` of its [`Step::Material`](super::Step::Material).
    #[serde(skip)]
    pub material: usize,
}

/// The part of a lightmap texture that lights a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lightmap {
    /// Which of the level's lightmaps.
    pub index: u32,
    /// `OffsetX`, `OffsetY`, `OffsetZ` and `OffsetW`.
    #[doc(alias = "lightmapScaleOffset")]
    pub offset: [f32; 4],
}
