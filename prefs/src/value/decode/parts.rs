//! Hands a visitor the elements of a list, or the entries of a map or struct.

use std::marker::PhantomData;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{Deserialize, DeserializeSeed, MapAccess, SeqAccess};

use super::decoder::Decoder;
use crate::value::fault::{Fault, Result};
use crate::value::tag;
use crate::value::token::Token;
use crate::value::wire::take_tag;

/// The values inside a list, map or struct. A map has key, value, key, value.
pub(super) struct Parts<'d, 'de> {
    decoder: &'d mut Decoder<'de>,
    /// How many values there are.
    len: usize,
    /// How many of them have been handed over.
    taken: usize,
    /// A struct's field names. Empty for a list or a map.
    names: &'d [&'de str],
    /// Whether an error's path shows a key as a map's, `["key"]`, rather than as a field, `.key`.
    is_map: bool,
    /// The input from the map's last key on, in case an error needs that key. Empty for a list.
    last_key: &'de [u8],
}

/// Gives `visit` the values inside the list, map or struct that `token` has just started. It must
/// read them all.
#[inline]
pub(super) fn visit_parts<'de, T>(
    decoder: &mut Decoder<'de>,
    token: Token<'_>,
    visit: impl FnOnce(&mut Parts<'_, 'de>) -> Result<T>,
) -> Result<T> {
    let names: &[&str] = match token {
        Token::Struct(shape) => decoder.shapes.get(shape).ok_or_else(Fault::malformed)?,
        _ => &[],
    };
    let len = match token {
        Token::List(len) => len,
        Token::Map(len) | Token::Flat(len) => 2 * len,
        Token::Struct(_) => names.len(),
        _ => return Err(Fault::malformed()),
    };

    decoder.nested(len, |decoder| {
        let mut parts = Parts::new(decoder, len, names);
        parts.is_map = matches!(token, Token::Map(_));
        let value = visit(&mut parts)?;
        if parts.taken < len {
            return Err(Fault::other("more is stored than the type has room for"));
        }
        Ok(value)
    })
}

impl<'d, 'de> Parts<'d, 'de> {
    #[inline]
    pub(super) fn new(decoder: &'d mut Decoder<'de>, len: usize, names: &'d [&'de str]) -> Self {
        Self {
            decoder,
            len,
            taken: 0,
            names,
            is_map: false,
            last_key: &[],
        }
    }

    /// Reads the next value, unless all have been read.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the row prefs/load needs it")]
    fn read_if_any<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if self.taken >= self.len {
            return Ok(None);
        }
        self.read_next(seed).map(Some)
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the row prefs/load needs it")]
    fn read_next<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        self.decoder.recover()?;
        self.taken += 1;
        let result = seed.deserialize(&mut *self.decoder);
        result.map_err(|fault| self.add_to_path(fault))
    }

    /// Adds the part that was read last to an error's path.
    #[cold]
    fn add_to_path(&self, fault: Fault) -> Fault {
        let index = self.taken - 1;
        if let Some(name) = self.names.get(index) {
            return fault.in_field(name);
        }
        let Some(key) = Token::first_of(self.last_key) else {
            return fault.in_element(index);
        };
        match key {
            Token::Str(text) if self.is_map => fault.in_element(format!("{text:?}")),
            Token::Str(name) => fault.in_field(name),
            Token::Variant(name) => fault.in_element(name),
            Token::Int(number) => fault.in_element(number),
            Token::Above(number) => fault.in_element(number),
            _ => fault.in_element(".."),
        }
    }
}

/// This is for the reference itself. serde has a wrapper for references, but that would cost a call
/// for each field.
impl<'de> SeqAccess<'de> for &mut Parts<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        self.read_if_any(seed)
    }

    /// The same as serde's default, which is not always inlined.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the row prefs/load needs it")]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        self.read_if_any(PhantomData)
    }

    fn size_hint(&self) -> Option<usize> {
        self.len.checked_sub(self.taken)
    }
}

impl<'de> MapAccess<'de> for Parts<'_, 'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.decoder.recover()?;

        // A struct's keys are the names in its shape, less those of the fields that were skipped.
        while let Some(name) = self.names.get(self.taken) {
            let was_skipped = take_tag(&mut self.decoder.input, tag::SKIPPED);
            if !was_skipped {
                let name = BorrowedStrDeserializer::new(name);
                return seed.deserialize(name).map(Some);
            }
            self.taken += 1;
        }

        // A map's keys are in the input. A struct that gets here has no value left.
        self.last_key = self.decoder.input;
        self.read_if_any(seed)
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        self.read_next(seed)
    }

    fn size_hint(&self) -> Option<usize> {
        let values_left = self.len.checked_sub(self.taken)?;
        Some(values_left / 2)
    }
}
