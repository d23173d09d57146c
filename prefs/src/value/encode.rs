//! From any `Serialize` to tokens.

use serde::ser::{self, Serialize, Serializer};

use super::MAX_DEPTH;
use super::fault::{Fault, Result};
use super::shapes::ShapeTrie;
use super::token::{Token, put, tag, take_tagged, unpack};

/// The name of a type, field or variant.
type Name = &'static str;

/// Encodes `value` into the empty `out`. Its shapes are numbered from `first_shape`, which is 0
/// unless they are to follow another value's.
pub(crate) fn encode(value: &impl Serialize, first_shape: usize, out: Vec<u8>) -> Result<Vec<u8>> {
    let mut state = State {
        out,
        shapes: ShapeTrie::new(first_shape),
        last_struct: "",
    };
    value.serialize(Encoder(&mut state, 0))?;
    state.shapes.prepend_to(&mut state.out).map(|()| state.out)
}

struct State {
    out: Vec<u8>,
    shapes: ShapeTrie,
    last_struct: Name,
}

/// Writes one value. The number is how deep that is nested.
struct Encoder<'a>(&'a mut State, usize);

impl<'a> Encoder<'a> {
    #[inline(always)]
    fn token(self, token: Token<'_>) -> Result {
        token.write(&mut self.0.out);
        Ok(())
    }

    #[inline]
    fn descend(self) -> Result<Self> {
        if self.1 == MAX_DEPTH {
            return Err(Fault::too_deep());
        }
        Ok(Self(self.0, self.1 + 1))
    }

    /// Starts a collection or struct. Its count or shape is known only at its end, so one byte is
    /// held for that.
    #[inline]
    fn open(self, tag: u8) -> Result<Open<'a>> {
        let Self(state, depth) = self.descend()?;
        let start = state.out.len();
        state.out.extend_from_slice(&[tag, 0]);
        Ok(Open {
            state,
            depth,
            start,
            count: 0,
            node: ShapeTrie::ROOT,
            is_byte_list: start == 0 && matches!(tag, tag::LIST | tag::TUPLE),
        })
    }

    /// Starts a struct whose one field is named for the variant.
    fn variant(self, name: Name) -> Result<Self> {
        let node = self.0.shapes.child(ShapeTrie::ROOT, name);
        Token::Struct(self.0.shapes.number(node)).write(&mut self.0.out);
        self.descend()
    }
}

/// A collection or struct that is being written.
struct Open<'a> {
    state: &'a mut State,
    depth: usize,
    /// Where its tag is.
    start: usize,
    count: usize,
    /// Where a struct's names so far lead in the `ShapeTrie`.
    node: usize,
    /// It is the whole value, and a list with nothing but bytes so far.
    is_byte_list: bool,
}

impl Open<'_> {
    fn element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        let start = self.state.out.len();
        let result = value.serialize(Encoder(self.state, self.depth));
        result.map_err(|fault| fault.in_element(self.count))?;
        self.count += 1;
        self.is_byte_list = self.is_byte_list && pack_element(&mut self.state.out, start);
        Ok(())
    }

    /// Puts the count or the shape's index after the tag.
    #[inline]
    fn close(&mut self, number: usize) -> Result {
        let (out, held) = (&mut self.state.out, self.start + 1);
        if self.is_byte_list {
            out[0] = tag::BYTE_LIST;
        }
        if number < 0x80 {
            out[held] = number as u8;
        } else {
            widen(out, held, number);
        }
        Ok(())
    }
}

/// Puts a number that needs more than the one byte held for it.
#[cold]
fn widen(out: &mut Vec<u8>, held: usize, number: usize) {
    let mut varint = Vec::new();
    put(&mut varint, &number);
    out.splice(held..=held, varint);
}

/// Shortens a byte list's last element, which starts at `start`, to one byte. If it is not a byte,
/// gives false and turns the bytes before it back into integers.
fn pack_element(out: &mut Vec<u8>, start: usize) -> bool {
    if let Some(Ok(byte)) = take_tagged::<i64>(&mut &out[start..], tag::INT).map(u8::try_from) {
        out.truncate(start);
        out.push(byte);
        return true;
    }
    let mut integers = Vec::new();
    unpack(&out[2..start], &mut integers);
    out.splice(2..start, integers);
    false
}

macro_rules! scalars {
    ($($method:ident($type:ty) => $token:expr,)*) => {$(
        #[inline(always)]
        fn $method(self, value: $type) -> Result {
            self.token($token(value.into()))
        }
    )*};
}

impl<'a> Serializer for Encoder<'a> {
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

    fn serialize_none(self) -> Result {
        self.token(Token::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        let start = self.0.out.len();
        value.serialize(Encoder(self.0, self.1).descend()?)?;
        if matches!(self.0.out[start], tag::NULL | tag::SOME) {
            self.0.out.insert(start, tag::SOME);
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
        let is_tag = name == self.0.last_struct;
        let token = if is_tag { Token::Str } else { Token::Variant };
        self.token(token(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Result {
        value.serialize(self.descend()?)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        name: Name,
        value: &T,
    ) -> Result {
        let result = value.serialize(self.variant(name)?);
        result.map_err(|fault| fault.in_field(name))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Open<'a>> {
        self.open(tag::LIST)
    }

    fn serialize_tuple(self, _: usize) -> Result<Open<'a>> {
        self.open(tag::TUPLE)
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Open<'a>> {
        self.open(tag::TUPLE)
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, name: Name, _: usize) -> Result<Open<'a>> {
        self.variant(name)?.open(tag::TUPLE)
    }

    fn serialize_map(self, len: Option<usize>) -> Result<Open<'a>> {
        self.open(if len.is_some() { tag::MAP } else { tag::FLAT })
    }

    #[inline]
    fn serialize_struct(self, name: Name, _: usize) -> Result<Open<'a>> {
        self.0.last_struct = name;
        self.open(tag::STRUCT)
    }

    fn serialize_struct_variant(self, _: Name, _: u32, name: Name, _: usize) -> Result<Open<'a>> {
        self.variant(name)?.open(tag::STRUCT)
    }
}

macro_rules! collections {
    ($($trait:ident::$method:ident $(and $key_method:ident)?,)*) => {$(
        impl ser::$trait for Open<'_> {
            type Ok = ();
            type Error = Fault;

            $(fn $key_method<T: Serialize + ?Sized>(&mut self, key: &T) -> Result {
                key.serialize(Encoder(self.state, self.depth))
            })?

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
                self.element(value)
            }

            #[inline]
            fn end(mut self) -> Result {
                self.close(self.count)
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
                self.node = self.state.shapes.child(self.node, name);
                let result = value.serialize(Encoder(self.state, self.depth));
                result.map_err(|fault| fault.in_field(name))
            }

            fn skip_field(&mut self, name: Name) -> Result {
                self.node = self.state.shapes.child(self.node, name);
                self.state.out[self.start] = tag::SPARSE;
                Encoder(self.state, self.depth).token(Token::Skipped)
            }

            #[inline(always)]
            fn end(mut self) -> Result {
                let shape = self.state.shapes.number(self.node);
                self.close(shape)
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);
