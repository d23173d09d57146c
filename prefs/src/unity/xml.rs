//! Linux and Android: one XML element for each key.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use roxmltree::{Document, Node};

use super::{encoded, plist, string};
use crate::Error;
use crate::import::{Batch, refuse};
use crate::value::Token;

/// A key and its encoded value, or why the element is refused.
type Key = Result<(String, Vec<u8>), String>;

pub(super) fn read(text: &str) -> Result<Batch, Error> {
    // XML allows no blank line before its declaration.
    let mut xml = text.trim_start().to_owned();
    let blank_lines = text[..text.len() - xml.len()].matches('\n').count();
    if xml.contains("<plist") {
        return plist::read(xml.as_bytes());
    }
    // Android writes a control character as a reference that XML forbids. Percent-encode it instead.
    if xml.contains("<map") && xml.contains("&#") {
        xml = (0..32).fold(xml, |xml, c| {
            xml.replace(&format!("&#{c};"), &format!("%{c:02X}"))
        });
    }
    let document = Document::parse(&xml).map_err(|cause| refuse(format!("bad XML: {cause}")))?;
    let refuse = |node: Node<'_, '_>, reason| {
        let line = blank_lines + document.text_pos_at(node.range().start).row as usize;
        refuse(format!("line {line}: {reason}"))
    };
    let root = document.root_element();
    let read_key = match &*name(root) {
        "unity_prefs" => linux_key,
        "map" => android_key,
        other => {
            let reason = format!("expected <unity_prefs>, <map> or <plist>, not <{other}>");
            return Err(refuse(root, reason));
        }
    };
    let mut batch = Batch::default();
    for element in root.children().filter(Node::is_element) {
        let added = read_key(element).and_then(|(key, value)| batch.add(&key, value));
        added.map_err(|reason| refuse(element, reason))?;
    }
    Ok(batch)
}

fn name(element: Node<'_, '_>) -> String {
    element.tag_name().name().to_ascii_lowercase()
}

fn attribute<'a>(element: Node<'a, '_>, wanted: &str) -> Result<&'a str, String> {
    let found = element
        .attributes()
        .find(|a| a.name().eq_ignore_ascii_case(wanted));
    Ok(found
        .ok_or_else(|| format!("<{}> has no `{wanted}`", name(element)))?
        .value())
}

/// The text in an element that should hold nothing else.
fn content(element: Node<'_, '_>) -> Result<String, String> {
    match element.first_element_child() {
        Some(inner) => Err(format!("<{}> is inside a value", name(inner))),
        None => Ok(element
            .children()
            .filter(Node::is_text)
            .filter_map(|part| part.text())
            .collect()),
    }
}

fn linux_key(element: Node<'_, '_>) -> Key {
    let (text, key) = (content(element)?, attribute(element, "name")?);
    let value = match &*attribute(element, "type")?.to_ascii_lowercase() {
        "string" => match BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()) {
            Ok(bytes) => string(&bytes),
            Err(_) => return Err(format!("the string in {key:?} is not base64")),
        },
        kind => number(key, kind, &text)?,
    };
    Ok((key.into(), value))
}

fn android_key(element: Node<'_, '_>) -> Key {
    let key = attribute(element, "name")?;
    let decoded = percent_decode_str(key).decode_utf8();
    let key = decoded.map_err(|_| format!("the key {key:?} does not decode to UTF-8"))?;
    let text = |node| content(node).map(|text| string(&Vec::from_iter(percent_decode_str(&text))));
    let value = match &*name(element) {
        "string" => text(element)?,
        // Only plug-ins write these two.
        "null" => encoded(Token::Null),
        "set" => {
            let members = element.children().filter(Node::is_element);
            let mut list = encoded(Token::List(members.clone().count()));
            for member in members {
                list.extend(text(member)?);
            }
            list
        }
        kind => number(&key, kind, attribute(element, "value")?)?,
    };
    Ok((key.into_owned(), value))
}

fn number(key: &str, kind: &str, text: &str) -> Result<Vec<u8>, String> {
    let text = text.trim();
    let token = match kind {
        "int" | "long" => text.parse().ok().map(Token::Int),
        // Neither format groups thousands, so a comma can only be a locale's decimal point.
        "float" => text.replace(',', ".").parse().ok().map(Token::F64),
        "boolean" => text.to_ascii_lowercase().parse().ok().map(Token::Bool),
        _ => return Err(format!("{key:?} has the unknown type `{kind}`")),
    };
    let wrong = || format!("{key:?} has the type {kind}, but holds {text:?}");
    token.map(encoded).ok_or_else(wrong)
}
