//! Prints a scene as one flat list of nodes, with every default filled in.

use std::fs;
use std::path::Path;

use serde::Serialize;
use sortie_bundle::scene::{Group, Lightmap, Mesh, Node, Scene, Transform};

use crate::error::{Result, at};

#[derive(Serialize)]
struct SceneJson<'a> {
    resources: Vec<&'a str>,
    nodes: Vec<NodeJson<'a>>,
}

#[derive(Serialize)]
struct NodeJson<'a> {
    group: &'a str,
    name: &'a str,
    #[serde(flatten)]
    transform: Transform,
    meshes: Vec<MeshJson<'a>>,
}

#[derive(Serialize)]
struct MeshJson<'a> {
    name: &'a str,
    shader: &'a str,
    color: Option<[f32; 4]>,
    r#static: bool,
    lightmap: Option<Lightmap>,
}

pub fn run(file: &Path) -> Result<String> {
    let bytes = fs::read(file).map_err(|error| at(file, error))?;
    let scene = Scene::from_xml(&bytes).map_err(|error| at(file, error))?;

    let mut nodes = Vec::new();
    for group in scene.groups() {
        for node in &group.nodes {
            nodes.push(node_json(group, node));
        }
    }
    let json = SceneJson {
        resources: scene.resources().collect(),
        nodes,
    };
    Ok(serde_json::to_string_pretty(&json)?)
}

fn node_json<'a>(group: &'a Group, node: &'a Node) -> NodeJson<'a> {
    let mesh_json = |mesh: &'a Mesh| MeshJson {
        name: &mesh.name,
        shader: &mesh.shader,
        color: mesh.color,
        r#static: mesh.is_static,
        lightmap: mesh.lightmap,
    };
    NodeJson {
        group: &group.name,
        name: &node.name,
        transform: node.transform,
        meshes: node.meshes.iter().map(mesh_json).collect(),
    }
}
