//! Walks an encoded value, for the jobs that have no type to read it as.

use super::fault::Fault;
use super::shapes::Shape;
use super::token::{Token, tag};

/// The bytes of a value or of one part of it, with the shapes that its structs refer to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Node<'a> {
    pub(super) shapes: &'a [Shape<'a>],
    pub(crate) bytes: &'a [u8],
}

impl<'a> Node<'a> {
    /// Gives a whole encoded value to `visit`.
    pub(crate) fn with<T>(
        mut bytes: &[u8],
        visit: impl FnOnce(Node<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let shapes = &Shape::read_all(&mut bytes)?;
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
        let mut children = Vec::with_capacity(count);
        for _ in 0..count {
            children.push(self.take_value()?);
        }
        Some(children)
    }

    /// The named values of a struct, skipped ones included, or of a map whose keys are all text.
    pub(crate) fn fields(self) -> Option<Vec<(&'a str, Self)>> {
        match self.token()? {
            Token::Struct(shape) | Token::Sparse(shape) => {
                let names = self.shapes.get(shape)?.names.iter().copied();
                Some(names.zip(self.children()?).collect())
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

    /// Takes one value, with all that is inside it, off the front.
    pub(super) fn take_value(&mut self) -> Option<Self> {
        let (start, mut left) = (self.bytes, 1_usize);
        while left > 0 {
            left = (left - 1).checked_add(self.take_token()?)?;
        }
        Some(self.at(&start[..start.len() - self.bytes.len()]))
    }

    /// Takes one token off the front, and gives the number of values directly inside it.
    fn take_token(&mut self) -> Option<usize> {
        Some(match Token::read(&mut self.bytes)? {
            Token::Some => 1,
            Token::List(len) | Token::Tuple(len) => len,
            Token::Map(len) | Token::Flat(len) => 2 * len,
            Token::Struct(shape) | Token::Sparse(shape) => self.shapes.get(shape)?.names.len(),
            _ => 0,
        })
    }
}
