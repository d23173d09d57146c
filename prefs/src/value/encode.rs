//! From any `Serialize` to tokens.

use serde::ser::{self, Serialize, Serializer};

use super::MAX_DEPTH;
use super::fault::{Fault, Result, Step};
use super::shapes::ShapeTrie;
use super::token::{Token, put, tag, take_tagged, unpack};

/// The name of a type, field or variant.
type Name = &'static str;

/// Encodes `value` into the empty `out`. Its shapes are numbered from `first_shape`, which is 0
/// unless they are to follow another value's.
pub(crate) fn encode(value: &impl Serialize, first_shape: usize, out: Vec<u8>) -> Result<Vec<u8>> {
    let mut encoder = Encoder {
        out,
        shapes: ShapeTrie::new(first_shape),
        depth: 0,
        last_struct: "",
    };
    value.serialize(&mut encoder)?;
    encoder.shapes.prepend_to(encoder.out)
}

struct Encoder {
    out: Vec<u8>,
    shapes: ShapeTrie,
    depth: usize,
    last_struct: Name,
}

impl Encoder {
    #[inline(always)]
    fn token(&mut self, token: Token<'_>) -> Result {
        token.write(&mut self.out);
        Ok(())
    }

    #[inline]
    fn descend(&mut self) -> Result {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Fault::too_deep());
        }
        Ok(())
    }

    /// Starts a collection or struct. Its count or shape is known only at its end, so one byte is
    /// held for that.
    #[inline]
    fn open(&mut self, tag: u8) -> Result<Open<'_>> {
        let outer_depth = self.depth;
        self.descend()?;
        let start = self.out.len();
        self.out.extend_from_slice(&[tag, 0]);
        Ok(Open {
            encoder: self,
            start,
            outer_depth,
            count: 0,
            node: ShapeTrie::ROOT,
            is_byte_list: start == 0 && matches!(tag, tag::LIST | tag::TUPLE),
        })
    }

    /// Starts a struct whose one field is named for the variant.
    #[inline]
    fn variant(&mut self, name: Name) -> Result {
        self.descend()?;
        let node = self.shapes.child(ShapeTrie::ROOT, name);
        let shape = self.shapes.number(node);
        self.token(Token::Struct(shape))
    }

    #[inline]
    fn open_variant(&mut self, name: Name, tag: u8) -> Result<Open<'_>> {
        let outer_depth = self.depth;
        self.variant(name)?;
        Ok(Open {
            outer_depth,
            ..self.open(tag)?
        })
    }

    /// Puts a number that needs more than the one byte held for it.
    #[cold]
    fn widen(&mut self, held: usize, number: usize) {
        let mut varint = Vec::new();
        put(&mut varint, &number);
        self.out.splice(held..=held, varint);
    }

    /// Shortens the last element, which starts at `start`, to one byte. If it is not a byte, gives
    /// false and turns the bytes before it back into integers.
    fn pack_element(&mut self, start: usize) -> bool {
        let number = take_tagged::<i64>(&mut &self.out[start..], tag::INT);
        if let Some(Ok(byte)) = number.map(u8::try_from) {
            self.out.truncate(start);
            self.out.push(byte);
            return true;
        }
        let mut integers = Vec::new();
        unpack(&self.out[2..start], &mut integers);
        self.out.splice(2..start, integers);
        false
    }
}

/// A collection or struct that is being written.
struct Open<'a> {
    encoder: &'a mut Encoder,
    start: usize,
    outer_depth: usize,
    count: usize,
    /// Where a struct's names so far lead in the `ShapeTrie`.
    node: usize,
    /// It is the whole value, and a list with nothing but bytes so far.
    is_byte_list: bool,
}

impl Open<'_> {
    #[inline]
    fn element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        let start = self.encoder.out.len();
        let result = value.serialize(&mut *self.encoder);
        result.map_err(|fault| fault.under(Step::Index(self.count)))?;
        self.count += 1;
        if self.is_byte_list {
            self.is_byte_list = self.encoder.pack_element(start);
        }
        Ok(())
    }

    #[inline]
    fn close(self, number: usize) -> Result {
        self.encoder.depth = self.outer_depth;
        if self.is_byte_list {
            self.encoder.out[0] = tag::BYTE_LIST;
        }
        if number < 0x80 {
            self.encoder.out[self.start + 1] = number as u8;
        } else {
            self.encoder.widen(self.start + 1, number);
        }
        Ok(())
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty) => $token:expr,)*) => {$(
        #[inline(always)]
        fn $method(self, value: $type) -> Result {
            self.token($token(value.into()))
        }
    )*};
}

