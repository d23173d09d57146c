//! Hands a visitor the elements of a list, or the entries of a map or struct.

use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::{Deserialize, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::Decoder;
use crate::value::fault::{Fault, Result, Step};
use crate::value::token::{Token, tag, take_tagged};

impl<'de> Decoder<'de> {
    #[inline]
    pub(super) fn elements<V: Visitor<'de>>(&mut self, len: usize, visitor: V) -> Result<V::Value> {
        self.nested(|decoder| {
            let (mut read, mut last) = (0, decoder.input.len());
            let value = visitor.visit_seq(Elements {
                decoder,
                len,
                read: &mut read,
                last: &mut last,
            })?;
            decoder.finish_value(last)?;
            none_left(len - read).map(|()| value)
        })
    }

    pub(super) fn names(&self, shape: usize) -> Result<&'de [&'de str]> {
        Ok(&self.shapes.get(shape).ok_or_else(Fault::malformed)?.names)
    }

    /// Visits a map or struct as the map that `visit` is given.
    pub(super) fn entries<T>(
        &mut self,
        token: Token<'de>,
        visit: impl FnOnce(&mut Entries<'_, 'de>) -> Result<T>,
    ) -> Result<T> {
        let (left, names) = match token {
            Token::Map(len) | Token::Flat(len) => (len, &[][..]),
            Token::Struct(shape) | Token::Sparse(shape) => {
                self.names(shape).map(|n| (n.len(), n))?
            }
            _ => return Err(Fault::malformed()),
        };
        self.nested(|decoder| {
            let mut entries = Entries::new(decoder, left, names);
            entries.is_map = matches!(token, Token::Map(_));
            let value = visit(&mut entries)?;
            none_left(entries.left).map(|()| value)
        })
    }
}

/// Visits a variant that was stored with no payload. Its payload reads as `Null`, in case the type
/// has since given it one.
pub(super) fn unit_variant<'de, V: Visitor<'de>>(name: &'de str, to: V) -> Result<V::Value> {
    let (mut payload, names) = (Decoder::new(&[tag::NULL], &[], false), [name]);
    let entries = Entries::new(&mut payload, 1, &names);
    to.visit_enum(MapAccessDeserializer::new(entries))
}

#[inline]
fn none_left(left: usize) -> Result<()> {
    let too_many = || Fault::other(format!("{left} more stored than the type has room for"));
    if left == 0 { Ok(()) } else { Err(too_many()) }
}

/// Goes to the visitor by value: serde's wrapper for a reference would cost a call for each field.
struct Elements<'d, 'de> {
    decoder: &'d mut Decoder<'de>,
    len: usize,
    read: &'d mut usize,
    /// Where the element read last starts.
    last: &'d mut usize,
}

impl<'de> SeqAccess<'de> for Elements<'_, 'de> {
    type Error = Fault;

    #[inline(always)]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let index = *self.read;
        if index == self.len {
            return Ok(None);
        }
        *self.read += 1;
        *self.last = self.decoder.finish_value(*self.last)?;
        let value = seed.deserialize(&mut *self.decoder).map(Some);
        value.map_err(|fault| fault.under(Step::Index(index)))
    }

    /// serde's own is not always inlined.
    #[inline(always)]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        self.next_element_seed(std::marker::PhantomData)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.len - *self.read)
    }
}

pub(super) struct Entries<'d, 'de> {
    decoder: &'d mut Decoder<'de>,
    left: usize,
    /// A struct's keys. Empty if the keys are in the input.
    names: &'d [&'de str],
    /// Whether an error's path shows the key as a map's, rather than as a field.
    is_map: bool,
    /// The input from the key read last, in case an error needs it.
    key: &'de [u8],
}

impl<'d, 'de> Entries<'d, 'de> {
    fn new(decoder: &'d mut Decoder<'de>, left: usize, names: &'d [&'de str]) -> Self {
        Self {
            decoder,
            left,
            names,
            is_map: false,
            key: &[],
        }
    }

    /// The name of the struct's field that is being read.
    fn name(&self) -> Option<&'de str> {
        self.names.iter().nth_back(self.left).copied()
    }

    #[cold]
    fn locate(&self, fault: Fault) -> Fault {
        let key = self.name().map(Token::Str);
        fault.under(match key.or_else(|| Token::read(&mut { self.key })) {
            Some(Token::Str(name)) if !self.is_map => Step::Field(name.into()),
            Some(Token::Str(text)) => Step::Key(format!("{text:?}")),
            Some(Token::Variant(name)) => Step::Key(name.into()),
            Some(Token::Int(n)) => Step::Key(n.to_string()),
            Some(Token::Above(n)) => Step::Key(n.to_string()),
            _ => Step::Key("..".into()),
        })
    }
}

impl<'de> MapAccess<'de> for Entries<'_, 'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        while self.left > 0 {
            self.left -= 1;
            let Some(name) = self.name() else {
                self.key = self.decoder.input;
                return self.next_value_seed(seed).map(Some);
            };
            if take_tagged::<()>(&mut self.decoder.input, tag::SKIPPED).is_none() {
                let name = BorrowedStrDeserializer::new(name);
                return seed.deserialize(name).map(Some);
            }
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let start = self.decoder.input.len();
        let value = seed.deserialize(&mut *self.decoder);
        let value = value.map_err(|fault| self.locate(fault))?;
        self.decoder.finish_value(start).map(|_| value)
    }

    fn size_hint(&self) -> Option<usize> {
        self.names.is_empty().then_some(self.left)
    }
}
