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
    let bad = |cause: &dyn fmt::Display| refuse(format_args!("bad plist: {cause}"));
    let root: Encoded = plist::from_bytes(file).map_err(|cause| bad(&cause))?;
    let keys = Node::default().at(&root.bytes).fields();
    let mut batch = Batch::default();
    for (key, value) in keys.ok_or_else(|| bad(&"expected a dictionary"))? {
        batch.add(key, value.bytes.into()).map_err(refuse)?;
    }
    Ok(batch)
}

/// The whole plist as one value, encoded as it is read. `plist` refuses more than 128 levels.
#[derive(Default)]
struct Encoded {
    bytes: Vec<u8>,
    values: usize,
}

impl Encoded {
    /// Writes a token at `start`. A collection's comes last, once its parts have been counted.
    fn insert<E: de::Error>(&mut self, start: usize, token: Token<'_>) -> Result<(), E> {
        let parts_len = self.bytes.len() - start;
        token.write(&mut self.bytes);
        self.bytes[start..].rotate_left(parts_len);
        self.values += 1;
        if self.bytes.len() + self.values * VALUE_COST > MAX_PLIST {
            let reason = format!("it expands past the limit of {MAX_PLIST} bytes");
            return Err(E::custom(reason));
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Encoded {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut encoded = Self::default();
        from.deserialize_any(&mut encoded).map(|()| encoded)
    }
}

impl<'de> DeserializeSeed<'de> for &mut Encoded {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty) => $token:expr,)*) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<(), E> {
            self.insert(self.bytes.len(), $token(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for &mut Encoded {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    scalars! {
        visit_bool(bool) => Token::Bool,
        visit_i64(i64) => Token::Int,
        visit_u64(u64) => Token::unsigned,
        visit_f64(f64) => Token::F64,
        visit_str(&str) => Token::Str,
        visit_bytes(&[u8]) => Token::Bytes,
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let (start, mut len) = (self.bytes.len(), 0);
        while list.next_element_seed(&mut *self)?.is_some() {
            len += 1;
        }
        self.insert(start, Token::List(len))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (start, mut len) = (self.bytes.len(), 0);
        while map.next_key_seed(&mut *self)?.is_some() {
            map.next_value_seed(&mut *self)?;
            len += 1;
        }
        self.insert(start, Token::Map(len))
    }
}
