//! Scene tables: what stands where in a level, and what it looks like.

mod attributes;
mod error;
mod parts;
mod table;
mod text;
mod transform;
mod walk;
mod xml;

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use error::SceneError;
pub use parts::{Group, Lightmap, Mesh, Node};
pub use transform::Transform;
pub use walk::{Step, Walk};

use table::Table;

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
        let text = text::decode(bytes)?;
        let table = xml::parse(&text)?;
        Ok(Self(Arc::new(table)))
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
        first_users.map(|&node_ref| self.0.node(node_ref).name.as_str())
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
        let mut assets = Vec::new();
        let mut missing = Vec::new();
        for name in self.resources() {
            match asset(name) {
                Some(asset) => assets.push(asset),
                None => missing.push(name.to_owned()),
            }
        }
        if !missing.is_empty() {
            return Err(SceneError::MissingAssets(missing));
        }
        Ok(Walk::new(Arc::clone(&self.0), assets))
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
        let stored = Stored::V1 {
            level: self.level(),
            groups: self.groups(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Scene {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored::V1 { level, groups } = Stored::deserialize(deserializer)?;
        let table = Table::new(level, groups);
        Ok(Self(Arc::new(table)))
    }
}
