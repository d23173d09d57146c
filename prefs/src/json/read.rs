//! From JSON to values.
//!
//! Each value is taken as raw text first. That keeps the digits of a 128-bit integer, tells `60`
//! from `60.0`, and says where in the file the value is.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::{BYTES, FLOAT, MAP, SOME};
use crate::import::{self, Batch, refuse};
use crate::value::{Fault, Token};
use crate::{Error, MAX_DEPTH, Prefs};

/// The JSON that is refused, and why.
type Refusal<'a> = (&'a str, String);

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
        let text = &*import::text(file.as_ref())?;
        let bad = |cause| refuse(format!("bad JSON: {cause}"));
        let root = serde_json::from_str::<&RawValue>(text).map_err(bad)?.get();
        let on_its_line = |(json, reason): Refusal<'_>| {
            let before = &text[..json.as_ptr().addr() - text.as_ptr().addr()];
            refuse(format!("line {}: {reason}", before.split('\n').count()))
        };
        Ok(members(root).map_err(on_its_line)?.merge_into(self))
    }
}

fn members(root: &str) -> Result<Batch, Refusal<'_>> {
    if !root.starts_with('{') {
        return Err((root, "expected an object".into()));
    }
    let mut batch = Batch::default();
    for &[key, json] in parts(root).as_chunks().0 {
        let (key, mut out) = (string(key)?, Vec::new());
        value(json, 0, &mut out).map_err(|(at, why)| (at, format!("in {key:?}, {why}")))?;
        batch.add(&key, out).map_err(|why| (json, why))?;
    }
    Ok(batch)
}

/// Encodes well-formed JSON.
fn value<'a>(json: &'a str, depth: usize, out: &mut Vec<u8>) -> Result<(), Refusal<'a>> {
    let mut parts = parts(json);
    let only_key = match parts[..] {
        [key, _] if json.starts_with('{') => string(key)?,
        _ => String::new(),
    };
    let expected = |what| (json, format!("expected {what}"));
    let token = match (json.as_bytes()[0], &*only_key) {
        (b'n', _) => Token::Null,
        (b't' | b'f', _) => Token::Bool(json == "true"),
        (b'"', _) => Token::Str(&string(json)?),
        (b'[', _) => Token::List(parts.len()),
        (_, SOME) => {
            parts.remove(0);
            Token::Some
        }
        (_, BYTES) => {
            let bytes = BASE64_STANDARD.decode(string(parts[1])?);
            Token::Bytes(&bytes.map_err(|_| expected("base64"))?)
        }
        (_, FLOAT) => Token::F64(string(parts[1])?.parse().map_err(|_| expected("a float"))?),
        (_, MAP) => {
            let pairs = serde_json::from_str::<Vec<[&RawValue; 2]>>(parts[1]);
            let pairs = pairs.map_err(|_| expected("an array of [key, value] pairs"))?;
            parts = pairs.into_iter().flatten().map(RawValue::get).collect();
            Token::Map(parts.len() / 2)
        }
        (b'{', _) => Token::Map(parts.len() / 2),
        _ => number(json).ok_or_else(|| (json, "a number is out of range".into()))?,
    };
    token.write(out);
    if let Token::Some | Token::List(_) | Token::Map(_) = token {
        if depth == MAX_DEPTH {
            return Err((json, Fault::too_deep().to_string()));
        }
        for part in parts {
            value(part, depth + 1, out)?;
        }
    }
    Ok(())
}

/// The values directly inside an array or an object. An object has key, value, key, value.
fn parts(mut json: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(rest) = json.trim_start().strip_prefix(['[', '{', ':', ','])
        && let Ok(part) = <&RawValue>::deserialize(&mut Deserializer::from_str(rest))
    {
        parts.push(part.get());
        json = &rest.trim_start()[part.get().len()..];
    }
    parts
}

fn string(json: &str) -> Result<String, Refusal<'_>> {
    serde_json::from_str(json).map_err(|_| (json, "expected a string of valid Unicode".into()))
}

fn number(json: &str) -> Option<Token<'static>> {
    if json.contains(['.', 'e', 'E']) {
        let x: f64 = json.parse().ok()?;
        return x.is_finite().then_some(Token::F64(x));
    }
    let signed = json.parse().map(Token::signed);
    signed.or_else(|_| json.parse().map(Token::unsigned)).ok()
}
