//! Rewrites a Tiled file into the part of it that the `tiled` crate reads safely.
//!
//! That crate trusts the sizes in a file, recurses without a limit, misreads turned hexagons and
//! refuses some files that Tiled opens. So it is given only the elements and attributes that a
//! board needs, each checked here, where the line is known. Layer data is kept from it altogether.

use std::str::FromStr;
use std::string::{String, ToString};
use std::vec::Vec;
use std::{format, str};

use quick_xml::escape::escape;

use super::Error;
use super::error::Cause;
use super::layers::{GID_MASK, Layers};
use super::xml::{Element, Xml};

/// How deep groups and properties may nest, in XML elements.
pub const MAX_DEPTH: usize = 32;

/// What is taken out of a map, and not left to the `tiled` crate.
#[derive(Default)]
pub(super) struct Extract {
    /// The first global tile id of each tileset, in the file's order.
    pub first_gids: Vec<u32>,
    pub layers: Layers,
    /// How many objects have a tile or a template, and so get a copy of its properties.
    pub heirs: usize,
    /// The length of the longest tile or template, as XML.
    pub legacy: usize,
}

/// Rewrites a map if `is_map`, else a tileset or a template.
pub(super) fn rewrite(path: &str, bytes: &[u8], is_map: bool) -> Result<(String, Extract), Error> {
    let advice = "save it from Tiled as TMX, TSX or TX";
    let text = str::from_utf8(bytes)
        .map_err(|cause| Error::new(path, format!("it is not UTF-8 ({cause}): {advice}")))?
        .trim_start_matches('\u{feff}');
    if !text.trim_start().starts_with('<') {
        return Err(Error::new(path, format!("it is not XML: {advice}")));
    }
    let mut rewriter = Rewriter {
        xml: Xml::new(text),
        out: String::new(),
        extract: Extract::default(),
    };
    match rewriter.root(is_map) {
        Ok(()) => Ok((rewriter.out, rewriter.extract)),
        Err(cause) => Err(Error {
            line: Some(rewriter.xml.line()),
            ..Error::new(path, cause)
        }),
    }
}

struct Rewriter<'a> {
    xml: Xml<'a>,
    out: String,
    extract: Extract,
}

