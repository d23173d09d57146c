//! Reads the XML table. Its own elements are known by their depth, and only components by their tag.
//!
//! `roxmltree` holds the whole document, but is strict. To a pull parser such as `quick-xml`, a
//! mistyped tag is only an unknown one, and its values would silently take their defaults.

use roxmltree::{Document, Error, Node as Element};

use super::error::{Result, SceneError};
use super::parts::{Group, Lightmap, Mesh, Node};
use super::table::Table;
use super::transform::Transform;
use super::{attributes, text};

const TRANSFORM: &str = "Transform";
const RENDERER: &str = "MeshRenderer";
const COLOR: &str = "Color";
const LIGHTMAP: &str = "Lightmap";
/// The elements that are known by their tag.
const COMPONENTS: [&str; 4] = [TRANSFORM, RENDERER, COLOR, LIGHTMAP];
/// The components that a node may have.
const NODE_COMPONENTS: [&str; 2] = [TRANSFORM, RENDERER];

pub(super) fn parse(text: &str) -> Result<Table> {
    let document = Document::parse(text).map_err(|error| not_xml(&error, text))?;
    let root = document.root_element();
    let groups = read_members(root, &[TRANSFORM], "the root", read_group)?;

    let components = root
        .descendants()
        .filter(|&element| is_one_of(element, &COMPONENTS));
    attributes::refuse_ambiguous_numbers(components)?;
    Ok(Table::new(attributes::string(root, "level"), groups))
}

fn read_group(group: Element) -> Result<Group> {
    Ok(Group {
        name: attributes::string(group, "name"),
        transform: read_transform(group)?,
        nodes: read_members(group, &[TRANSFORM], "a group", read_node)?,
    })
}

fn read_node(node: Element) -> Result<Node> {
    let name = attributes::string(node, "name");
    if name.is_empty() {
        return Err(bad_element(node, "needs a name, which is its asset"));
    }
    refuse_nested_nodes(node)?;

    let mut meshes = Vec::new();
    for renderer in node
        .children()
        .filter(|&child| is_one_of(child, &[RENDERER]))
    {
        let cause = "belongs on a mesh element inside <MeshRenderer>";
        attributes::refuse(renderer, "Shader", cause)?;
        meshes.extend(read_members(renderer, &[], "a renderer", read_mesh)?);
    }
    meshes.shrink_to_fit();

    Ok(Node {
        name,
        transform: read_transform(node)?,
        meshes,
    })
}

/// A node's unknown children, such as colliders, are ignored. This fails if one of them looks like
/// a node, which would be lost.
fn refuse_nested_nodes(node: Element) -> Result<()> {
    for child in members(node, &NODE_COMPONENTS, "a node")? {
        let looks_like_node = child.tag_name() == node.tag_name()
            || child
                .descendants()
                .any(|element| is_one_of(element, &NODE_COMPONENTS));
        if looks_like_node {
            let cause = "is inside a node, and nodes do not nest";
            return Err(bad_element(child, cause));
        }
    }
    Ok(())
}

fn read_mesh(element: Element) -> Result<Mesh> {
    // A mesh's unknown children are ignored. This only checks its components.
    members(element, &[COLOR, LIGHTMAP], "a mesh")?;

    let mut mesh = Mesh {
        name: attributes::string(element, "Mesh"),
        shader: attributes::string(element, "Shader"),
        color: None,
        is_static: true,
        lightmap: None,
        material: 0,
    };
    if let Some(color) = component(element, COLOR)? {
        mesh.color = read_color(color)?;
    }
    if let Some(lightmap) = component(element, LIGHTMAP)? {
        mesh.lightmap = read_lightmap(lightmap)?;
        mesh.is_static = attributes::flag(lightmap, "IsStatic")?.unwrap_or(true);
    }
    Ok(mesh)
}

/// `None` unless `hasColor` is true.
fn read_color(element: Element) -> Result<Option<[f32; 4]>> {
    let rgba = attributes::numbers(element, ["r", "g", "b", "a"], 0.0)?;
    let has_color = attributes::flag(element, "hasColor")?.unwrap_or(false);
    Ok(has_color.then_some(rgba))
}

