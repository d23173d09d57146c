//! Reads the XML table. Its own elements are known by their depth, and only components by their tag.
//!
//! `roxmltree` holds the whole document, but is strict. To a pull parser such as `quick-xml`, a
//! mistyped tag is only an unknown one, and its values would silently take their defaults.

use std::str::FromStr;

use roxmltree::{Attribute, Document, Error, Node as Element};

use super::{Group, Lightmap, Mesh, Node, Scene, SceneError, Transform, text};

const TRANSFORM: &str = "Transform";
const RENDERER: &str = "MeshRenderer";
const COLOR: &str = "Color";
const LIGHTMAP: &str = "Lightmap";
const COMPONENTS: [&str; 4] = [TRANSFORM, RENDERER, COLOR, LIGHTMAP];
const NODE_PARTS: [&str; 2] = [TRANSFORM, RENDERER];

type Result<T> = std::result::Result<T, SceneError>;

pub(super) fn parse(text: &str) -> Result<Scene> {
    let document = Document::parse(text).map_err(|error| SceneError::Invalid {
        line: match error {
            Error::UnexpectedEndOfStream | Error::UnclosedRootNode => text::last_line(text),
            _ => error.pos().row,
        },
        cause: format!("not well-formed XML: {error}"),
    })?;
    let root = document.root_element();
    let groups = members(root, &[TRANSFORM], "the root", group)?;
    refuse_ambiguous_numbers(root)?;
    Ok(Scene::new(string(root, "level"), groups))
}

fn group(group: Element) -> Result<Group> {
    Ok(Group {
        name: string(group, "name"),
        transform: transform(group)?,
        nodes: members(group, &[TRANSFORM], "a group", node)?,
    })
}

fn node(node: Element) -> Result<Node> {
    let name = string(node, "name");
    if name.is_empty() {
        return Err(bad_element(node, "needs a name, which is its asset"));
    }
    // Other components, such as colliders, are ignored. A node in a node would be lost.
    let others = members(node, &NODE_PARTS, "a node", Ok)?;
    let is_node = |other: &Element| {
        other.tag_name() == node.tag_name()
            || other.descendants().any(|e| is_one_of(e, &NODE_PARTS))
    };
    if let Some(nested) = others.into_iter().find(is_node) {
        let cause = "is inside a node, and nodes do not nest";
        return Err(bad_element(nested, cause));
    }
    let mut meshes = Vec::new();
    for renderer in node.children().filter(|&e| is_one_of(e, &[RENDERER])) {
        let cause = "belongs on a mesh element inside <MeshRenderer>";
        refuse_attribute(renderer, "Shader", cause)?;
        meshes.extend(members(renderer, &[], "a renderer", mesh)?);
    }
    meshes.shrink_to_fit();
    Ok(Node {
        name,
        transform: transform(node)?,
        meshes,
    })
}

fn mesh(element: Element) -> Result<Mesh> {
    let mut mesh = Mesh {
        name: string(element, "Mesh"),
        shader: string(element, "Shader"),
        color: None,
        is_static: true,
        lightmap: None,
        material: 0,
    };
    members(element, &[COLOR, LIGHTMAP], "a mesh", Ok)?;
    if let Some(color) = component(element, COLOR)? {
        let rgba = numbers(color, ["r", "g", "b", "a"], 0.0)?;
        mesh.color = (flag(color, "hasColor")? == Some(true)).then_some(rgba);
    }
    if let Some(light) = component(element, LIGHTMAP)? {
        let offset = numbers(light, ["OffsetX", "OffsetY", "OffsetZ", "OffsetW"], 0.0)?;
        let index = value::<i32>(light, "LightmapIndex", "is not a whole number", number)?;
        let index = u32::try_from(index.unwrap_or(-1)).ok();
        mesh.lightmap = index.map(|index| Lightmap { index, offset });
        mesh.is_static = flag(light, "IsStatic")?.unwrap_or(true);
    }
    Ok(mesh)
}

fn transform(owner: Element) -> Result<Transform> {
    let Some(element) = component(owner, TRANSFORM)? else {
        return Ok(Transform::default());
    };
    let cause = "is part of a quaternion: export the rotation as Euler degrees";
    refuse_attribute(element, "rotW", cause)?;
    Ok(Transform {
        position: numbers(element, ["posX", "posY", "posZ"], 0.0)?,
        rotation: numbers(element, ["rotX", "rotY", "rotZ"], 0.0)?,
        scale: numbers(element, ["scaleX", "scaleY", "scaleZ"], 1.0)?,
    })
}

