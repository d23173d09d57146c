//! Fills the fields that a type has gained from its `Default`.
//!
//! `filler` walks the stored value beside the encoded default, and copies in the fields that the
//! type cannot do without. Only the type knows which those are, so `probe` asks it, once for each
//! kind of struct.
//!
//! Lists and maps are never entered: the default says nothing about their contents.

mod filler;
mod probe;

use std::borrow::Borrow;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::probe::Type;
use super::dropped::{Checked, decode_and_check};
use super::encode::encode_default;
use super::fault::Result;
use super::node::{Node, Tree};

pub(crate) fn decode_with_defaults<T, D: Borrow<T>>(
    stored: Node<'_>,
    default: impl FnOnce() -> D,
) -> Result<Checked<T>>
where
    T: DeserializeOwned + Serialize,
{
    // A flattened `Option` or an untagged variant that misses a field gives no error. It drops its
    // other fields instead, so that calls for filling too.
    let unfilled = match decode_and_check(stored) {
        Ok(checked) if checked.dropped.fields.is_empty() => return Ok(checked),
        result => result,
    };

    // The default's shapes are numbered after the stored ones. Both values can then share one list
    // of shapes, so that their parts can be mixed.
    let Ok(encoded_default) = encode_default(default().borrow(), stored.shapes.len()) else {
        return unfilled;
    };
    let default_tree = Tree::parse(&encoded_default)?;
    let mut default = default_tree.root();
    let all_shapes = [stored.shapes, default.shapes].concat();
    default.shapes = &all_shapes;
    let stored = default.with_bytes(stored.bytes);

    let filled = filler::fill(stored, Type::of::<T>(default));
    match decode_and_check(default.with_bytes(&filled)) {
        // That result names the fields that it lacks.
        Err(_) if unfilled.is_ok() => unfilled,
        result => result,
    }
}
