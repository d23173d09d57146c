//! From JSON to values.
//!
//! Each value is taken as raw text first. That keeps the digits of a 128-bit integer, tells `60`
//! from `60.0`, and says where in the file the value is.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{BYTES, FLOAT, MAP, SOME};
use crate::import::{self, Batch, refuse};
use crate::value::{Fault, Token};
use crate::{Error, MAX_DEPTH};

pub(super) fn object(file: &[u8]) -> Result<Batch, Error> {
    let text = &*import::text(file)?;
    let bad = |cause| refuse(format!("bad JSON: {cause}"));
    let Members::<String>(members) = serde_json::from_str(text).map_err(bad)?;
    let refuse = |raw: &RawValue, reason: String| {
        let before = &text[..raw.get().as_ptr().addr() - text.as_ptr().addr()];
        refuse(format!("line {}: {reason}", before.split('\n').count()))
    };
    let mut batch = Batch::default();
    for (key, raw) in members {
        let mut out = Vec::new();
        value(raw, 0, &mut out).map_err(|(at, why)| refuse(at, format!("in {key:?}, {why}")))?;
        batch.add(&key, out).map_err(|why| refuse(raw, why))?;
    }
    Ok(batch)
}

/// The JSON that is refused, and why.
type Refusal<'a> = (&'a RawValue, String);

fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue, what: &str) -> Result<T, Refusal<'a>> {
    serde_json::from_str(raw.get()).map_err(|_| (raw, format!("expected {what}")))
}

/// Encodes `raw` and all that is inside it.
fn value<'a>(raw: &'a RawValue, depth: usize, out: &mut Vec<u8>) -> Result<(), Refusal<'a>> {
    let (json, mut children) = (raw.get(), None);
    let out_of_range = || (raw, "a number is out of range".into());
    match json.as_bytes().first() {
        Some(b'n') => Token::Null.write(out),
        Some(b't' | b'f') => Token::Bool(json == "true").write(out),
        Some(b'"') => Token::Str(&parse::<String>(raw, "valid Unicode")?).write(out),
        Some(b'[') => {
            let elements: &Vec<_> = children.insert(parse(raw, "an array")?);
            Token::List(elements.len()).write(out);
        }
        Some(b'{') => children = object_token(raw, out)?,
        _ => number(json).ok_or_else(out_of_range)?.write(out),
    }
    if children.is_some() && depth == MAX_DEPTH {
        return Err((raw, Fault::too_deep().to_string()));
    }
    let mut children = children.into_iter().flatten();
    children.try_for_each(|child| value(child, depth + 1, out))
}

/// Writes the token that an object stands for, and gives the values inside it, unless it is a
/// scalar.
fn object_token<'a>(
    raw: &'a RawValue,
    out: &mut Vec<u8>,
) -> Result<Option<Vec<&'a RawValue>>, Refusal<'a>> {
    let Members::<&RawValue>(mut entries) = parse(raw, "an object")?;
    if let [(key, value)] = entries[..] {
        let expected = |what: &str| (value, format!("expected {what}"));
        match &*parse::<String>(key, "valid Unicode")? {
            SOME => {
                Token::Some.write(out);
                return Ok(Some(vec![value]));
            }
            BYTES => {
                let bytes = BASE64_STANDARD.decode(parse::<String>(value, "base64")?);
                Token::Bytes(&bytes.map_err(|_| expected("base64"))?).write(out);
                return Ok(None);
            }
            FLOAT => {
                let x = parse::<String>(value, "a float in quotes")?.parse();
                Token::F64(x.map_err(|_| expected("a float"))?).write(out);
                return Ok(None);
            }
            MAP => entries = parse(value, "an array of [key, value] pairs")?,
            _ => {}
        }
    }
    Token::Map(entries.len()).write(out);
    Ok(Some(entries.into_iter().flat_map(<[_; 2]>::from).collect()))
}

fn number(json: &str) -> Option<Token<'static>> {
    if json.contains(['.', 'e', 'E']) {
        let x: f64 = json.parse().ok()?;
        return x.is_finite().then_some(Token::F64(x));
    }
    let signed = json.parse().map(Token::signed);
    signed.or_else(|_| json.parse().map(Token::unsigned)).ok()
}

/// An object's members, in the file's order.
struct Members<'a, K>(Vec<(K, &'a RawValue)>);

impl<'de, K: Deserialize<'de>> Deserialize<'de> for Members<'de, K> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Self(Vec::new()))
    }
}

impl<'de, K: Deserialize<'de>> Visitor<'de> for Members<'de, K> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
