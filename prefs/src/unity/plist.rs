//! macOS and iOS: a property list, binary or XML.
//!
//! The system and plug-ins keep their own settings in the same file, with lists, dictionaries and
//! dates among them. Those are imported too, rather than refused.

use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::import::{Batch, refuse};
use crate::value::{Fault, Node, Token};
use crate::{Error, MAX_DEPTH};

/// The most that a plist may expand to, in bytes: 128 MiB. A binary one can name a value many
/// times.
pub const MAX_PLIST: usize = 128 << 20;

/// What each value counts for, beyond its own bytes.
const VALUE_COST: usize = 32;

pub(super) fn read(file: &[u8]) -> Result<Batch, Error> {
    let bad = |cause: &dyn fmt::Display| refuse(format_args!("bad plist: {cause}"));
    let Encoded(root) = plist::from_bytes(file).map_err(|cause| bad(&cause))?;
    let keys = Node::default().at(&root).fields();
    let mut batch = Batch::default();
    for (key, value) in keys.ok_or_else(|| bad(&"expected a dictionary"))? {
        batch.add(key, value.bytes.into()).map_err(refuse)?;
    }
    Ok(batch)
}

/// The whole plist as one value.
struct Encoded(Vec<u8>);

impl<'de> Deserialize<'de> for Encoded {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut out = Vec::new();
        from.deserialize_any(Writer {
            out: &mut out,
            budget: &mut { MAX_PLIST },
            depth: 0,
        })?;
        Ok(Self(out))
    }
}

/// Encodes one value as it is read.
struct Writer<'a> {
    out: &'a mut Vec<u8>,
    budget: &'a mut usize,
    depth: usize,
}

impl Writer<'_> {
    fn write<E: de::Error>(&mut self, token: Token<'_>) -> Result<(), E> {
        let start = self.out.len();
        token.write(self.out);
        let left = self.budget.checked_sub(VALUE_COST + self.out.len() - start);
        let too_much = || E::custom(format!("it expands past the limit of {MAX_PLIST} bytes"));
        *self.budget = left.ok_or_else(too_much)?;
        Ok(())
    }

    /// Writes parts for as long as `next` has more, then puts their count before them.
    fn collection<E: de::Error>(
        mut self,
        token: fn(usize) -> Token<'static>,
        mut next: impl FnMut(&mut Self) -> Result<bool, E>,
    ) -> Result<(), E> {
        if self.depth > MAX_DEPTH {
            return Err(E::custom(Fault::too_deep()));
        }
        let (start, mut count) = (self.out.len(), 0);
        while next(&mut self)? {
            count += 1;
        }
        let parts_len = self.out.len() - start;
        self.write(token(count))?;
        self.out[start..].rotate_left(parts_len);
        Ok(())
    }

    fn part(&mut self) -> Writer<'_> {
        Writer {
            out: self.out,
            budget: self.budget,
            depth: self.depth + 1,
        }
    }
}

impl<'de> DeserializeSeed<'de> for Writer<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty) => $token:expr,)*) => {$(
        fn $method<E: de::Error>(mut self, value: $type) -> Result<(), E> {
            self.write($token(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for Writer<'_> {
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
        self.collection(Token::List, |writer| {
            Ok(list.next_element_seed(writer.part())?.is_some())
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        self.collection(Token::Map, |writer| {
            match map.next_key_seed(writer.part())? {
                Some(()) => map.next_value_seed(writer.part()).map(|()| true),
                None => Ok(false),
            }
        })
    }
}
