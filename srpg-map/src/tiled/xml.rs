//! Reads XML into elements.

use std::{borrow::Cow, format, string::ToString, vec::Vec};

use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
use roxmltree::{Document, Node, ParsingOptions, StringStorage};

use super::{element::Element, error::Result, file::File};

/// Reads a file whose text is `source`.
pub(super) fn read<'a>(file: &'a File, source: &'a str) -> Result<Element<'a>> {
    let options = ParsingOptions {
        // Old maps have a DOCTYPE. None has entities, which could expand to any size.
        allow_dtd: !source.contains("<!ENTITY"),
        ..ParsingOptions::default()
    };
    let (line, cause) = match Document::parse_with_options(source, options) {
        Ok(document) => return element(file, document.root_element(), 0),
        Err(UnclosedRootNode | UnexpectedEndOfStream) => {
            (source.lines().count(), "the file is cut short".into())
        }
        Err(cause) => (cause.pos().row as usize, format!("invalid XML: {cause}")),
    };
    Err(file.error_on(source, line, cause))
}

fn element<'a>(file: &'a File, node: Node<'_, 'a>, depth: usize) -> Result<Element<'a>> {
    let source = &node.document().input_text()[node.range()];
    let mut parent = Element::new(file, node.tag_name().name(), source, depth)?;
    let attributes = node.attributes();
    parent.attributes = Vec::from_iter(attributes.map(|it| (it.name(), cow(it.value_storage()))));
    for child in node.children() {
        if child.is_element() {
            match element(file, child, depth + 1)? {
                list if list.name == "properties" => parent.children.extend(list.children),
                other => parent.children.push(other),
            }
        } else if let Some(text) = child.text_storage().filter(|_| child.is_text()) {
            let is_indentation = child.has_siblings() && text.trim_ascii().is_empty();
            if !is_indentation {
                parent.text += cow(text);
            }
        }
    }
    Ok(parent)
}

fn cow<'a>(text: &StringStorage<'a>) -> Cow<'a, str> {
    match text {
        StringStorage::Borrowed(text) => Cow::Borrowed(text),
        StringStorage::Owned(text) => Cow::Owned(text.to_string()),
    }
}
