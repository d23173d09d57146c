//! From tokens to any `Deserialize`.

mod parts;

use std::ptr;

use serde::de::value::{MapAccessDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error, Unexpected, Visitor};

use self::parts::Parts;
use super::MAX_READ_DEPTH;
use super::fault::{Cause, Fault, Result};
use super::node::Node;
use super::shapes::Shape;
use super::token::{Token, tag, take_tagged, unpack};

/// The value, and whether the type read named values without saying which it wants, as flattened
/// and untagged types do. Those can drop a value and report no error.
pub(crate) fn decode<T: DeserializeOwned>(value: Node<'_>) -> Result<(T, bool)> {
    let (mut input, mut list) = (value.bytes, Vec::new());
    if let Some(bytes) = take_tagged::<&[u8]>(&mut input, tag::BYTE_LIST) {
        Token::List(bytes.len()).write(&mut list);
        unpack(bytes, &mut list);
        input = &list;
    }
    let attempt = |by_position| {
        let mut decoder = Decoder {
            input,
            shapes: value.shapes,
            by_position,
            equal_fields: vec![None; value.shapes.len()],
            ..Decoder::default()
        };
        let value = T::deserialize(&mut decoder)?;
        decoder.resume().map(|()| (value, decoder.read_a_map))
    };
    // A struct that has not changed is read by position, with no name compared. A visitor that is
    // written by hand may refuse that, so the value is then read again by name.
    match attempt(true) {
        Err(fault) if matches!(fault.cause(), Cause::Other(_)) => attempt(false),
        result => result,
    }
}

#[derive(Default)]
struct Decoder<'de> {
    input: &'de [u8],
    shapes: &'de [Shape<'de>],
    depth: usize,
    /// Whether a struct whose fields have not changed is handed over as a list.
    by_position: bool,
    /// For each shape, the list of a type's fields that was last found equal to it.
    equal_fields: Vec<Option<&'static [&'static str]>>,
    /// Where the values start that an error has left half read, and how many they are.
    interrupted: Option<(&'de [u8], usize)>,
    /// The second result of `decode`.
    read_a_map: bool,
}

impl<'de> Decoder<'de> {
    /// Reads the `count` values that come next, one level down.
    #[inline]
    fn nested<T>(&mut self, count: usize, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.input;
        self.depth += 1;
        let result = if self.depth > MAX_READ_DEPTH {
            Err(Fault::too_deep())
        } else {
            read(self)
        };
        self.depth -= 1;
        result.inspect_err(|_| self.interrupted = Some((start, count)))
    }

    /// Skips what an error has left half read. A type may ignore an error and take a default, and
    /// what follows must still be read correctly.
    #[inline]
    fn resume(&mut self) -> Result {
        match self.interrupted {
            None => Ok(()),
            // The ignored error may have been only a refusal to be read by position.
            Some(_) if self.by_position => Err(Fault::malformed()),
            Some((start, count)) => self.skip(start, count),
        }
    }

    /// Moves past `count` values from `bytes` on.
    fn skip(&mut self, bytes: &'de [u8], count: usize) -> Result {
        let shapes = self.shapes;
        let mut rest = Node { shapes, bytes };
        rest.take_values(count).ok_or_else(Fault::malformed)?;
        (self.input, self.interrupted) = (rest.bytes, None);
        Ok(())
    }

    fn token(&mut self) -> Result<Token<'de>> {
        Token::read(&mut self.input).ok_or_else(Fault::malformed)
    }

    fn visit<V: Visitor<'de>>(&mut self, token: Token<'de>, visitor: V) -> Result<V::Value> {
        match token {
            Token::Null => visitor.visit_unit(),
            Token::Some => self.nested(1, |decoder| visitor.visit_some(decoder)),
            Token::Bool(b) => visitor.visit_bool(b),
            Token::Int(n) => visit_unsigned(visitor, n),
            Token::Above(n) => match u64::try_from(n) {
                Ok(n) => visitor.visit_u64(n),
                Err(_) => visitor.visit_u128(n),
            },
            Token::Below(n) => visitor.visit_i128(n),
            Token::F32(x) => visitor.visit_f32(x),
            Token::F64(x) => visitor.visit_f64(x),
            Token::Str(text) | Token::Variant(text) => visitor.visit_borrowed_str(text),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::List(_) => self.parts(token, |elements| visitor.visit_seq(elements)),
            _ => {
                self.read_a_map = true;
                self.parts(token, |entries| visitor.visit_map(entries))
            }
        }
    }

    /// Whether a shape has just these fields, in this order.
    #[inline]
    fn has_fields(&mut self, shape: usize, fields: &'static [&'static str]) -> bool {
        self.equal_fields.get_mut(shape).is_some_and(|known| {
            let is_known = known.is_some_and(|known| ptr::eq(known, fields));
            let is_equal = is_known || self.shapes[shape] == fields;
            *known = is_equal.then_some(fields);
            is_equal
        })
    }

    #[inline(never)]
    fn struct_by_name<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        let token = match self.token()? {
            // A unit struct has gained fields.
            Token::Null => Token::Flat(0),
            Token::Map(len) | Token::Flat(len) => Token::Flat(len),
            token @ (Token::Struct(_) | Token::List(_)) => token,
            token => return self.visit(token, visitor),
        };
        self.parts(token, |entries| match token {
            // serde would take a list for a struct, by position, and so mix up the fields.
            Token::List(_) => Err(Fault::invalid_type(Unexpected::Seq, &visitor)),
            _ => visitor.visit_map(entries),
        })
    }
}

