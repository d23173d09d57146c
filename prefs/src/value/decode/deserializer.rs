//! Answers serde's calls. Each takes the form that the type asks for, and the forms that an earlier
//! version of the type may have stored.

use serde::de::value::{MapAccessDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error, Unexpected, Visitor};

use super::decoder::{Decoder, FieldNames, Matching};
use super::parts::{Parts, visit_parts};
use crate::value::fault::{Fault, Result};
use crate::value::node::Node;
use crate::value::tag;
use crate::value::token::{Token, narrow_to_f32};
use crate::value::wire::{take_tag, take_tagged};

/// What a unit struct or a unit variant is read as, once it has gained fields.
const NO_FIELDS: Token<'static> = Token::Flat(0);

impl<'de> Decoder<'de> {
    /// Gives the visitor the value that `token` starts, just as it is stored.
    fn visit<V: Visitor<'de>>(&mut self, token: Token<'de>, visitor: V) -> Result<V::Value> {
        match token {
            Token::Null => visitor.visit_unit(),
            Token::Some => self.nested(1, |decoder| visitor.visit_some(decoder)),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::Int(number) => visit_unsigned_if_possible(visitor, number),
            Token::Above(number) => match u64::try_from(number) {
                Ok(small) => visitor.visit_u64(small),
                Err(_) => visitor.visit_u128(number),
            },
            Token::Below(number) => visitor.visit_i128(number),
            Token::F32(float) => visitor.visit_f32(float),
            Token::F64(float) => visitor.visit_f64(float),
            Token::Str(text) | Token::Variant(text) => visitor.visit_borrowed_str(text),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::List(_) => visit_parts(self, token, |elements| visitor.visit_seq(elements)),
            _ => visit_parts(self, token, |entries| visitor.visit_map(entries)),
        }
    }

    /// Gives the visitor the next value, just as it is stored.
    #[inline(never)]
    fn visit_next<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        let token = self.take_token()?;
        self.visit(token, visitor)
    }

    /// Gives the visitor a struct's fields as a map. This is the slow way, so it is kept out of
    /// `deserialize_struct`, which is inlined.
    #[inline(never)]
    fn visit_struct_by_name<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        let token = match self.take_token()? {
            Token::Null => NO_FIELDS,
            // As `Flat`, its keys show as fields in an error's path.
            Token::Map(len) | Token::Flat(len) => Token::Flat(len),
            token @ (Token::Struct(_) | Token::List(_)) => token,
            token => return self.visit(token, visitor),
        };
        visit_parts(self, token, |entries| match token {
            // serde would take a list for a struct, by position, and so mix up the fields.
            Token::List(_) => Err(Fault::invalid_type(Unexpected::Seq, &visitor)),
            _ => visitor.visit_map(entries),
        })
    }
}

#[inline]
fn visit_unsigned_if_possible<'de, V: Visitor<'de>>(visitor: V, number: i64) -> Result<V::Value> {
    match u64::try_from(number) {
        Ok(unsigned) => visitor.visit_u64(unsigned),
        Err(_) => visitor.visit_i64(number),
    }
}

/// A unit variant reads as if its payload were `Null`, in case it has gained a payload.
fn visit_unit_variant<'de, V: Visitor<'de>>(visitor: V, name: &'de str) -> Result<V::Value> {
    let null = Node::without_shapes(&[tag::NULL]);
    let mut payload = Decoder::new(null, Matching::ByName);
    let names = [name];
    let entry = Parts::new(&mut payload, 1, &names);
    visitor.visit_enum(MapAccessDeserializer::new(entry))
}

/// Defines a method that is quick for the tag that it expects, and leaves any other tag to
/// `visit_next`.
macro_rules! deserialize_scalar {
    ($method:ident, $tag:path, $visit:expr) => {
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match take_tagged(&mut self.input, $tag) {
                Some(value) => $visit(visitor, value),
                None => self.visit_next(visitor),
            }
        }
    };
}

