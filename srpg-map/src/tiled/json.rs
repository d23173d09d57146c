//! Reads JSON into the elements that the same file has in XML.
//!
//! Each value stays a slice of the file until it is needed. So every element knows its line, and a
//! layer's array of tiles is read like CSV.

use std::{borrow::Cow, collections::BTreeMap, format, mem, string::String, vec::Vec};

use serde_json::value::RawValue;

use super::element::Element;
use super::error::Result;
use super::file::File;

/// The type of a JSON value.
#[derive(Clone, Copy)]
enum Kind {
    Null,
    True,
    False,
    Number,
    String,
    Array,
    Object,
}

impl Kind {
    /// The first byte of a value tells its type.
    fn of(value: &str) -> Self {
        match value.as_bytes()[0] {
            b'n' => Self::Null,
            b't' => Self::True,
            b'f' => Self::False,
            b'"' => Self::String,
            b'[' => Self::Array,
            b'{' => Self::Object,
            _ => Self::Number,
        }
    }
}

/// Reads a file whose text is `source`. Unless it says what it holds, that is a `name`.
pub(super) fn read<'a>(file: &'a File, source: &'a str, name: &'a str) -> Result<Element<'a>> {
    let mut root = read_object(file, name, source, 0)?;
    root.name = match root.get("type") {
        Some("map") => "map",
        Some("tileset") => "tileset",
        Some("template") => "template",
        _ => name,
    };
    Ok(root)
}

/// Reads a JSON object as an element.
fn read_object<'a>(
    file: &'a File,
    name: &'a str,
    source: &'a str,
    depth: usize,
) -> Result<Element<'a>> {
    let mut element = Element::new(file, name, source, depth)?;
    let members: BTreeMap<&str, &RawValue> = parse(file, source)?;
    for (key, value) in members {
        add_member(&mut element, key, value.get())?;
    }
    let has_no_tiles = matches!(
        element.get("type"),
        Some("group" | "objectgroup" | "imagelayer")
    );
    if name == "layer" && !has_no_tiles {
        move_tiles_into_data(&mut element)?;
    }
    Ok(element)
}

/// In XML, a layer's tiles and their encoding are in a `<data>`.
fn move_tiles_into_data(layer: &mut Element<'_>) -> Result<()> {
    let mut data = Element::new(layer.file, "data", layer.source, layer.depth)?;
    data.attributes.clone_from(&layer.attributes);
    data.text = mem::take(&mut layer.text);
    data.children = layer
        .children
        .extract_if(.., |child| child.name == "chunk")
        .collect();
    layer.children.push(data);
    Ok(())
}

/// Adds a member of a JSON object to its element, as an attribute, as text or as children.
fn add_member<'a>(element: &mut Element<'a>, key: &'a str, value: &'a str) -> Result<()> {
    let file = element.file;
    let child_depth = element.depth + 1;
    match (key, Kind::of(value)) {
        // Without its brackets, an array of tiles is CSV.
        ("data", Kind::Array) => element.text = value[1..value.len() - 1].into(),
        ("data" | "text", Kind::String) => element.text = read_scalar(file, value)?,
        ("tileset" | "object" | "text", Kind::Object) => {
            let child = read_object(file, key, value, child_depth)?;
            element.children.push(child);
        }
        ("ellipse" | "capsule" | "point", Kind::True) => {
            let shape = Element::new(file, key, value, child_depth)?;
            element.children.push(shape);
        }
        ("polygon" | "polyline", Kind::Array) => {
            let shape = read_points(file, key, value, child_depth)?;
            element.children.push(shape);
        }
        ("tiles" | "tileproperties" | "properties", Kind::Object) if value.contains(':') => {
            let cause = "it is JSON of Tiled 1.1 or older: open it in Tiled and save it again";
            return Err(element.error(cause));
        }
        ("tilesets" | "tiles" | "layers" | "chunks" | "objects", Kind::Array) => {
            let singular = key.trim_end_matches('s');
            add_items(element, singular, value)?;
        }
        ("properties", Kind::Array) => add_items(element, "property", value)?,
        ("value", Kind::Array) => add_items(element, "item", value)?,
        ("value", Kind::Object) => add_class_members(element, value)?,
        // `null`, and parts that are not read, such as animations.
        (_, Kind::Null | Kind::Array | Kind::Object) => {}
        _ => {
            let text = read_scalar(file, value)?;
            element.attributes.push((key, text));
        }
    }
    Ok(())
}

/// Adds each object of an `array` as a child with this name.
fn add_items<'a>(element: &mut Element<'a>, name: &'a str, array: &'a str) -> Result<()> {
    let items: Vec<&RawValue> = parse(element.file, array)?;
    for item in items {
        let child = read_object(element.file, name, item.get(), element.depth + 1)?;
        element.children.push(child);
    }
    Ok(())
}

/// Reads a polygon or a polyline. In XML, its points are one attribute: `x,y x,y`.
fn read_points<'a>(
    file: &'a File,
    name: &'a str,
    array: &'a str,
    depth: usize,
) -> Result<Element<'a>> {
    let mut shape = Element::new(file, name, array, depth)?;
    let items: Vec<&RawValue> = parse(file, array)?;
    let mut points = String::new();
    for item in items {
        let point = read_object(file, "point", item.get(), depth)?;
        let x = point.get("x").unwrap_or("0");
        let y = point.get("y").unwrap_or("0");
        points.extend([x, ",", y, " "]);
    }
    shape.attributes.push(("points", points.into()));
    Ok(shape)
}

/// Adds the members of a custom class as properties. JSON has them without their types.
fn add_class_members<'a>(class: &mut Element<'a>, object: &'a str) -> Result<()> {
    let members: BTreeMap<String, &RawValue> = parse(class.file, object)?;
    for (name, value) in members {
        let value = value.get();
        let mut property = Element::new(class.file, "property", value, class.depth + 1)?;
        property.attributes.push(("name", name.into()));
        property.attributes.push(("type", guess_type(value).into()));
        add_member(&mut property, "value", value)?;
        class.children.push(property);
    }
    Ok(())
}

/// The type of property that a value looks like.
fn guess_type(value: &str) -> &'static str {
    match Kind::of(value) {
        Kind::Object => "class",
        Kind::Array => "list",
        Kind::True | Kind::False => "bool",
        Kind::String | Kind::Null => "string",
        Kind::Number if value.parse::<i32>().is_ok() => "int",
        Kind::Number => "float",
    }
}

/// A string without its quotes and escapes, or a number or a boolean as it is written.
fn read_scalar<'a>(file: &File, value: &'a str) -> Result<Cow<'a, str>> {
    if value.contains('\\') {
        parse(file, value).map(Cow::Owned)
    } else {
        Ok(Cow::Borrowed(value.trim_matches('"')))
    }
}

fn parse<'a, T: serde::Deserialize<'a>>(file: &File, value: &'a str) -> Result<T> {
    serde_json::from_str(value).map_err(|cause| {
        // The parser counts lines from the start of `value`, so its own position is left out.
        let message = format!("invalid JSON: {cause}");
        let message = message.split(" at line ").next().unwrap_or_default();
        file.error_on(value, cause.line(), message)
    })
}
