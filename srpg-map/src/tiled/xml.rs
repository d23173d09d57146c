//! Reads XML into elements.

use std::{borrow::Cow, format, string::ToString};

use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
use roxmltree::{Document, Node, ParsingOptions, StringStorage};

use super::{element::Element, error::Result};

/// Fills `root` from its source.
pub(super) fn read(root: Element<'_>) -> Result<Element<'_>> {
    let options = ParsingOptions {
        // Old maps have a DOCTYPE. None has entities, which could expand to any size.
        allow_dtd: !root.source.contains("<!ENTITY"),
        ..ParsingOptions::default()
    };
    let (line, cause) = match Document::parse_with_options(root.source, options) {
        Ok(document) => return fill(root, document.root_element()),
        Err(UnclosedRootNode | UnexpectedEndOfStream) => {
            (root.source.lines().count(), "the file is cut short".into())
        }
        Err(cause) => (cause.pos().row as usize, format!("invalid XML: {cause}")),
    };
    Err(root.file.error_on(root.source, line, cause))
}

fn fill<'a>(mut element: Element<'a>, node: Node<'_, 'a>) -> Result<Element<'a>> {
    let source = |node: Node<'_, 'a>| &node.document().input_text()[node.range()];
    (element.name, element.source) = (node.tag_name().name(), source(node));
    let attributes = node
        .attributes()
        .map(|it| (it.name(), cow(it.value_storage())));
    element.attributes = attributes.collect();
    for child in node.children() {
        if child.is_element() {
            let empty = element.new_child("", source(child))?;
            element.children.push(fill(empty, child)?);
        } else if let Some(text) = child.text_storage().filter(|_| child.is_text()) {
            let is_indentation = child.has_siblings() && text.trim_ascii().is_empty();
            if !is_indentation {
                element.text += cow(text);
            }
        }
    }
    Ok(element)
}

fn cow<'a>(text: &StringStorage<'a>) -> Cow<'a, str> {
    match text {
        StringStorage::Borrowed(text) => Cow::Borrowed(text),
        StringStorage::Owned(text) => Cow::Owned(text.to_string()),
    }
}
