//! The wire form of values: a one-byte tag, then at most one postcard primitive.

use std::io::Write;

use serde::{Deserialize, Serialize};

/// The tags. They are part of the file format: see `docs/prefs-format.md`.
pub(crate) mod tag {
    pub const NULL: u8 = 0;
    pub const SOME: u8 = 1;
    pub const FALSE: u8 = 2;
    pub const TRUE: u8 = 3;
    pub const INT: u8 = 4;
    pub const ABOVE: u8 = 5;
    pub const BELOW: u8 = 6;
    pub const F32: u8 = 7;
    pub const F64: u8 = 8;
    pub const STR: u8 = 9;
    pub const VARIANT: u8 = 10;
    pub const BYTES: u8 = 11;
    pub const LIST: u8 = 12;
    pub const TUPLE: u8 = 13;
    pub const MAP: u8 = 14;
    pub const FLAT: u8 = 15;
    pub const STRUCT: u8 = 16;
    pub const SPARSE: u8 = 17;
    pub const SKIPPED: u8 = 18;
    pub const SHAPES: u8 = 19;
    pub const BYTE_LIST: u8 = 20;
}

/// A whole scalar, or the start of something that holds more values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// `None` or `()`.
    Null,
    /// Written only before `Null` or `Some`; any other value is its own `Some`.
    Some,
    Bool(bool),
    Int(i64),
    /// An integer above `i64::MAX`.
    Above(u128),
    /// An integer below `i64::MIN`.
    Below(i128),
    F32(f32),
    F64(f64),
    Str(&'a str),
    /// The name of a variant with no payload. One with a payload is a struct of one field.
    Variant(&'a str),
    Bytes(&'a [u8]),
    /// A list or a tuple. Only their tags differ.
    List(usize),
    Map(usize),
    /// A map of unannounced length, which is how serde writes a struct with a flattened field.
    Flat(usize),
    /// One value follows for each name in the shape of this number.
    Struct(usize),
    /// A field that `skip_serializing_if` left out. Its struct has the tag `SPARSE`.
    Skipped,
    /// A whole value that is a list of integers from 0 to 255, which is how serde sees a `Vec<u8>`.
    ByteList(&'a [u8]),
}

impl<'a> Token<'a> {
    /// An integer has one form, whatever its type was.
    #[inline]
    pub(crate) fn signed(n: i128) -> Self {
        match i64::try_from(n) {
            Ok(n) => Self::Int(n),
            Err(_) => u128::try_from(n).map_or(Self::Below(n), Self::Above),
        }
    }

    #[inline]
    pub(crate) fn unsigned(n: u128) -> Self {
        i64::try_from(n).map_or(Self::Above(n), Self::Int)
    }

    /// Unity has no bools, so ports have 0 and 1.
    pub(crate) fn to_bool(self) -> Option<bool> {
        match self {
            Self::Bool(b) => Some(b),
            Self::Int(n @ (0 | 1)) => Some(n == 1),
            _ => None,
        }
    }

    /// A string, or the name of a variant with no payload.
    pub(crate) fn to_str(self) -> Option<&'a str> {
        match self {
            Self::Str(text) | Self::Variant(text) => Some(text),
            _ => None,
        }
    }

    /// Always inlined, so that a caller that knows the variant pays for no `match`.
    #[inline(always)]
    pub(crate) fn write(self, out: &mut impl Write) {
        match self {
            Self::Null => append(out, &[tag::NULL]),
            Self::Some => append(out, &[tag::SOME]),
            Self::Bool(b) => append(out, &[if b { tag::TRUE } else { tag::FALSE }]),
            Self::Int(n) => put_tagged(out, tag::INT, (n << 1 ^ n >> 63).cast_unsigned()),
            Self::Above(n) => put(out, &(tag::ABOVE, n)),
            Self::Below(n) => put(out, &(tag::BELOW, n)),
            Self::F32(x) => put(out, &(tag::F32, x)),
            Self::F64(x) => put(out, &(tag::F64, x)),
            Self::Str(text) => put_bytes(out, tag::STR, text.as_bytes()),
            Self::Variant(name) => put_bytes(out, tag::VARIANT, name.as_bytes()),
            Self::Bytes(bytes) => put_bytes(out, tag::BYTES, bytes),
            Self::List(len) => put(out, &(tag::LIST, len)),
            Self::Map(len) => put(out, &(tag::MAP, len)),
            Self::Flat(len) => put(out, &(tag::FLAT, len)),
            Self::Struct(shape) => put(out, &(tag::STRUCT, shape)),
            Self::Skipped => append(out, &[tag::SKIPPED]),
            Self::ByteList(bytes) => put_bytes(out, tag::BYTE_LIST, bytes),
        }
    }

    /// As `write`, to a new `Vec` or `SmallVec`.
    #[inline(always)]
    pub(crate) fn encoded<W: Write + Default>(self) -> W {
        let mut out = W::default();
        self.write(&mut out);
        out
    }

    /// Takes a token off the front. `None` if the bytes are not one.
    #[inline(always)]
    pub(crate) fn read(input: &mut &'a [u8]) -> Option<Self> {
        Some(match *input.split_off_first()? {
            tag::NULL => Self::Null,
            tag::SOME => Self::Some,
            tag::FALSE => Self::Bool(false),
            tag::TRUE => Self::Bool(true),
            tag::INT => Self::Int(take(input)?),
            tag::ABOVE => Self::Above(take(input)?),
            tag::BELOW => Self::Below(take(input)?),
            tag::F32 => Self::F32(take(input)?),
            tag::F64 => Self::F64(take(input)?),
            tag::STR => Self::Str(take(input)?),
            tag::VARIANT => Self::Variant(take(input)?),
            tag::BYTES => Self::Bytes(take(input)?),
            tag::LIST | tag::TUPLE => Self::List(take_count(input)?),
            tag::MAP => Self::Map(take_count(input)?),
            tag::FLAT => Self::Flat(take_count(input)?),
            tag::STRUCT | tag::SPARSE => Self::Struct(take(input)?),
            tag::SKIPPED => Self::Skipped,
            tag::BYTE_LIST => Self::ByteList(take(input)?),
            _ => return None,
        })
    }
}

fn append(out: &mut impl Write, bytes: &[u8]) {
    out.write_all(bytes).expect("writing to memory");
}

/// Appends plain postcard to a `Vec` or a `SmallVec`.
#[inline]
pub(crate) fn put<T: Serialize + ?Sized>(out: &mut impl Write, value: &T) {
    postcard::to_io(value, out).expect("writing plain data to memory");
}

/// As `put` of a tag and a varint. postcard calls `memcpy` for each, which would slow `store` by
/// half.
#[inline(always)]
fn put_tagged(out: &mut impl Write, tag: u8, n: u64) {
    let [low, middle, high] = [n as u8, (n >> 7) as u8, (n >> 14) as u8];
    match n {
        0..0x80 => append(out, &[tag, low]),
        0x80..0x4000 => append(out, &[tag, low | 0x80, middle]),
        0x4000..0x20_0000 => append(out, &[tag, low | 0x80, middle | 0x80, high]),
        _ => put(out, &(tag, n)),
    }
}

/// How long an `Int` is: its tag, and a byte for each seven bits, the sign included.
pub(crate) fn int_len(n: i64) -> usize {
    1 + (65 - (n ^ n >> 63).leading_zeros() as usize).div_ceil(7)
}

#[inline]
fn put_bytes(out: &mut impl Write, tag: u8, bytes: &[u8]) {
    put_tagged(out, tag, bytes.len() as u64);
    append(out, bytes);
}

/// Takes plain postcard off the front.
#[inline(always)]
pub(crate) fn take<'a, T: Deserialize<'a>>(input: &mut &'a [u8]) -> Option<T> {
    let mut from = postcard::Deserializer::from_bytes(input);
    let value = T::deserialize(&mut from).ok()?;
    *input = from.finalize().ok()?;
    Some(value)
}

/// Takes `tag` and the `T` that follows it, if they come next.
#[inline(always)]
pub(crate) fn take_tagged<'a, T: Deserialize<'a>>(input: &mut &'a [u8], tag: u8) -> Option<T> {
    let mut rest = input.strip_prefix(&[tag])?;
    take(&mut rest).inspect(|_| *input = rest)
}

/// Every value takes a byte or more, which bounds a count before anyone allocates by it.
fn take_count(input: &mut &[u8]) -> Option<usize> {
    take(input).filter(|&count| count <= input.len())
}

/// The elements of a `ByteList`, encoded as those of any other list.
pub(super) fn unpack(bytes: &[u8], out: &mut Vec<u8>) {
    for &byte in bytes {
        Token::Int(byte.into()).write(out);
    }
}

#[test]
fn int_len_is_the_length_that_is_written() {
    for power in (0..64).map(|bit| 1_i64 << bit) {
        for n in [power, !power, power.wrapping_sub(1), power.wrapping_neg()] {
            assert_eq!(int_len(n), Token::Int(n).encoded::<Vec<u8>>().len(), "{n}");
        }
    }
}
