//! macOS and iOS: a property list, binary or XML.
//!
//! The system and plug-ins keep their own settings in the same file, with lists, dictionaries and
//! dates among them. Those are imported too, rather than refused.

use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::Error;
use crate::import::{Batch, refuse};
use crate::value::{Node, Token};

/// The most that a plist may expand to, in bytes: 128 MiB. A binary one can name a value many
/// times.
pub const MAX_PLIST: usize = 128 << 20;

/// What each value counts for, beyond its own bytes.
const VALUE_COST: usize = 32;

pub(super) fn read(file: &[u8]) -> Result<Batch, Error> {
    let root: Encoded = plist::from_bytes(file).map_err(bad_plist)?;
    let Some(fields) = Node::without_shapes(&root.bytes).fields() else {
        return Err(bad_plist("expected a dictionary"));
    };

    let mut batch = Batch::default();
    for field in fields {
        let encoded = field.value.bytes.to_vec();
        batch.add(field.name, encoded).map_err(refuse)?;
    }
    Ok(batch)
}

fn bad_plist(cause: impl fmt::Display) -> Error {
    refuse(format!("bad plist: {cause}"))
}

/// The whole plist as one value, encoded as it is read. `plist` refuses more than 128 levels.
#[derive(Default)]
struct Encoded {
    bytes: Vec<u8>,
    value_count: usize,
}

impl Encoded {
    fn push<E: de::Error>(&mut self, token: Token<'_>) -> Result<(), E> {
        self.insert(self.bytes.len(), token)
    }

    /// Puts a token before the bytes from `start` on. A collection's token is put in last, once its
    /// parts have been counted.
    fn insert<E: de::Error>(&mut self, start: usize, token: Token<'_>) -> Result<(), E> {
        let parts_len = self.bytes.len() - start;
        token.write(&mut self.bytes);
        self.bytes[start..].rotate_left(parts_len);

        self.value_count += 1;
        if self.bytes.len() + self.value_count * VALUE_COST > MAX_PLIST {
            let reason = format!("it expands past the limit of {MAX_PLIST} bytes");
            return Err(E::custom(reason));
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Encoded {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut encoded = Self::default();
        deserializer.deserialize_any(&mut encoded)?;
        Ok(encoded)
    }
}

impl<'de> DeserializeSeed<'de> for &mut Encoded {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Encoded {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.push(Token::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.push(Token::Int(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.push(Token::unsigned(number.into()))
    }

    fn visit_f64<E: de::Error>(self, float: f64) -> Result<(), E> {
        self.push(Token::F64(float))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.push(Token::Str(text))
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<(), E> {
        self.push(Token::Bytes(bytes))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let start = self.bytes.len();
        let mut len = 0;
        while list.next_element_seed(&mut *self)?.is_some() {
            len += 1;
        }
        self.insert(start, Token::List(len))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let start = self.bytes.len();
        let mut len = 0;
        while map.next_key_seed(&mut *self)?.is_some() {
            map.next_value_seed(&mut *self)?;
            len += 1;
        }
        self.insert(start, Token::Map(len))
    }
}