/// Defines methods that take the next value as it is stored.
macro_rules! deserialize_as_stored {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.visit_next(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = Fault;

    /// serde buffers a value with this. What then becomes of it cannot be seen from here.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.may_drop_fields = true;
        self.visit_next(visitor)
    }

    deserialize_scalar!(deserialize_i8, tag::INT, V::visit_i64);
    deserialize_scalar!(deserialize_i16, tag::INT, V::visit_i64);
    deserialize_scalar!(deserialize_i32, tag::INT, V::visit_i64);
    deserialize_scalar!(deserialize_i64, tag::INT, V::visit_i64);
    deserialize_scalar!(deserialize_u8, tag::INT, visit_unsigned_if_possible);
    deserialize_scalar!(deserialize_u16, tag::INT, visit_unsigned_if_possible);
    deserialize_scalar!(deserialize_u32, tag::INT, visit_unsigned_if_possible);
    deserialize_scalar!(deserialize_u64, tag::INT, visit_unsigned_if_possible);
    deserialize_scalar!(deserialize_f64, tag::F64, V::visit_f64);
    deserialize_scalar!(deserialize_str, tag::STR, V::visit_borrowed_str);
    deserialize_scalar!(deserialize_string, tag::STR, V::visit_borrowed_str);

    /// Also takes an `f64`, unless it is too large.
    #[inline]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let Some(float) = take_tagged(&mut self.input, tag::F32) {
            return visitor.visit_f32(float);
        }
        let Some(wide) = take_tagged(&mut self.input, tag::F64) else {
            return self.visit_next(visitor);
        };
        match narrow_to_f32(wide) {
            Some(narrow) => visitor.visit_f32(narrow),
            None => Err(Fault::invalid_value(Unexpected::Float(wide), &visitor)),
        }
    }

    /// Also takes the integers 0 and 1.
    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let [first @ (tag::FALSE | tag::TRUE), rest @ ..] = self.input {
            self.input = rest;
            return visitor.visit_bool(*first == tag::TRUE);
        }
        let mut token = self.take_token()?;
        if let Some(value) = token.to_bool() {
            token = Token::Bool(value);
        }
        self.visit(token, visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if take_tag(&mut self.input, tag::NULL) {
            return visitor.visit_none();
        }
        // Any other value is a `Some`, with or without this tag before it.
        take_tag(&mut self.input, tag::SOME);
        self.nested(1, |decoder| visitor.visit_some(decoder))
    }

    /// Also takes a struct, for a unit struct or variant that has lost its fields.
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.input.first() {
            Some(&tag) if tag::is_struct_or_map(tag) => self.deserialize_ignored_any(visitor),
            _ => self.visit_next(visitor),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.nested(1, |decoder| visitor.visit_newtype_struct(decoder))
    }

    /// Also takes bytes, as a list of `u8`.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match take_tagged::<&[u8]>(&mut self.input, tag::BYTES) {
            Some(bytes) => SeqDeserializer::new(bytes.iter().copied()).deserialize_any(visitor),
            None => self.visit_next(visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    /// Also takes `Null`. serde reads a struct variant's fields with this method, and that variant
    /// may have been stored as a unit variant.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if take_tag(&mut self.input, tag::NULL) {
            return self.visit(NO_FIELDS, visitor);
        }
        self.visit_next(visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: FieldNames,
        visitor: V,
    ) -> Result<V::Value> {
        // This reads ahead in a copy, since the slow way must start at the tag again.
        let mut after_token = self.input;
        if let Some(shape) = take_tagged(&mut after_token, tag::STRUCT)
            && self.can_read_by_position(shape, fields)
        {
            self.input = after_token;
            let token = Token::Struct(shape);
            return visit_parts(self, token, |values| visitor.visit_seq(values));
        }
        self.visit_struct_by_name(visitor)
    }

    /// A variant with a payload is stored as a struct whose one field has the variant's name.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        let token = match self.take_token()? {
            Token::Str(name) | Token::Variant(name) => return visit_unit_variant(visitor, name),
            // As `Flat`, its key shows as a field in an error's path.
            Token::Map(len) | Token::Flat(len) => Token::Flat(len),
            token @ Token::Struct(_) => token,
            token => return self.visit(token, visitor),
        };
        visit_parts(self, token, |entry| {
            visitor.visit_enum(MapAccessDeserializer::new(entry))
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.skip(self.input, 1)?;
        visitor.visit_unit()
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.visit_next(visitor)
    }

    deserialize_as_stored! {
        deserialize_i128 deserialize_u128 deserialize_char
        deserialize_bytes deserialize_byte_buf deserialize_identifier
    }
}
