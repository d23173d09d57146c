//! Reads JSON into the elements that the same file has in XML.
//!
//! Each value stays a slice of the file until it is needed. So every element knows its line, and a
//! layer's array of tiles is read like CSV.

use std::{borrow::Cow, collections::BTreeMap, format, mem, string::String, vec::Vec};

use serde_json::value::RawValue;

use super::{element::Element, error::Result, file::File};

/// Reads a file whose text is `source`. Unless it says what it holds, that is a `name`.
pub(super) fn read<'a>(file: &'a File, source: &'a str, name: &'a str) -> Result<Element<'a>> {
    let mut root = object(file, name, source, 0)?;
    let mut kinds = ["map", "tileset", "template"].into_iter();
    let kind = kinds.find(|&kind| root.get("type") == Some(kind));
    root.name = kind.unwrap_or(name);
    Ok(root)
}

/// Reads a JSON object as an element.
fn object<'a>(file: &'a File, name: &'a str, source: &'a str, depth: usize) -> Result<Element<'a>> {
    let mut element = Element::new(file, name, source, depth)?;
    for (key, value) in parse::<BTreeMap<&str, &RawValue>>(file, source)? {
        add_member(&mut element, key, value.get())?;
    }
    let is_tileless = |kind| matches!(kind, "group" | "objectgroup" | "imagelayer");
    if name == "layer" && !element.get("type").is_some_and(is_tileless) {
        // In XML, a layer's tiles and their encoding are in a `<data>`.
        let mut data = Element::new(file, "data", source, depth)?;
        (data.attributes, data.text) = (element.attributes.clone(), mem::take(&mut element.text));
        data.children = Vec::from_iter(element.children.extract_if(.., |it| it.name == "chunk"));
        element.children.push(data);
    }
    Ok(element)
}

/// Adds a member of a JSON object, as an attribute, text or children. The first byte of a JSON
/// value tells its type.
fn add_member<'a>(element: &mut Element<'a>, key: &'a str, value: &'a str) -> Result<()> {
    let (file, depth, children) = (element.file, element.depth + 1, &mut element.children);
    let items = |name| -> Result<Vec<_>> {
        let items = parse::<Vec<&RawValue>>(file, value)?.into_iter();
        Result::from_iter(items.map(|it| object(file, name, it.get(), depth)))
    };
    match (key, value.as_bytes()[0]) {
        ("data", b'[') => element.text = value[1..value.len() - 1].into(),
        ("data" | "text", b'"') => element.text = scalar(file, value)?,
        ("tileset" | "object" | "text", b'{') => children.push(object(file, key, value, depth)?),
        ("ellipse" | "capsule" | "point", b't') => {
            children.push(Element::new(file, key, value, depth)?);
        }
        ("polygon" | "polyline", b'[') => {
            let (mut shape, mut points) = (Element::new(file, key, value, depth)?, String::new());
            for point in items("point")? {
                let [x, y] = ["x", "y"].map(|key| point.get(key).unwrap_or("0"));
                points.extend([x, ",", y, " "]);
            }
            shape.attributes.push(("points", points.into()));
            children.push(shape);
        }
        ("tiles" | "tileproperties" | "properties", b'{') if value.contains(':') => {
            let cause = "it is JSON of Tiled 1.1 or older: open it in Tiled and save it again";
            return Err(element.error(cause));
        }
        ("tilesets" | "tiles" | "layers" | "chunks" | "objects", b'[') => {
            children.extend(items(key.trim_end_matches('s'))?);
        }
        ("properties", b'[') => children.extend(items("property")?),
        ("value", b'[') => children.extend(items("item")?),
        // The members of a class, which are written without their types.
        ("value", b'{') => {
            for (name, value) in parse::<BTreeMap<String, &RawValue>>(file, value)? {
                let mut member = Element::new(file, "property", value.get(), depth)?;
                member.attributes = [("name", name.into()), ("type", kind(value).into())].into();
                add_member(&mut member, "value", value.get())?;
                children.push(member);
            }
        }
        // `null`, and parts that are not read, such as animations.
        (_, b'n' | b'[' | b'{') => {}
        _ => element.attributes.push((key, scalar(file, value)?)),
    }
    Ok(())
}

/// The type of property that a value looks like.
fn kind(value: &RawValue) -> &'static str {
    match value.get().as_bytes()[0] {
        b'{' => "class",
        b'[' => "list",
        b't' | b'f' => "bool",
        b'"' | b'n' => "string",
        _ if value.get().parse::<i32>().is_ok() => "int",
        _ => "float",
    }
}

/// A string without its quotes and escapes, or a number or a boolean as it is written.
fn scalar<'a>(file: &File, value: &'a str) -> Result<Cow<'a, str>> {
    match value.contains('\\') {
        true => parse(file, value).map(Cow::Owned),
        false => Ok(value.trim_matches('"').into()),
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