#[inline]
fn visit_unsigned<'de, V: Visitor<'de>>(visitor: V, n: i64) -> Result<V::Value> {
    match u64::try_from(n) {
        Ok(n) => visitor.visit_u64(n),
        Err(_) => visitor.visit_i64(n),
    }
}

/// Methods that expect one tag, and leave any other to `deserialize_any`.
macro_rules! expecting {
    ($($tag:ident => $visit:expr, for $($method:ident)*;)*) => {$($(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match take_tagged(&mut self.input, tag::$tag) {
                Some(value) => $visit(visitor, value),
                None => self.deserialize_any(visitor),
            }
        }
    )*)*};
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = Fault;

    #[inline(never)]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let token = self.token()?;
        self.visit(token, visitor)
    }

    expecting! {
        INT => V::visit_i64, for deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64;
        INT => visit_unsigned, for deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64;
        F64 => V::visit_f64, for deserialize_f64;
        STR => V::visit_borrowed_str, for deserialize_str deserialize_string;
    }

    #[inline]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let Some(x) = take_tagged(&mut self.input, tag::F32) {
            return visitor.visit_f32(x);
        }
        match take_tagged::<f64>(&mut self.input, tag::F64) {
            Some(x) if (x as f32).is_finite() == x.is_finite() => visitor.visit_f32(x as f32),
            Some(x) => Err(Fault::invalid_value(Unexpected::Float(x), &visitor)),
            None => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let [first @ (tag::FALSE | tag::TRUE), rest @ ..] = self.input {
            self.input = rest;
            return visitor.visit_bool(*first == tag::TRUE);
        }
        let token = self.token()?;
        self.visit(token.to_bool().map_or(token, Token::Bool), visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if take_tagged(&mut self.input, tag::NULL) == Some(()) {
            return visitor.visit_none();
        }
        take_tagged::<()>(&mut self.input, tag::SOME);
        self.nested(1, |decoder| visitor.visit_some(decoder))
    }

    /// Also takes a struct, for a unit struct or variant that has lost its fields.
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.input {
            [tag::MAP..=tag::SPARSE, ..] => self.deserialize_ignored_any(visitor),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.nested(1, |decoder| visitor.visit_newtype_struct(decoder))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match take_tagged::<&[u8]>(&mut self.input, tag::BYTES) {
            Some(bytes) => SeqDeserializer::new(bytes.iter().copied()).deserialize_any(visitor),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    /// A struct variant's fields come this way, and have `Null` if it was a unit variant.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match take_tagged(&mut self.input, tag::NULL) {
            Some(()) => self.visit(Token::Flat(0), visitor),
            None => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let mut rest = self.input;
        if let Some(shape) = take_tagged(&mut rest, tag::STRUCT)
            && self.by_position
            && self.has_fields(shape, fields)
        {
            self.input = rest;
            return self.parts(Token::Struct(shape), |values| visitor.visit_seq(values));
        }
        self.struct_by_name(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        let token = match self.token()? {
            // A unit variant reads as if its payload were `Null`, in case it has gained one.
            Token::Str(name) | Token::Variant(name) => {
                let (mut payload, names) = (Decoder::default(), [name]);
                payload.input = &[tag::NULL];
                let entry = Parts::new(&mut payload, 1, &names);
                return visitor.visit_enum(MapAccessDeserializer::new(entry));
            }
            Token::Map(len) | Token::Flat(len) => Token::Flat(len),
            token @ Token::Struct(_) => token,
            token => return self.visit(token, visitor),
        };
        self.parts(token, |entry| {
            visitor.visit_enum(MapAccessDeserializer::new(entry))
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.skip(self.input, 1)?;
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any!(i128 u128 char bytes byte_buf tuple_struct identifier);
}
