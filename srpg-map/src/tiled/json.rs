//! Reads JSON into the elements that the same file has in XML.
//!
//! Each value stays a slice of the file until it is needed. So every element knows its line, and a
//! layer's array of tiles is read like CSV.

use std::{borrow::Cow, collections::BTreeMap, format, mem, string::String, vec::Vec};

use serde_json::value::RawValue;

use super::{element::Element, error::Result};

type Members<'a, Key> = BTreeMap<Key, &'a RawValue>;

/// Fills `root` from its source.
pub(super) fn read(root: Element<'_>) -> Result<Element<'_>> {
    let mut root = fill(root)?;
    let mut kinds = ["map", "tileset", "template"].into_iter();
    let kind = kinds.find(|&kind| root.get("type") == Some(kind));
    root.name = kind.unwrap_or(root.name);
    Ok(root)
}

/// Fills an element from its source, which is a JSON object.
fn fill(mut element: Element<'_>) -> Result<Element<'_>> {
    for (key, value) in parse::<Members<'_, &str>>(&element, element.source)? {
        add_member(&mut element, key, value.get())?;
    }
    match (element.name, element.get("type")) {
        ("layer", Some("group")) => element.name = "group",
        ("layer", Some("objectgroup")) => element.name = "objectgroup",
        ("layer", Some("imagelayer")) => element.name = "imagelayer",
        ("layer", _) => {
            // In XML, a layer's tiles and their encoding are in a `<data>`.
            let mut data = element.new_child("data", element.source)?;
            data.attributes = element.attributes.clone();
            data.text = mem::take(&mut element.text);
            let chunks = element.children.extract_if(.., |it| it.name == "chunk");
            data.children = chunks.collect();
            element.children.push(data);
        }
        _ => {}
    }
    Ok(element)
}

/// Adds a member of a JSON object, as an attribute, text or children. The first byte of a JSON
/// value tells its type.
fn add_member<'a>(element: &mut Element<'a>, key: &'a str, value: &'a str) -> Result<()> {
    let child = || element.new_child(key, value);
    match (key, value.as_bytes()[0]) {
        ("data", b'[') => element.text = value[1..value.len() - 1].into(),
        ("data" | "text", b'"') => element.text = scalar(element, value)?,
        ("tileset" | "object" | "text", b'{') => element.children.push(fill(child()?)?),
        ("ellipse" | "capsule" | "point", b't') => element.children.push(child()?),
        ("tiles" | "tileproperties" | "properties", b'{') if value.contains(':') => {
            let cause = "it is JSON of Tiled 1.1 or older: open it in Tiled and save it again";
            return Err(element.error(cause));
        }
        ("tilesets" | "tiles" | "layers" | "chunks" | "objects", b'[') => {
            add_items(element, key.trim_end_matches('s'), value)?;
        }
        ("value", b'[') => add_items(element, "item", value)?,
        ("value", b'{') => add_class_members(element, value)?,
        ("properties", b'[') => {
            let mut properties = child()?;
            add_items(&mut properties, "property", value)?;
            element.children.push(properties);
        }
        ("polygon" | "polyline", b'[') => {
            let (mut shape, mut points) = (child()?, String::new());
            add_items(&mut shape, "point", value)?;
            for point in shape.children.drain(..) {
                let [x, y] = ["x", "y"].map(|key| point.get(key).unwrap_or("0"));
                points.extend([x, ",", y, " "]);
            }
            shape.attributes.push(("points", points.into()));
            element.children.push(shape);
        }
        // `null`, and parts that are not read, such as animations.
        (_, b'n' | b'[' | b'{') => {}
        _ => element.attributes.push((key, scalar(element, value)?)),
    }
    Ok(())
}

/// Adds a child called `name` for each object in an `array`.
fn add_items<'a>(element: &mut Element<'a>, name: &'a str, array: &'a str) -> Result<()> {
    for item in parse::<Vec<&RawValue>>(element, array)? {
        let empty = element.new_child(name, item.get())?;
        element.children.push(fill(empty)?);
    }
    Ok(())
}

/// Adds the members of a class. They are written as `{"name": value}`, without their types.
fn add_class_members<'a>(element: &mut Element<'a>, object: &'a str) -> Result<()> {
    let mut properties = element.new_child("properties", object)?;
    for (name, value) in parse::<Members<'_, String>>(element, object)? {
        let mut property = properties.new_child("property", value.get())?;
        let kind = match value.get().as_bytes()[0] {
            b'{' => "class",
            b'[' => "list",
            b't' | b'f' => "bool",
            b'"' | b'n' => "string",
            _ if value.get().parse::<i32>().is_ok() => "int",
            _ => "float",
        };
        property.attributes = [("name", name.into()), ("type", kind.into())].into();
        add_member(&mut property, "value", value.get())?;
        properties.children.push(property);
    }
    element.children.push(properties);
    Ok(())
}

/// A string without its quotes and escapes, or a number or a boolean as it is written.
fn scalar<'a>(element: &Element<'a>, value: &'a str) -> Result<Cow<'a, str>> {
    if value.contains('\\') {
        return parse::<String>(element, value).map(Cow::Owned);
    }
    Ok(value.trim_matches('"').into())
}

fn parse<'a, T: serde::Deserialize<'a>>(element: &Element<'a>, value: &'a str) -> Result<T> {
    serde_json::from_str(value).map_err(|cause| {
        // The parser counts lines from the start of `value`, so its own position is left out.
        let message = format!("invalid JSON: {cause}");
        let message = message.split(" at line ").next().unwrap_or_default();
        element.file.error_on(value, cause.line(), message)
    })
}
