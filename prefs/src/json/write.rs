//! From values to JSON.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::ser::{Error as _, Serialize, SerializeMap, Serializer};

use super::{BYTES, FLOAT, MAP, SOME};
use crate::value::{Fault, MAX_READ_DEPTH, Node, Token};
use crate::{Error, Prefs};

impl Prefs {
    /// Every key and value as one indented JSON object, with the keys sorted. Needs the feature
    /// `json`.
    ///
    /// Importing it gives values that load as these do. `docs/prefs.md` lists the forms of what
    /// JSON lacks, such as NaN and keys that are not strings.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// prefs.import_json(r#"{"volume": 0.5}"#)?;
    /// assert_eq!(prefs.export_json()?, "{\n  \"volume\": 0.5\n}");
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Value`](Error::Value) if a value's bytes were not written by this crate.
    pub fn export_json(&self) -> Result<String, Error> {
        let mut serializer = serde_json::Serializer::pretty(Vec::new());
        let mut object = serializer.serialize_map(None).expect("writing to a Vec");
        for key in self.keys() {
            let written = Node::with(&self.table.get(key), |node| {
                let written = object.serialize_entry(key, &Json(node, 0));
                written.map_err(Fault::other)
            });
            written.map_err(|fault| fault.at(key))?;
        }
        object.end().expect("writing to a Vec");
        Ok(String::from_utf8(serializer.into_inner()).expect("JSON is UTF-8"))
    }
}

/// A value and how deep it is nested.
struct Json<'a>(Node<'a>, usize);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let &Self(node, depth) = self;
        if depth > MAX_READ_DEPTH {
            return Err(S::Error::custom(Fault::too_deep()));
        }
        let malformed = || S::Error::custom(Fault::malformed());
        let inner = |child| Json(child, depth + 1);
        let children = || node.children().ok_or_else(malformed);
        match node.token().ok_or_else(malformed)? {
            Token::Null => to.serialize_unit(),
            Token::Some => to.collect_map([(SOME, inner(children()?[0]))]),
            Token::Bool(b) => to.serialize_bool(b),
            Token::Int(n) => to.serialize_i64(n),
            Token::Above(n) => to.serialize_u128(n),
            Token::Below(n) => to.serialize_i128(n),
            Token::F32(x) if !x.is_finite() => to.collect_map([(FLOAT, x.to_string())]),
            Token::F64(x) if !x.is_finite() => to.collect_map([(FLOAT, x.to_string())]),
            // An import reads the digits as an `f64`, and rounding twice can miss by a bit.
            Token::F32(x) if format!("{x:e}").parse().map(|x: f64| x as f32) != Ok(x) => {
                to.serialize_f64(x.into())
            }
            Token::F32(x) => to.serialize_f32(x),
            Token::F64(x) => to.serialize_f64(x),
            Token::Str(text) | Token::Variant(text) => to.serialize_str(text),
            Token::Bytes(bytes) => to.collect_map([(BYTES, BASE64_STANDARD.encode(bytes))]),
            Token::ByteList(bytes) => to.collect_seq(bytes),
            Token::List(_) => to.collect_seq(children()?.into_iter().map(inner)),
            Token::Skipped => Err(malformed()),
            Token::Map(_) | Token::Flat(_) | Token::Struct(_) => {
                let Some(fields) = node.fields() else {
                    let parts = Vec::from_iter(children()?.into_iter().map(inner));
                    return to.collect_map([(MAP, Vec::from_iter(parts.chunks(2)))]);
                };
                let written = fields.into_iter().filter(|field| !field.1.is_skipped());
                let fields = Vec::from_iter(written.map(|(name, value)| (name, inner(value))));
                match fields[..] {
                    [(BYTES | FLOAT | MAP | SOME, _)] => to.collect_map([(MAP, fields)]),
                    _ => to.collect_map(fields),
                }
            }
        }
    }
}