/// In a file with both decimal points and decimal commas, `1,234` has two meanings. C# does not
/// group digits unless asked to, but a person may.
fn refuse_ambiguous_numbers(root: Element) -> Result<()> {
    let components = root.descendants().filter(|&e| is_one_of(e, &COMPONENTS));
    let values = components.flat_map(|e| e.attributes().map(move |found| (e, found)));
    let is_used = |mark| {
        let mut texts = values.clone().map(|(_, found)| found.value().trim());
        texts.any(|text| text.contains(mark) && number::<f32>(text).is_some())
    };
    if is_used(',')
        && is_used('.')
        && let Some((element, found)) = values.clone().find(|(_, a)| is_like_thousands(a.value()))
    {
        let cause = "could be thousands or a fraction, as this file has decimal points and \
                     decimal commas: use only one of them";
        return Err(bad_value(element, found, cause));
    }
    Ok(())
}

fn numbers<const N: usize>(element: Element, names: [&str; N], default: f32) -> Result<[f32; N]> {
    let mut numbers = [default; N];
    for (slot, name) in numbers.iter_mut().zip(names) {
        let finite = |text: &str| number(text).filter(|n| f32::is_finite(*n));
        *slot = value(element, name, "is not a number", finite)?.unwrap_or(default);
    }
    Ok(numbers)
}

/// C# writes the decimal comma and the minus sign of the exporter's locale.
fn number<T: FromStr>(text: &str) -> Option<T> {
    let local = |_| text.replace(',', ".").replace('\u{2212}', "-").parse();
    text.parse().or_else(local).ok()
}

fn is_like_thousands(text: &str) -> bool {
    let digits = text.trim().trim_start_matches(['-', '+', '\u{2212}']);
    digits.len() <= 7
        && matches!(
            digits.as_bytes(),
            [b'1'..=b'9', .., b'.' | b',', _, b'0'..=b'9', _]
        )
}

/// Reads each child that is not a component. A component that is not `allowed` here shows that
/// a level of the table is missing, and so that going by depth would misread it.
fn members<'a, T>(
    parent: Element<'a, 'a>,
    allowed: &[&str],
    role: &str,
    mut read: impl FnMut(Element<'a, 'a>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut members = Vec::new();
    for child in parent.children().filter(Element::is_element) {
        if !is_one_of(child, &COMPONENTS) {
            members.push(read(child)?);
        } else if !is_one_of(child, allowed) {
            let order = "the order is root, group, node, <MeshRenderer>, mesh";
            return Err(bad_element(child, &format!("cannot be in {role}: {order}")));
        } else if !is_one_of(child, &[RENDERER]) && child.first_element_child().is_some() {
            // Values that are written as elements would take their defaults, and a node be lost.
            return Err(bad_element(child, "takes attributes, not elements"));
        }
    }
    Ok(members)
}

fn component<'a>(owner: Element<'a, 'a>, tag: &str) -> Result<Option<Element<'a, 'a>>> {
    let mut found = owner.children().filter(|&child| is_one_of(child, &[tag]));
    match (found.next(), found.next()) {
        (_, Some(second)) => Err(bad_element(second, "is given twice")),
        (first, None) => Ok(first),
    }
}

fn is_one_of(element: Element, tags: &[&str]) -> bool {
    let name = element.tag_name().name();
    tags.iter().any(|tag| tag.eq_ignore_ascii_case(name))
}

fn attribute<'a>(element: Element<'a, 'a>, name: &str) -> Option<Attribute<'a, 'a>> {
    (element.attributes()).find(|attribute| attribute.name().eq_ignore_ascii_case(name))
}

fn string(element: Element, name: &str) -> String {
    attribute(element, name).map_or_else(String::new, |found| found.value().to_owned())
}

fn flag(element: Element, name: &str) -> Result<Option<bool>> {
    value(element, name, "is neither True nor False", |text| {
        let is = |word: &str, digit| text.eq_ignore_ascii_case(word) || text == digit;
        (is("true", "1") || is("false", "0")).then(|| is("true", "1"))
    })
}

fn refuse_attribute(element: Element, name: &str, cause: &str) -> Result<()> {
    attribute(element, name).map_or(Ok(()), |found| Err(bad_value(element, found, cause)))
}

/// `None` if the attribute is absent, and an error if `read` makes nothing of it.
fn value<T>(
    element: Element,
    name: &str,
    cause: &str,
    read: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>> {
    attribute(element, name)
        .map(|found| read(found.value().trim()).ok_or_else(|| bad_value(element, found, cause)))
        .transpose()
}

fn bad_element(element: Element, cause: &str) -> SceneError {
    SceneError::Invalid {
        line: element.document().text_pos_at(element.range().start).row,
        cause: format!("<{}> {cause}", element.tag_name().name()),
    }
}

fn bad_value(element: Element, attribute: Attribute, cause: &str) -> SceneError {
    SceneError::Invalid {
        line: element.document().text_pos_at(attribute.range().start).row,
        cause: format!("{}={:?} {cause}", attribute.name(), attribute.value()),
    }
}
