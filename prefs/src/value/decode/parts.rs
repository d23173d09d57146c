//! Hands a visitor the elements of a list, or the entries of a map or struct.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{Deserialize, DeserializeSeed, MapAccess, SeqAccess};

use super::Decoder;
use crate::value::fault::{Fault, Result};
use crate::value::token::{Token, tag, take_tagged};

/// The values inside a list, map or struct. A map has key, value, key, value.
pub(super) struct Parts<'d, 'de> {
    decoder: &'d mut Decoder<'de>,
    len: usize,
    read: usize,
    /// A struct's keys. Empty for a list or a map.
    names: &'d [&'de str],
    /// Whether an error's path shows a key as a map's, rather than as a field.
    is_map: bool,
    /// The input from the map's key that was read last, in case an error needs it.
    key: &'de [u8],
}

impl<'de> Decoder<'de> {
    /// Gives `visit` the parts that follow `token`. It must read them all.
    #[inline]
    pub(super) fn parts<T>(
        &mut self,
        token: Token<'_>,
        visit: impl FnOnce(&mut Parts<'_, 'de>) -> Result<T>,
    ) -> Result<T> {
        let (len, names) = match token {
            Token::List(len) => (len, &[][..]),
            Token::Map(len) | Token::Flat(len) => (2 * len, &[][..]),
            Token::Struct(shape) => {
                let names = self.shapes.get(shape).ok_or_else(Fault::malformed)?;
                (names.len(), &names[..])
            }
            _ => return Err(Fault::malformed()),
        };
        self.nested(len, |decoder| {
            let mut parts = Parts::new(decoder, len, names);
            parts.is_map = matches!(token, Token::Map(_));
            let value = visit(&mut parts)?;
            if parts.read < len {
                return Err(Fault::other("more is stored than the type has room for"));
            }
            Ok(value)
        })
    }
}

impl<'d, 'de> Parts<'d, 'de> {
    #[inline]
    pub(super) fn new(decoder: &'d mut Decoder<'de>, len: usize, names: &'d [&'de str]) -> Self {
        Self {
            decoder,
            len,
            read: 0,
            names,
            is_map: false,
            key: &[],
        }
    }

    /// Adds the part that was read last to an error's path.
    #[cold]
    fn locate(&self, fault: Fault) -> Fault {
        match (
            self.names.get(self.read - 1),
            Token::read(&mut { self.key }),
        ) {
            (Some(name), _) => fault.in_field(name),
            (_, None) => fault.in_element(self.read - 1),
            (_, Some(Token::Str(name))) if !self.is_map => fault.in_field(name),
            (_, Some(Token::Str(text))) => fault.in_element(format!("{text:?}")),
            (_, Some(Token::Variant(name))) => fault.in_element(name),
            (_, Some(Token::Int(n))) => fault.in_element(n),
            (_, Some(Token::Above(n))) => fault.in_element(n),
            _ => fault.in_element(".."),
        }
    }
}

/// For the reference itself: serde's wrapper for one would cost a call for each field.
impl<'de> SeqAccess<'de> for &mut Parts<'_, 'de> {
    type Error = Fault;

    #[inline(always)]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if self.read >= self.len {
            return Ok(None);
        }
        self.next_value_seed(seed).map(Some)
    }

    /// serde's own is not always inlined.
    #[inline(always)]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        self.next_element_seed(std::marker::PhantomData)
    }

    fn size_hint(&self) -> Option<usize> {
        self.len.checked_sub(self.read)
    }
}

impl<'de> MapAccess<'de> for Parts<'_, 'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.decoder.resume()?;
        while let Some(name) = self.names.get(self.read) {
            if take_tagged::<()>(&mut self.decoder.input, tag::SKIPPED).is_none() {
                let name = BorrowedStrDeserializer::new(name);
                return seed.deserialize(name).map(Some);
            }
            self.read += 1;
        }
        self.key = self.decoder.input;
        { self }.next_element_seed(seed)
    }

    #[inline(always)]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        self.decoder.resume()?;
        self.read += 1;
        let value = seed.deserialize(&mut *self.decoder);
        value.map_err(|fault| self.locate(fault))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.len.checked_sub(self.read)? / 2)
    }
}