impl Rewriter<'_> {
    fn root(&mut self, is_map: bool) -> Result<(), Cause> {
        let root = self
            .xml
            .child(&mut String::new())?
            .ok_or("it has no XML element")?;
        match (root.name(), is_map) {
            ("map", true) | ("tileset" | "template", false) => self.copy("", &root, 0),
            (name, true) => Err(format!("it holds a <{name}>, not a <map>").into()),
            (name, false) => Err(format!("it holds a <{name}>, not a tileset or template").into()),
        }
    }

    fn copy(&mut self, parent: &str, element: &Element<'_>, depth: usize) -> Result<(), Cause> {
        if depth > MAX_DEPTH {
            return Err(format!("its elements nest past the limit of {MAX_DEPTH} deep").into());
        }
        let (name, start) = (element.name(), self.out.len());
        self.out.extend(["<", name]);
        let children = self.attributes(parent, element)?;
        if children.is_empty() {
            // The `tiled` crate would take this element's end tag for its parent's.
            self.out.push_str("/>");
            return self.xml.skip(element);
        }
        self.out.push('>');
        let mut text = String::new();
        while let Some(child) = self.xml.child(&mut text)? {
            match child.name() {
                other if !children.contains(&other) => self.xml.skip(&child)?,
                "layer" => self.extract.layers.read(&mut self.xml, &child)?,
                _ => self.copy(name, &child, depth + 1)?,
            }
        }
        if matches!(name, "property" | "item") {
            self.out.push_str(&escape(&text.replace("\r\n", "\n")));
        }
        self.out.extend(["</", name, ">"]);
        if matches!(name, "tile" | "template") {
            self.extract.legacy = self.extract.legacy.max(self.out.len() - start);
        }
        Ok(())
    }

    /// Writes the attributes that `element` keeps, and gives the names of the children it keeps.
    fn attributes(
        &mut self,
        parent: &str,
        element: &Element<'_>,
    ) -> Result<&'static [&'static str], Cause> {
        Ok(match element.name() {
            "map" => {
                self.extract.layers.is_infinite = element.optional("infinite")? == Some(1);
                self.put("version", Some("1"));
                self.require::<tiled::Orientation>(element, &["orientation"])?;
                self.require::<u32>(element, &["width", "height"])?;
                self.require::<core::num::NonZeroU32>(element, &["tilewidth", "tileheight"])?;
                self.keep::<u16>(element, &["infinite", "hexsidelength"])?;
                self.keep::<tiled::StaggerAxis>(element, &["staggeraxis"])?;
                self.keep::<tiled::StaggerIndex>(element, &["staggerindex"])?;
                &["tileset", "layer", "objectgroup", "group", "properties"]
            }
            "tileset" => {
                if !parent.is_empty() {
                    self.require::<u32>(element, &["firstgid"])?;
                    self.extract.first_gids.push(element.required("firstgid")?);
                    if let Some(source) = element.text("source")? {
                        self.put("source", Some(source));
                        return Ok(&[]);
                    }
                }
                // Sizes of the picture. The count would be allocated, and old files have none.
                self.out
                    .push_str(r#" tilecount="0" columns="0" tilewidth="1" tileheight="1""#);
                self.keep::<String>(element, &["name"])?;
                self.keep::<tiled::ObjectAlignment>(element, &["objectalignment"])?;
                &["tile"]
            }
            "tile" => {
                self.require::<u32>(element, &["id"])?;
                self.put("type", element.text("type")?.or(element.text("class")?));
                &["properties"]
            }
            "object" => {
                if parent == "template" && element.text("template")?.is_some() {
                    return Err("a template cannot be made from another template".into());
                }
                self.extract.heirs +=
                    usize::from(element.text("gid")?.or(element.text("template")?).is_some());
                self.keep::<String>(element, &["name", "template"])?;
                self.keep::<u32>(element, &["id"])?;
                self.keep::<f32>(element, &["x", "y", "width", "height", "rotation"])?;
                self.put("type", element.text("type")?.or(element.text("class")?));
                self.put(
                    "gid",
                    element.optional("gid")?.map(|gid: u32| gid & GID_MASK),
                );
                &["properties"]
            }
            name @ ("property" | "item") => {
                if name == "property" {
                    self.require::<String>(element, &["name"])?;
                }
                let (kind, value) = (element.text("type")?, element.text("value")?);
                // A colour that is not set stays as an empty string.
                let is_unset = kind.as_deref() == Some("color")
                    && value.as_ref().is_none_or(|it| it.is_empty());
                let kind = kind.filter(|_| !is_unset);
                match kind.as_deref() {
                    Some("color") => self.keep::<tiled::Color>(element, &["value"])?,
                    Some("object") => self.keep::<u32>(element, &["value"])?,
                    Some("int") => self.keep::<i32>(element, &["value"])?,
                    Some("float") => self.keep::<f32>(element, &["value"])?,
                    Some("bool") => self.keep::<bool>(element, &["value"])?,
                    _ => self.put("value", value.as_ref()),
                }
                self.put("type", kind);
                self.keep::<String>(element, &["propertytype"])?;
                &["properties", "item"]
            }
            "objectgroup" => {
                self.keep::<String>(element, &["name"])?;
                &["object"]
            }
            "group" => &["layer", "objectgroup", "group"],
            "template" => &["tileset", "object"],
            _ => &["property"],
        })
    }

    fn put(&mut self, key: &str, value: Option<impl ToString>) {
        if let Some(value) = value {
            self.out
                .extend([" ", key, "=\"", &escape(&value.to_string()), "\""]);
        }
    }

    /// Copies those of the attributes that are there, once they parse as a `T`.
    fn keep<T: FromStr>(&mut self, element: &Element<'_>, keys: &[&str]) -> Result<(), Cause> {
        for key in keys {
            element.optional::<T>(key)?;
            self.put(key, element.text(key)?);
        }
        Ok(())
    }

    fn require<T: FromStr>(&mut self, element: &Element<'_>, keys: &[&str]) -> Result<(), Cause> {
        keys.iter()
            .try_for_each(|key| element.required::<T>(key).map(drop))?;
        self.keep::<T>(element, keys)
    }
}
