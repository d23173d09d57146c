//! Walks an encoded value, for the jobs that have no type to read it as.

use std::iter::zip;

use super::fault::Result;
use super::shapes::{self, Shape};
use super::token::{Token, tag};

/// The bytes of a value or of one part of it, with the shapes that its structs refer to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Node<'a> {
    pub(super) shapes: &'a [Shape<'a>],
    pub(crate) bytes: &'a [u8],
}

/// A name and its value.
pub(super) type Field<'a> = (&'a str, Node<'a>);

impl<'a> Node<'a> {
    /// Gives a whole encoded value to `visit`.
    pub(crate) fn with<T>(
        mut bytes: &[u8],
        visit: impl FnOnce(Node<'_>) -> Result<T>,
    ) -> Result<T> {
        let shapes = &shapes::take(&mut bytes)?;
        visit(Node { shapes, bytes })
    }

    /// Other bytes that refer to the same shapes.
    pub(crate) fn at(self, bytes: &'a [u8]) -> Self {
        Self { bytes, ..self }
    }

    pub(crate) fn token(mut self) -> Option<Token<'a>> {
        Token::read(&mut self.bytes)
    }

    /// The values directly inside it. A map has key, value, key, value.
    pub(crate) fn children(mut self) -> Option<Vec<Self>> {
        let count = self.take_token()?;
        (0..count).map(|_| self.take_values(1)).collect()
    }

    /// The named values of a struct, skipped ones included, or of a map whose keys are all text.
    pub(crate) fn fields(self) -> Option<Vec<Field<'a>>> {
        match self.token()? {
            Token::Struct(shape) => {
                let names = self.shapes.get(shape)?.iter().copied();
                Some(zip(names, self.children()?).collect())
            }
            Token::Map(_) | Token::Flat(_) => {
                let field = |pair: &[Self]| Some((pair[0].token()?.to_str()?, pair[1]));
                self.children()?.chunks(2).map(field).collect()
            }
            _ => None,
        }
    }

    /// Whether it stands for a field that `skip_serializing_if` left out.
    pub(crate) fn is_skipped(self) -> bool {
        self.bytes == [tag::SKIPPED]
    }

    /// Takes `count` values, with all that is inside them, off the front.
    pub(super) fn take_values(&mut self, mut count: usize) -> Option<Self> {
        let start = self.bytes;
        while count > 0 {
            count = (count - 1).checked_add(self.take_token()?)?;
        }
        Some(self.at(&start[..start.len() - self.bytes.len()]))
    }

    /// Takes one token off the front, and gives the number of values directly inside it.
    fn take_token(&mut self) -> Option<usize> {
        Some(match Token::read(&mut self.bytes)? {
            Token::Some => 1,
            Token::List(len) => len,
            Token::Map(len) | Token::Flat(len) => 2 * len,
            Token::Struct(shape) => self.shapes.get(shape)?.len(),
            _ => 0,
        })
    }
}
