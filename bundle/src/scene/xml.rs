//! Reads the XML table. Its own elements are known by place, and only components by their tag.
//!
//! `roxmltree` holds the whole document, but is strict. To a pull parser such as `quick-xml`, a
//! mistyped tag is only an unknown one, and its values would silently take their defaults.

use roxmltree::{Attribute, Document, Error, Node as Element};

use super::{Group, Lightmap, Mesh, Node, Scene, SceneError, Transform, text};

const TRANSFORM: &str = "Transform";
const RENDERER: &str = "MeshRenderer";
const COLOR: &str = "Color";
const LIGHTMAP: &str = "Lightmap";
const COMPONENTS: [&str; 4] = [TRANSFORM, RENDERER, COLOR, LIGHTMAP];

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
    let mut reader = Reader::default();
    let groups = members(root, &[TRANSFORM], "the root", |group| reader.group(group))?;
    match reader.like_thousands {
        Some((element, attribute)) if reader.seen_point && reader.seen_comma => {
            let cause = "could be thousands or a fraction, as this file has decimal points and \
                         decimal commas: use only one of them";
            Err(bad_value(element, attribute, cause))
        }
        _ => Ok(Scene::new(string(root, "level"), groups)),
    }
}

/// Remembers how the file writes its numbers.
#[derive(Default)]
struct Reader<'a> {
    seen_point: bool,
    seen_comma: bool,
    /// The first number like 1,234. C# never groups digits unasked, but a person may.
    like_thousands: Option<(Element<'a, 'a>, Attribute<'a, 'a>)>,
}

impl<'a> Reader<'a> {
    fn group(&mut self, group: Element<'a, 'a>) -> Result<Group> {
        Ok(Group {
            name: string(group, "name"),
            transform: self.transform(group)?,
            nodes: members(group, &[TRANSFORM], "a group", |node| self.node(node))?,
        })
    }

    fn node(&mut self, node: Element<'a, 'a>) -> Result<Node> {
        let name = string(node, "name");
        if name.is_empty() {
            return Err(bad_element(node, "needs a name, which is its asset"));
        }
        // Other components, such as colliders, are passed over. A node in a node would be lost.
        members(node, &[TRANSFORM, RENDERER], "a node", |other| {
            let like_this = other.tag_name() == node.tag_name();
            if like_this
                || other
                    .descendants()
                    .any(|e| is_one_of(e, &[TRANSFORM, RENDERER]))
            {
                return Err(bad_element(
                    other,
                    "is inside a node, and nodes do not nest",
                ));
            }
            Ok(())
        })?;
        let mut meshes = Vec::new();
        for renderer in node.children().filter(|&e| is_one_of(e, &[RENDERER])) {
            if let Some(shader) = attribute(renderer, "Shader") {
                let cause = "belongs on a mesh element inside <MeshRenderer>";
                return Err(bad_value(renderer, shader, cause));
            }
            meshes.extend(members(renderer, &[], "a renderer", |mesh| {
                self.mesh(mesh)
            })?);
        }
        meshes.shrink_to_fit();
        Ok(Node {
            name,
            transform: self.transform(node)?,
            meshes,
        })
    }

    fn mesh(&mut self, element: Element<'a, 'a>) -> Result<Mesh> {
        let mut mesh = Mesh {
            name: string(element, "Mesh"),
            shader: string(element, "Shader"),
            color: None,
            is_static: true,
            lightmap: None,
            material: 0,
        };
        if let Some(color) = component(element, COLOR)? {
            let rgba = self.numbers(color, ["r", "g", "b", "a"], 0.0)?;
            mesh.color = flag(color, "hasColor", false)?.then_some(rgba);
        }
        if let Some(light) = component(element, LIGHTMAP)? {
            let offset = self.numbers(light, ["OffsetX", "OffsetY", "OffsetZ", "OffsetW"], 0.0)?;
            let index = value(light, "LightmapIndex", "is not a whole number", |text| {
                text.replace('\u{2212}', "-").parse::<i32>().ok()
            })?;
            let index = u32::try_from(index.unwrap_or(-1)).ok();
            mesh.lightmap = index.map(|index| Lightmap { index, offset });
            mesh.is_static = flag(light, "IsStatic", true)?;
        }
        Ok(mesh)
    }

    fn transform(&mut self, owner: Element<'a, 'a>) -> Result<Transform> {
        let Some(element) = component(owner, TRANSFORM)? else {
            return Ok(Transform::default());
        };
        if let Some(w) = attribute(element, "rotW") {
            let cause = "is part of a quaternion: export the rotation as Euler degrees";
            return Err(bad_value(element, w, cause));
        }
        Ok(Transform {
            position: self.numbers(element, ["posX", "posY", "posZ"], 0.0)?,
            rotation: self.numbers(element, ["rotX", "rotY", "rotZ"], 0.0)?,
            scale: self.numbers(element, ["scaleX", "scaleY", "scaleZ"], 1.0)?,
        })
    }

    fn numbers<const N: usize>(
        &mut self,
        element: Element<'a, 'a>,
        names: [&str; N],
        default: f32,
    ) -> Result<[f32; N]> {
        let mut numbers = [default; N];
        for (number, name) in numbers.iter_mut().zip(names) {
            let read = value(element, name, "is not a number", |text| {
                self.seen_point |= text.contains('.');
                self.seen_comma |= text.contains(',');
                if self.like_thousands.is_none() && is_like_thousands(text) {
                    self.like_thousands = attribute(element, name).map(|found| (element, found));
                }
                // C# writes the comma and the minus sign of the exporter's locale.
                let local = |_| text.replace(',', ".").replace('\u{2212}', "-").parse();
                text.parse()
                    .or_else(local)
                    .ok()
                    .filter(|n| f32::is_finite(*n))
            })?;
            *number = read.unwrap_or(default);
        }
        Ok(numbers)
    }
}

fn is_like_thousands(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '+', '\u{2212}']).as_bytes();
    matches!(digits, [b'1'..=b'9', .., b'.' | b',', _, b'0'..=b'9', _] if digits.len() <= 7)
}

/// Reads each child that is not a component. A component that is not `allowed` here shows that
/// a level of the table is missing, and so that going by place would misread it.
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

fn flag(element: Element, name: &str, default: bool) -> Result<bool> {
    let read = value(element, name, "is neither True nor False", |text| {
        let is = |word: &str, digit| text.eq_ignore_ascii_case(word) || text == digit;
        (is("true", "1") || is("false", "0")).then(|| is("true", "1"))
    })?;
    Ok(read.unwrap_or(default))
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
