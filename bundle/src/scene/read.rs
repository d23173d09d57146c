//! Reads the XML table. Its own elements are known by place, and only components by their tag.

use super::values::{Numbers, flag, index};
use super::xml::{Element, Result, Xml};
use super::{Group, Lightmap, Mesh, Node, Scene, Transform};

const TRANSFORM: &str = "Transform";
const RENDERER: &str = "MeshRenderer";
const COLOR: &str = "Color";
const LIGHTMAP: &str = "Lightmap";

pub(super) fn parse(text: &str) -> Result<Scene> {
    Xml::new(text).root(|xml, root| {
        let numbers = Numbers::default();
        let (mut reader, mut groups) = (Reader { xml, numbers }, Vec::new());
        while let Some(child) = reader.xml.child()? {
            if child.is(TRANSFORM) {
                reader.skip()?;
            } else {
                groups.push(reader.group(member(&child, "the root")?)?);
            }
        }
        reader.numbers.finish()?;
        Ok(Scene::new(root.string("level"), groups))
    })
}

/// Each method is given an element that has just started, and reads to its end.
struct Reader<'x, 'a> {
    xml: &'x mut Xml<'a>,
    numbers: Numbers<'a>,
}

impl<'a> Reader<'_, 'a> {
    fn group(&mut self, group: &Element) -> Result<Group> {
        let (mut transform, mut nodes) = (None, Vec::new());
        while let Some(child) = self.xml.child()? {
            if child.is(TRANSFORM) {
                once(&mut transform, &child, self.transform(&child)?)?;
            } else {
                nodes.push(self.node(member(&child, "a group")?)?);
            }
        }
        nodes.shrink_to_fit();
        Ok(Group {
            name: group.string("name"),
            transform: transform.unwrap_or_default(),
            nodes,
        })
    }

    fn node(&mut self, node: &Element) -> Result<Node> {
        let name = node.string("name");
        if name.is_empty() {
            return Err(node.fault("needs a name, which is its asset"));
        }
        // Most nodes have one mesh.
        let (mut transform, mut meshes) = (None, Vec::with_capacity(1));
        while let Some(child) = self.xml.child()? {
            if child.is(TRANSFORM) {
                once(&mut transform, &child, self.transform(&child)?)?;
            } else if child.is(RENDERER) {
                self.renderer(&child, &mut meshes)?;
            } else {
                // Other components, such as colliders, are passed over. A node would be lost.
                let refuse_if = |is_node| match is_node {
                    true => Err(child.fault("is inside a node, and nodes do not nest")),
                    false => Ok(()),
                };
                refuse_if(member(&child, "a node")?.tag.text == node.tag.text)?;
                (self.xml).skip(|inner| refuse_if(inner.is(TRANSFORM) || inner.is(RENDERER)))?;
            }
        }
        Ok(Node {
            name,
            transform: transform.unwrap_or_default(),
            meshes,
        })
    }

    fn renderer(&mut self, renderer: &Element, meshes: &mut Vec<Mesh>) -> Result<()> {
        if let Some(shader) = renderer.attribute("Shader") {
            return Err(shader.fault("belongs on a mesh element inside <MeshRenderer>"));
        }
        while let Some(child) = self.xml.child()? {
            meshes.push(self.mesh(member(&child, "a renderer")?)?);
        }
        Ok(())
    }

    fn mesh(&mut self, mesh: &Element) -> Result<Mesh> {
        let (mut color, mut light) = (None, None);
        while let Some(child) = &self.xml.child()? {
            if child.is(COLOR) {
                let rgba = self.numbers.read(child, ["r", "g", "b", "a"], 0.0)?;
                let rgba = flag(child, "hasColor", false)?.then_some(rgba);
                once(&mut color, child, rgba)?;
            } else if child.is(LIGHTMAP) {
                let names = ["OffsetX", "OffsetY", "OffsetZ", "OffsetW"];
                let offset = self.numbers.read(child, names, 0.0)?;
                let lightmap =
                    index(child, "LightmapIndex")?.map(|index| Lightmap { index, offset });
                once(
                    &mut light,
                    child,
                    (flag(child, "IsStatic", true)?, lightmap),
                )?;
            }
            self.skip()?;
        }
        let (is_static, lightmap) = light.unwrap_or((true, None));
        Ok(Mesh {
            name: mesh.string("Mesh"),
            shader: mesh.string("Shader"),
            color: color.flatten(),
            is_static,
            lightmap,
            material: 0,
        })
    }

    fn transform(&mut self, element: &Element<'a>) -> Result<Transform> {
        if let Some(w) = element.attribute("rotW") {
            return Err(w.fault("is part of a quaternion: export the rotation as Euler degrees"));
        }
        self.skip()?;
        let mut read = |names, default| self.numbers.read(element, names, default);
        Ok(Transform {
            position: read(["posX", "posY", "posZ"], 0.0)?,
            rotation: read(["rotX", "rotY", "rotZ"], 0.0)?,
            scale: read(["scaleX", "scaleY", "scaleZ"], 1.0)?,
        })
    }

    fn skip(&mut self) -> Result<()> {
        self.xml.skip(|_| Ok(()))
    }
}

/// Refuses a component that `parent` does not take. It shows that a level of the table is missing,
/// and so that going by place would misread it.
fn member<'e, 'a>(element: &'e Element<'a>, parent: &str) -> Result<&'e Element<'a>> {
    if [TRANSFORM, RENDERER, COLOR, LIGHTMAP]
        .iter()
        .any(|tag| element.is(tag))
    {
        let order = "the order is root, group, node, <MeshRenderer>, mesh";
        return Err(element.fault(&format!("cannot be in {parent}: {order}")));
    }
    Ok(element)
}

fn once<T>(slot: &mut Option<T>, component: &Element, value: T) -> Result<()> {
    match slot.replace(value) {
        Some(_) => Err(component.fault("is given twice")),
        None => Ok(()),
    }
}
