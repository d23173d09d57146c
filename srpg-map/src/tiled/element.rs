//! The tree that both formats are read into. It has the names and the shape of Tiled's XML, but
//! each `<property>` is a child of its owner, with no `<properties>` between them.

use std::{borrow::Cow, format, str::FromStr, vec::Vec};

use super::error::{Cause, Error, Result};
use super::{file::File, json, xml};
use crate::Pixel;

/// How deep groups and properties may nest, in XML elements or JSON objects.
pub const MAX_DEPTH: usize = 32;

/// The most that a map's objects may copy from their tiles and templates, in bytes: the number of
/// such objects, times the text of the largest tile or template.
pub const MAX_INHERITED: usize = 256 << 20;

const NEITHER_FORMAT: &str = "it is neither XML nor JSON: is it a Tiled file?";

pub(super) struct Element<'a> {
    pub file: &'a File,
    pub name: &'a str,
    /// The slice of the file that it was read from.
    pub source: &'a str,
    pub depth: usize,
    pub attributes: Vec<(&'a str, Cow<'a, str>)>,
    pub text: Cow<'a, str>,
    pub children: Vec<Self>,
}

impl<'a> Element<'a> {
    /// Parses a file that should hold a `name`. Its first character tells the format.
    pub fn root(file: &'a File, name: &'a str) -> Result<Self> {
        let source = file.text.trim_start();
        let root = match source.chars().next() {
            Some('<') => xml::read(file, source)?,
            Some('{') => json::read(file, source, name)?,
            _ => return Err(file.error_on(source, 1, NEITHER_FORMAT)),
        };
        if root.name != name {
            return Err(root.error(format!("it holds a <{}>, not a <{name}>", root.name)));
        }
        Ok(root)
    }

    /// An empty element, to be filled from its `source`.
    pub fn new(file: &'a File, name: &'a str, source: &'a str, depth: usize) -> Result<Self> {
        if depth > MAX_DEPTH {
            let cause = format!("its elements nest past the limit of {MAX_DEPTH} deep");
            return Err(file.error_on(source, 1, cause));
        }
        Ok(Self {
            file,
            name,
            source,
            depth,
            attributes: Vec::new(),
            text: Cow::default(),
            children: Vec::new(),
        })
    }

    pub fn error(&self, cause: impl Into<Cause>) -> Error {
        self.file.error_on(self.source, 1, cause)
    }

    /// The error for an attribute that is missing, or is not what was `expected`.
    pub fn invalid(&self, key: &str, expected: &str) -> Error {
        self.error(match self.get(key) {
            Some(value) => format!("<{}> has {key}={value:?}, not {expected}", self.name),
            None => format!("<{}> has no `{key}`", self.name),
        })
    }

    /// Refuses this element if so many `objects` could each copy so many `bytes` of it.
    pub fn check_inherited(&self, objects: usize, bytes: usize) -> Result<()> {
        if objects.saturating_mul(bytes) <= MAX_INHERITED {
            return Ok(());
        }
        Err(self.error(format!(
            "{objects} objects could each copy {bytes} bytes of this <{}>, \
             which is past the limit of {MAX_INHERITED} in all",
            self.name
        )))
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(name, _)| *name == key);
        found.map(|(_, value)| &**value)
    }

    /// An attribute that is there and is not empty.
    pub fn nonempty(&self, key: &str) -> Option<&str> {
        self.get(key).filter(|value| !value.is_empty())
    }

    /// The class of a tile or an object. Only Tiled 1.9 writes it as `class`.
    pub fn class(&self) -> Option<&str> {
        self.nonempty("type").or_else(|| self.nonempty("class"))
    }

    pub fn required<T: FromStr>(&self, key: &str) -> Result<T> {
        let parsed = self.get(key).and_then(|value| value.parse().ok());
        parsed.ok_or_else(|| match core::any::type_name::<T>() {
            "f32" => self.invalid(key, "a number"),
            "bool" => self.invalid(key, "true or false"),
            _ => self.invalid(key, "a whole number in the allowed range"),
        })
    }

    pub fn get_or<T: FromStr>(&self, key: &str, default: T) -> Result<T> {
        self.get(key).map_or(Ok(default), |_| self.required(key))
    }

    pub fn pair_or(&self, [x, y]: [&str; 2], default: Pixel) -> Result<Pixel> {
        Ok((self.get_or(x, default.0)?, self.get_or(y, default.1)?))
    }

    /// A boolean, which XML writes as 0 or 1.
    pub fn flag_or(&self, key: &str, default: bool) -> Result<bool> {
        match self.get(key) {
            Some(digit @ ("0" | "1")) => Ok(digit == "1"),
            _ => self.get_or(key, default),
        }
    }
}
