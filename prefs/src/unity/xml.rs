//! Linux and Android: one XML element for each key.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use roxmltree::{Document, Node};

use super::{plist, string_or_bytes};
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
    // Android writes a control character as a reference that XML forbids, so percent-encode it.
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
    let mut attributes = element.attributes();
    let found = attributes.find(|a| a.name().eq_ignore_ascii_case(wanted));
    let missing = || format!("<{}> has no `{wanted}`", name(element));
    Ok(found.ok_or_else(missing)?.value())
}

/// The text in an element that should hold nothing else.
fn content(element: Node<'_, '_>) -> Result<String, String> {
    if let Some(inner) = element.first_element_child() {
        return Err(format!("<{}> is inside a value", name(inner)));
    }
    let parts = element.children().filter(Node::is_text);
    Ok(parts.filter_map(|part| part.text()).collect())
}

fn linux_key(element: Node<'_, '_>) -> Key {
    let (text, key) = (content(element)?, attribute(element, "name")?);
    let value = match &*attribute(element, "type")?.to_ascii_lowercase() {
        "string" => match BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()) {
            Ok(bytes) => string_or_bytes(&bytes).encoded(),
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
    let string = |text: String| -> Vec<u8> {
        string_or_bytes(&Vec::from_iter(percent_decode_str(&text))).encoded()
    };
    let value = match &*name(element) {
        "string" => string(content(element)?),
        // Only plug-ins write these two.
        "null" => Token::Null.encoded(),
        "set" => {
            let members = element.children().filter(Node::is_element);
            let mut list: Vec<u8> = Token::List(members.clone().count()).encoded();
            for member in members {
                list.extend(string(content(member)?));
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
    token.map(Token::encoded).ok_or_else(wrong)
}
