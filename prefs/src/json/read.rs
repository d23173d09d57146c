//! From JSON to values.
//!
//! Each value is taken as raw text first. That keeps the digits of a 128-bit integer, tells `60`
//! from `60.0`, and says where in the file the value is.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{BYTES, FLOAT, MAP, SOME};
use crate::import::{self, Batch, refuse, refuse_at};
use crate::value::{Fault, Token};
use crate::{Error, MAX_DEPTH};

pub(super) fn object(file: &[u8]) -> Result<Batch, Error> {
    let text = &*import::text(file)?;
    let Members::<String>(members) =
        serde_json::from_str(text).map_err(|cause| refuse(format_args!("bad JSON: {cause}")))?;
    let mut batch = Batch::default();
    for (key, value) in members {
        let reader = Reader { text, key: &key };
        let mut encoded = Vec::new();
        reader.value(value, 0, &mut encoded)?;
        batch
            .add(&key, encoded)
            .map_err(|reason| refuse_at(text, offset(text, value), reason))?;
    }
    Ok(batch)
}

fn offset(text: &str, value: &RawValue) -> usize {
    value.get().as_ptr().addr() - text.as_ptr().addr()
}

/// Reads the value of one key.
struct Reader<'a> {
    text: &'a str,
    key: &'a str,
}

impl Reader<'_> {
    fn refuse(&self, at: &RawValue, reason: impl fmt::Display) -> Error {
        refuse_at(
            self.text,
            offset(self.text, at),
            format_args!("in {:?}, {reason}", self.key),
        )
    }

    fn parse<'r, T: Deserialize<'r>>(&self, raw: &'r RawValue, what: &str) -> Result<T, Error> {
        serde_json::from_str(raw.get())
            .map_err(|_| self.refuse(raw, format_args!("expected {what}")))
    }

    fn value(&self, raw: &RawValue, depth: usize, out: &mut Vec<u8>) -> Result<(), Error> {
        let json = raw.get();
        match json.as_bytes().first() {
            Some(b'n') => Token::Null.write(out),
            Some(b't' | b'f') => Token::Bool(json == "true").write(out),
            Some(b'"') => Token::Str(&self.parse::<String>(raw, "valid Unicode")?).write(out),
            Some(b'[') => {
                let elements: Vec<&RawValue> = self.parse(raw, "an array")?;
                self.collection(raw, Token::List(elements.len()), elements, depth, out)?;
            }
            Some(b'{') => self.object(raw, depth, out)?,
            _ => number(json)
                .ok_or_else(|| self.refuse(raw, "a number is out of range"))?
                .write(out),
        }
        Ok(())
    }

    fn collection<'r>(
        &self,
        raw: &RawValue,
        token: Token<'_>,
        parts: impl IntoIterator<Item = &'r RawValue>,
        depth: usize,
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        if depth == MAX_DEPTH {
            return Err(self.refuse(raw, Fault::too_deep()));
        }
        token.write(out);
        parts
            .into_iter()
            .try_for_each(|part| self.value(part, depth + 1, out))
    }

    fn object(&self, raw: &RawValue, depth: usize, out: &mut Vec<u8>) -> Result<(), Error> {
        let Members::<&RawValue>(mut entries) = self.parse(raw, "an object")?;
        if let [(key, value)] = entries[..] {
            match &*self.parse::<String>(key, "valid Unicode")? {
                SOME => return self.collection(raw, Token::Some, [value], depth, out),
                BYTES => {
                    let bytes = BASE64_STANDARD.decode(self.parse::<String>(value, "base64")?);
                    let bytes = bytes.map_err(|_| self.refuse(value, "expected base64"))?;
                    Token::Bytes(&bytes).write(out);
                    return Ok(());
                }
                FLOAT => {
                    let x = self.parse::<String>(value, "a float in quotes")?.parse();
                    Token::F64(x.map_err(|_| self.refuse(value, "expected a float"))?).write(out);
                    return Ok(());
                }
                MAP => entries = self.parse(value, "an array of [key, value] pairs")?,
                _ => {}
            }
        }
        let token = Token::Map(entries.len());
        self.collection(
            raw,
            token,
            entries.into_iter().flat_map(<[_; 2]>::from),
            depth,
            out,
        )
    }
}

fn number(json: &str) -> Option<Token<'static>> {
    if json.contains(['.', 'e', 'E']) {
        return json
            .parse()
            .ok()
            .filter(|x: &f64| x.is_finite())
            .map(Token::F64);
    }
    json.parse()
        .map(Token::signed)
        .or_else(|_| json.parse().map(Token::unsigned))
        .ok()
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
