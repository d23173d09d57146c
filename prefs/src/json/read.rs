//! From JSON to values.
//!
//! Each value is taken as raw text first. That keeps the digits of a 128-bit integer, tells `60`
//! from `60.0`, and says where in the file the value is.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::special::{BYTES, FLOAT, MAP, SOME};
use crate::import::{self, Batch, refuse, refuse_line};
use crate::value::{Fault, Token};
use crate::{Error, MAX_DEPTH, Prefs};

/// Why a part of the file cannot be imported.
struct Refusal<'a> {
    /// That part, as a slice of the file's text.
    json: &'a str,
    reason: String,
}

impl<'a> Refusal<'a> {
    fn new(json: &'a str, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self { json, reason }
    }

    /// Names the key whose value the part is in.
    fn in_key(self, key: &str) -> Self {
        Self::new(self.json, format!("in {key:?}, {}", self.reason))
    }

    /// The public error, with the part's line in `text`.
    fn into_error(self, text: &str) -> Error {
        // The part is a slice of `text`, so their addresses tell where it starts.
        let start = self.json.as_ptr().addr() - text.as_ptr().addr();
        let line = 1 + text[..start].matches('\n').count();
        refuse_line(line, self.reason)
    }
}

impl Prefs {
    /// Sets a key for each member of a JSON object, and gives their number. Other keys stay. Needs
    /// the feature `json`.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// assert_eq!(prefs.import_json(r#"{"gold": 5, "party": ["Ada"]}"#)?, 2);
    /// assert_eq!(prefs.get("gold"), Some(5));
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Import`](Error::Import), with the line. Nothing has then changed.
    pub fn import_json(&mut self, file: impl AsRef<[u8]>) -> Result<usize, Error> {
        let text = import::text(file.as_ref())?;
        // This checks the whole file. From here on, the JSON is known to be well-formed.
        let root: &RawValue =
            serde_json::from_str(&text).map_err(|cause| refuse(format!("bad JSON: {cause}")))?;
        let batch = read_members(root.get()).map_err(|refusal| refusal.into_error(&text))?;
        Ok(batch.merge_into(self))
    }
}

/// A key for each member of the file's object.
fn read_members(root: &str) -> Result<Batch, Refusal<'_>> {
    if !root.starts_with('{') {
        return Err(Refusal::new(root, "expected an object"));
    }
    let parts = split_parts(root);
    let (members, _) = parts.as_chunks();

    let mut batch = Batch::default();
    for &[key, value] in members {
        let key = parse_string(key)?;
        let mut encoded = Vec::new();
        encode_value(value, 0, &mut encoded).map_err(|refusal| refusal.in_key(&key))?;
        batch
            .add(&key, encoded)
            .map_err(|reason| Refusal::new(value, reason))?;
    }
    Ok(batch)
}

/// One JSON value, parsed one level deep.
enum Parsed<'a> {
    Scalar(Token<'static>),
    Text(String),
    Bytes(Vec<u8>),
    /// The token that starts a `Some`, a list or a map, and the JSON of the values inside it.
    Nested(Token<'static>, Vec<&'a str>),
}

/// Appends a value that is nested `depth` levels deep.
fn encode_value<'a>(json: &'a str, depth: usize, out: &mut Vec<u8>) -> Result<(), Refusal<'a>> {
    match parse_value(json)? {
        Parsed::Scalar(token) => token.write(out),
        Parsed::Text(text) => Token::Str(&text).write(out),
        Parsed::Bytes(bytes) => Token::Bytes(&bytes).write(out),
        Parsed::Nested(token, parts) => {
            if depth == MAX_DEPTH {
                return Err(Refusal::new(json, Fault::too_deep().to_string()));
            }
            token.write(out);
            for part in parts {
                encode_value(part, depth + 1, out)?;
            }
        }
    }
    Ok(())
}

fn parse_value(json: &str) -> Result<Parsed<'_>, Refusal<'_>> {
    // In well-formed JSON, the first character tells the kind of a value.
    let parsed = match json.as_bytes()[0] {
        b'n' => Parsed::Scalar(Token::Null),
        b't' => Parsed::Scalar(Token::Bool(true)),
        b'f' => Parsed::Scalar(Token::Bool(false)),
        b'"' => Parsed::Text(parse_string(json)?),
        b'[' => {
            let elements = split_parts(json);
            Parsed::Nested(Token::List(elements.len()), elements)
        }
        b'{' => parse_object(json)?,
        _ => match parse_number(json) {
            Some(token) => Parsed::Scalar(token),
            None => return Err(Refusal::new(json, "a number is out of range")),
        },
    };
    Ok(parsed)
}

/// An object is a map, unless its only key is a special one.
fn parse_object(json: &str) -> Result<Parsed<'_>, Refusal<'_>> {
    let parts = split_parts(json);
    let [key, value] = parts[..] else {
        return Ok(map_of(parts));
    };

    match parse_string(key)?.as_str() {
        SOME => Ok(Parsed::Nested(Token::Some, vec![value])),
        BYTES => match BASE64_STANDARD.decode(parse_string(value)?) {
            Ok(bytes) => Ok(Parsed::Bytes(bytes)),
            Err(_) => Err(Refusal::new(json, "expected base64")),
        },
        FLOAT => match parse_string(value)?.parse() {
            Ok(float) => Ok(Parsed::Scalar(Token::F64(float))),
            Err(_) => Err(Refusal::new(json, "expected a float")),
        },
        MAP => match split_pairs(value) {
            Some(keys_and_values) => Ok(map_of(keys_and_values)),
            None => Err(Refusal::new(
                json,
                "expected an array of [key, value] pairs",
            )),
        },
        _ => Ok(map_of(parts)),
    }
}

fn map_of(keys_and_values: Vec<&str>) -> Parsed<'_> {
    let entry_count = keys_and_values.len() / 2;
    Parsed::Nested(Token::Map(entry_count), keys_and_values)
}

/// The values directly inside an array or an object. An object has key, value, key, value.
fn split_parts(json: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut rest = json;

    // Each part follows one of these characters, and the closing bracket ends the loop.
    while let Some(after_sign) = rest.trim_start().strip_prefix(['[', '{', ':', ',']) {
        let mut deserializer = Deserializer::from_str(after_sign);
        let Ok(part) = <&RawValue>::deserialize(&mut deserializer) else {
            // The array or object is empty.
            break;
        };
        let part = part.get();
        parts.push(part);
        rest = &after_sign.trim_start()[part.len()..];
    }
    parts
}

/// Key, value, key, value, from an array of pairs. `None` for any other JSON.
fn split_pairs(json: &str) -> Option<Vec<&str>> {
    let pairs: Vec<[&RawValue; 2]> = serde_json::from_str(json).ok()?;
    Some(pairs.into_iter().flatten().map(RawValue::get).collect())
}

fn parse_string(json: &str) -> Result<String, Refusal<'_>> {
    serde_json::from_str(json).map_err(|_| Refusal::new(json, "expected a string of valid Unicode"))
}

/// `None` if the number is too large for an `f64`, or an integer too large for 128 bits.
fn parse_number(json: &str) -> Option<Token<'static>> {
    if json.contains(['.', 'e', 'E']) {
        let float: f64 = json.parse().ok()?;
        if !float.is_finite() {
            return None;
        }
        return Some(Token::F64(float));
    }
    if let Ok(signed) = json.parse::<i128>() {
        return Some(Token::signed(signed));
    }
    let unsigned: u128 = json.parse().ok()?;
    Some(Token::unsigned(unsigned))
}
