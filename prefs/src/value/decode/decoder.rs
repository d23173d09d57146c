//! The state of one attempt to decode a value: where it is, and how it goes on after an error.

use std::ptr;

use crate::value::fault::{Fault, Result};
use crate::value::limits::MAX_READ_DEPTH;
use crate::value::node::Node;
use crate::value::shapes::Shape;
use crate::value::token::Token;

/// The names of a type's fields, as serde gives them.
pub(super) type FieldNames = &'static [&'static str];

/// How a stored struct's values are matched with the fields of a type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Matching {
    /// A struct whose fields have not changed is handed over as a list. Any other goes by name.
    ByPosition,
    /// Every struct is handed over as a map.
    ByName,
}

pub(super) struct Decoder<'de> {
    /// What has not been read yet.
    pub(super) input: &'de [u8],
    pub(super) shapes: &'de [Shape<'de>],
    /// See `Decoded::may_drop_fields`.
    pub(super) may_drop_fields: bool,
    depth: usize,
    matching: Matching,
    /// For each shape, the field names of the type that was last found equal to it.
    equal_fields: Vec<Option<FieldNames>>,
    half_read: Option<HalfRead<'de>>,
}

/// The values that were being read when an error came.
#[derive(Clone, Copy)]
struct HalfRead<'de> {
    /// The input from the first of them on.
    start: &'de [u8],
    count: usize,
}

impl<'de> Decoder<'de> {
    #[inline]
    pub(super) fn new(value: Node<'de>, matching: Matching) -> Self {
        Self {
            input: value.bytes,
            shapes: value.shapes,
            may_drop_fields: false,
            depth: 0,
            matching,
            equal_fields: vec![None; value.shapes.len()],
            half_read: None,
        }
    }

    pub(super) fn take_token(&mut self) -> Result<Token<'de>> {
        Token::take(&mut self.input).ok_or_else(Fault::malformed)
    }

    /// Has `read` read the `count` values that come next, one level down.
    #[inline]
    pub(super) fn nested<T>(
        &mut self,
        count: usize,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let start = self.input;

        self.depth += 1;
        let result = if self.depth > MAX_READ_DEPTH {
            Err(Fault::too_deep())
        } else {
            read(self)
        };
        self.depth -= 1;

        if result.is_err() {
            self.half_read = Some(HalfRead { start, count });
        }
        result
    }

    /// Skips whatever an error has left half read.
    ///
    /// A type may ignore an error and take a default. What follows must still be read correctly.
    #[inline]
    pub(super) fn recover(&mut self) -> Result {
        let Some(HalfRead { start, count }) = self.half_read else {
            return Ok(());
        };
        // The ignored error may have been only a refusal to be read by position. Failing here has
        // the whole value read again by name.
        if self.matching == Matching::ByPosition {
            return Err(Fault::malformed());
        }
        self.skip(start, count)
    }

    /// Moves past the `count` values that `start` begins with.
    pub(super) fn skip(&mut self, start: &'de [u8], count: usize) -> Result {
        let mut rest = Node {
            shapes: self.shapes,
            bytes: start,
        };
        rest.take_values(count).ok_or_else(Fault::malformed)?;
        self.input = rest.bytes;
        self.may_drop_fields = true;
        self.half_read = None;
        Ok(())
    }

    /// Whether a stored struct may be handed over as a list, to a type that has these `fields`.
    /// For that, its shape must have the same names in the same order.
    #[inline]
    pub(super) fn can_read_by_position(&mut self, shape: usize, fields: FieldNames) -> bool {
        if self.matching == Matching::ByName {
            return false;
        }
        let Some(last_equal) = self.equal_fields.get_mut(shape) else {
            return false;
        };

        // A type gives the same slice each time. So in a list, the names are compared only once.
        if last_equal.is_some_and(|last| ptr::eq(last, fields)) {
            return true;
        }
        let is_equal = self.shapes[shape] == fields;
        *last_equal = if is_equal { Some(fields) } else { None };
        is_equal
    }
}