/// `None` if the index is absent or negative.
fn read_lightmap(element: Element) -> Result<Option<Lightmap>> {
    let offset = attributes::numbers(element, ["OffsetX", "OffsetY", "OffsetZ", "OffsetW"], 0.0)?;
    let index = attributes::integer(element, "LightmapIndex")?;
    let index = index.and_then(|index| u32::try_from(index).ok());
    Ok(index.map(|index| Lightmap { index, offset }))
}

/// The transform of `owner`, which is a group or a node.
fn read_transform(owner: Element) -> Result<Transform> {
    let Some(element) = component(owner, TRANSFORM)? else {
        return Ok(Transform::default());
    };
    let cause = "is part of a quaternion: export the rotation as Euler degrees";
    attributes::refuse(element, "rotW", cause)?;
    Ok(Transform {
        position: attributes::numbers(element, ["posX", "posY", "posZ"], 0.0)?,
        rotation: attributes::numbers(element, ["rotX", "rotY", "rotZ"], 0.0)?,
        scale: attributes::numbers(element, ["scaleX", "scaleY", "scaleZ"], 1.0)?,
    })
}

/// Reads each *member* of `parent`: each child that is not a component. It checks the components
/// against those `allowed`. `role` is what an error calls `parent`.
fn read_members<'a, T>(
    parent: Element<'a, 'a>,
    allowed: &[&str],
    role: &str,
    read: impl Fn(Element<'a, 'a>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut members = Vec::new();
    for child in parent.children().filter(Element::is_element) {
        if is_one_of(child, &COMPONENTS) {
            check_component(child, allowed, role)?;
        } else {
            members.push(read(child)?);
        }
    }
    Ok(members)
}

/// The same as [`read_members`], but it gives the members as elements.
fn members<'a>(
    parent: Element<'a, 'a>,
    allowed: &[&str],
    role: &str,
) -> Result<Vec<Element<'a, 'a>>> {
    read_members(parent, allowed, role, Ok)
}

fn check_component(component: Element, allowed: &[&str], parent_role: &str) -> Result<()> {
    // A component in the wrong place shows that a level of the table is missing. Going by depth
    // would then misread it.
    if !is_one_of(component, allowed) {
        let order = "the order is root, group, node, <MeshRenderer>, mesh";
        let cause = format!("cannot be in {parent_role}: {order}");
        return Err(bad_element(component, &cause));
    }
    // Values that are written as elements would take their defaults, and a node in here would be lost.
    if !is_one_of(component, &[RENDERER]) && component.first_element_child().is_some() {
        return Err(bad_element(component, "takes attributes, not elements"));
    }
    Ok(())
}

/// The child of `owner` that has this `tag`, if any. Two are an error.
fn component<'a>(owner: Element<'a, 'a>, tag: &str) -> Result<Option<Element<'a, 'a>>> {
    let mut found = owner.children().filter(|&child| is_one_of(child, &[tag]));
    let first = found.next();
    if let Some(second) = found.next() {
        return Err(bad_element(second, "is given twice"));
    }
    Ok(first)
}

/// Whether `element` has one of `tags`, in any letter case.
fn is_one_of(element: Element, tags: &[&str]) -> bool {
    let name = element.tag_name().name();
    tags.iter().any(|tag| tag.eq_ignore_ascii_case(name))
}

fn not_xml(error: &Error, text: &str) -> SceneError {
    let line = match error {
        // `roxmltree` gives these two no position.
        Error::UnexpectedEndOfStream | Error::UnclosedRootNode => text::last_line(text),
        _ => error.pos().row,
    };
    let cause = format!("not well-formed XML: {error}");
    SceneError::Invalid { line, cause }
}

fn bad_element(element: Element, cause: &str) -> SceneError {
    SceneError::Invalid {
        line: element.document().text_pos_at(element.range().start).row,
        cause: format!("<{}> {cause}", element.tag_name().name()),
    }
}