impl<'a> Serializer for &'a mut Encoder {
    type Ok = ();
    type Error = Fault;
    type SerializeSeq = Open<'a>;
    type SerializeTuple = Open<'a>;
    type SerializeTupleStruct = Open<'a>;
    type SerializeTupleVariant = Open<'a>;
    type SerializeMap = Open<'a>;
    type SerializeStruct = Open<'a>;
    type SerializeStructVariant = Open<'a>;

    // `is_human_readable` stays true. serde's buffer for flattened and tagged types always claims
    // so, and a type such as `Ipv4Addr` must be written in the form that it will then expect.

    scalars! {
        serialize_bool(bool) => Token::Bool,
        serialize_i8(i8) => Token::Int,
        serialize_i16(i16) => Token::Int,
        serialize_i32(i32) => Token::Int,
        serialize_i64(i64) => Token::Int,
        serialize_i128(i128) => Token::signed,
        serialize_u8(u8) => Token::Int,
        serialize_u16(u16) => Token::Int,
        serialize_u32(u32) => Token::Int,
        serialize_u64(u64) => Token::unsigned,
        serialize_u128(u128) => Token::unsigned,
        serialize_f32(f32) => Token::F32,
        serialize_f64(f64) => Token::F64,
        serialize_str(&str) => Token::Str,
        serialize_bytes(&[u8]) => Token::Bytes,
    }

    fn serialize_char(self, value: char) -> Result {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_none(self) -> Result {
        self.token(Token::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        let start = self.out.len();
        self.serialize_newtype_struct("", value)?;
        if matches!(self.out[start], tag::NULL | tag::SOME) {
            self.out.insert(start, tag::SOME);
        }
        Ok(())
    }

    fn serialize_unit(self) -> Result {
        self.token(Token::Null)
    }

    fn serialize_unit_struct(self, _: Name) -> Result {
        self.token(Token::Null)
    }

    #[inline]
    fn serialize_unit_variant(self, name: Name, _: u32, variant: Name) -> Result {
        // An adjacently tagged enum is a struct that holds an enum of its own name. Writing that
        // as a string, like an internal tag, lets `fill` tell both from a field of an enum type.
        let is_tag = name == self.last_struct;
        let token = if is_tag { Token::Str } else { Token::Variant };
        self.token(token(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Result {
        self.descend()?;
        value.serialize(&mut *self)?;
        self.depth -= 1;
        Ok(())
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Result {
        self.variant(variant)?;
        let result = value.serialize(&mut *self);
        result.map_err(|fault| fault.in_field(variant))?;
        self.depth -= 1;
        Ok(())
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Open<'a>> {
        self.open(tag::LIST)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Open<'a>> {
        self.open(tag::TUPLE)
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Open<'a>> {
        self.open(tag::TUPLE)
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, name: Name, _: usize) -> Result<Open<'a>> {
        self.open_variant(name, tag::TUPLE)
    }

    fn serialize_map(self, len: Option<usize>) -> Result<Open<'a>> {
        self.open(if len.is_some() { tag::MAP } else { tag::FLAT })
    }

    #[inline]
    fn serialize_struct(self, name: Name, _: usize) -> Result<Open<'a>> {
        self.last_struct = name;
        self.open(tag::STRUCT)
    }

    fn serialize_struct_variant(self, _: Name, _: u32, name: Name, _: usize) -> Result<Open<'a>> {
        self.open_variant(name, tag::STRUCT)
    }
}

macro_rules! collections {
    ($($trait:ident::$method:ident $(and $key_method:ident)?,)*) => {$(
        impl ser::$trait for Open<'_> {
            type Ok = ();
            type Error = Fault;

            $(fn $key_method<T: Serialize + ?Sized>(&mut self, key: &T) -> Result {
                key.serialize(&mut *self.encoder)
            })?

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
                self.element(value)
            }

            #[inline]
            fn end(self) -> Result {
                let count = self.count;
                self.close(count)
            }
        }
    )*};
}

collections! {
    SerializeSeq::serialize_element,
    SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field,
    SerializeTupleVariant::serialize_field,
    SerializeMap::serialize_value and serialize_key,
}

macro_rules! structs {
    ($($trait:ident)*) => {$(
        impl ser::$trait for Open<'_> {
            type Ok = ();
            type Error = Fault;

            #[inline(always)]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: Name, value: &T) -> Result {
                self.node = self.encoder.shapes.child(self.node, name);
                value.serialize(&mut *self.encoder).map_err(|fault| fault.in_field(name))
            }

            #[inline]
            fn skip_field(&mut self, name: Name) -> Result {
                self.node = self.encoder.shapes.child(self.node, name);
                self.encoder.out[self.start] = tag::SPARSE;
                self.encoder.token(Token::Skipped)
            }

            #[inline]
            fn end(self) -> Result {
                let shape = self.encoder.shapes.number(self.node);
                self.close(shape)
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);
