//! From the text of a file to its tree of elements, in either format.

use std::format;

use super::element::Element;
use super::error::Result;
use super::file::File;
use super::{json, xml};

/// Parses a file that should hold a `name`. Its first character tells the format.
pub(super) fn root<'a>(file: &'a File, name: &'a str) -> Result<Element<'a>> {
    let source = file.text.trim_start();
    let root = match source.chars().next() {
        Some('<') => xml::read(file, source)?,
        Some('{') => json::read(file, source, name)?,
        _ => {
            let cause = "it is neither XML nor JSON: is it a Tiled file?";
            return Err(file.error_on(source, 1, cause));
        }
    };
    if root.name != name {
        return Err(root.error(format!("it holds a <{}>, not a <{name}>", root.name)));
    }
    Ok(root)
}
