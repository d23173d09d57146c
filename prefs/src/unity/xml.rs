//! Linux and Android: one XML element for each key.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use roxmltree::{Document, Node};

use super::plist;
use super::string::encode_string;
use crate::Error;
use crate::import::{Batch, refuse, refuse_line};
use crate::value::Token;

/// What one element holds.
struct Pref {
    key: String,
    encoded: Vec<u8>,
}

pub(super) fn read(text: &str) -> Result<Batch, Error> {
    // XML allows no blank line before its declaration.
    let mut xml = text.trim_start().to_owned();
    let trimmed = &text[..text.len() - xml.len()];
    let blank_lines = trimmed.matches('\n').count();

    if xml.contains("<plist") {
        return plist::read(xml.as_bytes());
    }
    if xml.contains("<map") && xml.contains("&#") {
        xml = percent_encode_controls(xml);
    }
    let document = Document::parse(&xml).map_err(|cause| refuse(format!("bad XML: {cause}")))?;

    let root = document.root_element();
    let read_pref = match tag_name(root).as_str() {
        "unity_prefs" => read_linux_pref,
        "map" => read_android_pref,
        other => {
            let reason = format!("expected <unity_prefs>, <map> or <plist>, not <{other}>");
            return Err(refuse_line(blank_lines + line_of(root), reason));
        }
    };

    let mut batch = Batch::default();
    for element in root.children().filter(Node::is_element) {
        let refuse_element = |reason| refuse_line(blank_lines + line_of(element), reason);
        let pref = read_pref(element).map_err(refuse_element)?;
        batch.add(&pref.key, pref.encoded).map_err(refuse_element)?;
    }
    Ok(batch)
}

/// Android writes a control character as a reference that XML forbids, such as `&#1;`. Its strings
/// are percent-encoded anyway, so `%01` can take that place.
fn percent_encode_controls(mut xml: String) -> String {
    for control in 0..b' ' {
        xml = xml.replace(&format!("&#{control};"), &format!("%{control:02X}"));
    }
    xml
}

fn line_of(element: Node<'_, '_>) -> usize {
    let position = element.document().text_pos_at(element.range().start);
    position.row as usize
}

fn tag_name(element: Node<'_, '_>) -> String {
    element.tag_name().name().to_ascii_lowercase()
}

fn attribute<'a>(element: Node<'a, '_>, wanted: &str) -> Result<&'a str, String> {
    for attribute in element.attributes() {
        if attribute.name().eq_ignore_ascii_case(wanted) {
            return Ok(attribute.value());
        }
    }
    Err(format!("<{}> has no `{wanted}`", tag_name(element)))
}

/// The text in an element that should hold nothing else.
fn content(element: Node<'_, '_>) -> Result<String, String> {
    if let Some(inner) = element.first_element_child() {
        return Err(format!("<{}> is inside a value", tag_name(inner)));
    }
    let parts = element.children().filter(Node::is_text);
    Ok(parts.filter_map(|part| part.text()).collect())
}

/// Reads an element such as `<pref name="gold" type="int">5</pref>`. A string is in base64.
fn read_linux_pref(element: Node<'_, '_>) -> Result<Pref, String> {
    let text = content(element)?;
    let key = attribute(element, "name")?.to_owned();
    let kind = attribute(element, "type")?.to_ascii_lowercase();

    let encoded = if kind == "string" {
        let base64: String = text.split_whitespace().collect();
        let Ok(bytes) = BASE64_STANDARD.decode(base64) else {
            return Err(format!("the string in {key:?} is not base64"));
        };
        encode_string(&bytes)
    } else {
        encode_number_or_bool(&key, &kind, &text)?
    };
    Ok(Pref { key, encoded })
}

/// Reads an element such as `<int name="gold" value="5"/>`. Keys and strings are percent-encoded.
fn read_android_pref(element: Node<'_, '_>) -> Result<Pref, String> {
    let name = attribute(element, "name")?;
    let Ok(key) = percent_decode_str(name).decode_utf8() else {
        return Err(format!("the key {name:?} does not decode to UTF-8"));
    };
    let key = key.into_owned();

    let encoded = match tag_name(element).as_str() {
        "string" => encode_android_string(element)?,
        // Only plug-ins write these two.
        "null" => Token::Null.encoded(),
        "set" => encode_android_set(element)?,
        kind => {
            let text = attribute(element, "value")?;
            encode_number_or_bool(&key, kind, text)?
        }
    };
    Ok(Pref { key, encoded })
}

fn encode_android_string(element: Node<'_, '_>) -> Result<Vec<u8>, String> {
    let text = content(element)?;
    let bytes: Vec<u8> = percent_decode_str(&text).collect();
    Ok(encode_string(&bytes))
}

/// A set of strings becomes a list.
fn encode_android_set(element: Node<'_, '_>) -> Result<Vec<u8>, String> {
    let members: Vec<_> = element.children().filter(Node::is_element).collect();
    let mut list: Vec<u8> = Token::List(members.len()).encoded();
    for member in members {
        list.extend(encode_android_string(member)?);
    }
    Ok(list)
}

fn encode_number_or_bool(key: &str, kind: &str, text: &str) -> Result<Vec<u8>, String> {
    let text = text.trim();
    let token = match kind {
        "int" | "long" => text.parse().ok().map(Token::Int),
        // Neither format groups thousands, so a comma can only be a locale's decimal point.
        "float" => text.replace(',', ".").parse().ok().map(Token::F64),
        "boolean" => text.to_ascii_lowercase().parse().ok().map(Token::Bool),
        _ => return Err(format!("{key:?} has the unknown type `{kind}`")),
    };
    match token {
        Some(token) => Ok(token.encoded()),
        None => Err(format!("{key:?} has the type {kind}, but holds {text:?}")),
    }
}
