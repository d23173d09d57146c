//! Scene tables: what stands where in a level, and what it looks like.

mod error;
mod parts;
mod text;
mod transform;
mod walk;
mod xml;

use std::sync::Arc;

use hashbrown::HashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use error::SceneError;
pub use parts::{Group, Lightmap, Mesh, Node};
pub use transform::Transform;
pub use walk::{Step, Walk};

/// The lightmap indexes that mean "none": two of Unity 4, and two of later versions.
const NO_LIGHTMAP: [u32; 4] = [254, 255, 65534, 65535];

/// A level's groups and nodes, as a Unity exporter writes them. Cheap to clone.
///
/// ```
/// use sortie_bundle::scene::Scene;
///
/// let xml = r#"<Root><Group name="Trees"><Node name="Oak"/><Node name="Oak"/></Group></Root>"#;
/// let scene = Scene::from_xml(xml.as_bytes())?;
/// assert_eq!(scene.groups()[0].nodes.len(), 2);
/// assert!(scene.resources().eq(["Oak"]));
/// # Ok::<(), sortie_bundle::scene::SceneError>(())
/// ```
///
/// It is `Serialize` and `Deserialize`, so a build step can turn the XML into a compact format.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene(Arc<Table>);

#[derive(Debug, PartialEq)]
struct Table {
    level: String,
    groups: Vec<Group>,
    /// The groups that have a name, and so become parents.
    parents: Vec<usize>,
    /// Every node, in the order of the file.
    all_nodes: Vec<NodeRef>,
    /// The first node that uses each asset.
    resources: Vec<NodeRef>,
    /// The first node that uses each material, and which of its meshes does.
    materials: Vec<(NodeRef, usize)>,
}

/// Where a node is in the table, and which of the parents and resources are its own.
#[derive(Clone, Copy, Debug, PartialEq)]
struct NodeRef {
    group: usize,
    node: usize,
    parent: Option<usize>,
    resource: usize,
}

impl Scene {
    /// Reads a table: UTF-8, UTF-16 with a byte order mark, or the encoding that it declares.
    ///
    /// Elements are told apart by their depth, so the root, groups, nodes and meshes may have any
    /// tag. A value that is absent takes its default.
    ///
    /// ```
    /// use sortie_bundle::scene::Scene;
    ///
    /// let scene = Scene::from_xml(br#"<Level level="Harbour"><Trees><Tree name="Oak"/></Trees></Level>"#)?;
    /// assert_eq!(scene.level(), "Harbour");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`SceneError::Encoding`] for an encoding that cannot be read. [`SceneError::Invalid`], with
    /// the line, for broken XML, a value that cannot be read, or an element at the wrong depth.
    pub fn from_xml(bytes: &[u8]) -> Result<Self, SceneError> {
        xml::parse(&text::decode(bytes)?)
    }

    /// The root's `level` attribute, or the empty string.
    pub fn level(&self) -> &str {
        &self.0.level
    }

    /// The groups, in the order of the file.
    pub fn groups(&self) -> &[Group] {
        &self.0.groups
    }

    /// The assets that the scene uses: each node name once, in the order first seen.
    pub fn resources(&self) -> impl ExactSizeIterator<Item = &str> {
        let first_users = self.0.resources.iter();
        first_users.map(|&at| self.node(at).name.as_str())
    }

    /// Starts a walk that tells the engine what to create.
    ///
    /// `asset` is asked once for each of the [`resources`](Self::resources).
    ///
    /// ```
    /// use sortie_bundle::scene::{Scene, Step};
    ///
    /// let scene = Scene::from_xml(br#"<Root><Group><Node name="Oak"/></Group></Root>"#)?;
    /// let mut walk = scene.instantiate(|name| Some(format!("models/{name}.glb")))?;
    /// for step in walk.steps().take(200) {
    ///     if let Step::Node { asset, node, .. } = step {
    ///         println!("{asset} at {:?}", node.transform.position);
    ///     }
    /// }
    /// assert_eq!(walk.remaining(), 0);
    /// # Ok::<(), sortie_bundle::scene::SceneError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`SceneError::MissingAssets`] names every resource for which `asset` gave `None`, before
    /// anything has been created.
    pub fn instantiate<A>(
        &self,
        mut asset: impl FnMut(&str) -> Option<A>,
    ) -> Result<Walk<A>, SceneError> {
        let (mut assets, mut missing) = (Vec::new(), Vec::new());
        for name in self.resources() {
            match asset(name) {
                Some(asset) => assets.push(asset),
                None => missing.push(name.to_owned()),
            }
        }
        if !missing.is_empty() {
            return Err(SceneError::MissingAssets(missing));
        }
        Ok(Walk {
            scene: self.clone(),
            assets,
            done: 0,
        })
    }

    fn node(&self, at: NodeRef) -> &Node {
        &self.0.groups[at.group].nodes[at.node]
    }

    /// Works out all that follows from the groups. None of it is stored, so it cannot be damaged.
    fn new(level: String, mut groups: Vec<Group>) -> Self {
        let (mut all_nodes, mut resources, mut materials) = (Vec::new(), Vec::new(), Vec::new());
        let (mut resource_ids, mut material_ids) = (HashMap::new(), HashMap::new());
        let mut parents = Vec::new();
        for (group, Group { name, nodes, .. }) in groups.iter_mut().enumerate() {
            let parent = (!name.is_empty()).then_some(parents.len());
            parents.extend(parent.and(Some(group)));
            for (node, Node { name, meshes, .. }) in nodes.iter_mut().enumerate() {
                let resource = *resource_ids.entry(&*name).or_insert(resources.len());
                let at = NodeRef {
                    group,
                    node,
                    parent,
                    resource,
                };
                all_nodes.push(at);
                if resource == resources.len() {
                    resources.push(at);
                }
                for (index, mesh) in meshes.iter_mut().enumerate() {
                    let is_baked = |map: &Lightmap| !NO_LIGHTMAP.contains(&map.index);
                    mesh.lightmap = mesh.lightmap.filter(|map| mesh.is_static && is_baked(map));
                    // Adding zero turns -0 into 0, which is the same colour.
                    let color = mesh.color.map(|rgba| rgba.map(|c| (c + 0.0).to_bits()));
                    let key = (resource, index, &mesh.shader, color);
                    mesh.material = *material_ids.entry(key).or_insert(materials.len());
                    if mesh.material == materials.len() {
                        materials.push((at, index));
                    }
                }
            }
        }
        drop((resource_ids, material_ids));
        Self(Arc::new(Table {
            level,
            groups,
            parents,
            all_nodes,
            resources,
            materials,
        }))
    }
}

/// A scene as it is stored. A change to the stored fields takes a new variant.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Scene")]
enum Stored<Level, Groups> {
    V1 { level: Level, groups: Groups },
}

impl Serialize for Scene {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (level, groups) = (self.level(), self.groups());
        Stored::V1 { level, groups }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Scene {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored::V1 { level, groups } = Stored::deserialize(deserializer)?;
        Ok(Self::new(level, groups))
    }
}
