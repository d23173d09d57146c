//! Fills the fields that a type has gained from its `Default`.
//!
//! `filler` walks the stored value beside the encoded default, and copies in the fields that the
//! type cannot do without. Only the type knows which those are, so `probe` asks it, once for each
//! kind of struct. `fit` notices when a type drops a field without reporting an error.
//!
//! Lists and maps are never entered: the default says nothing about their contents.

mod filler;
mod fit;
mod probe;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::fit::{Fit, decode_and_check};
use self::probe::Type;
use super::decode::decode;
use super::encode::encode;
use super::fault::Result;
use super::node::{Node, Tree};

pub(crate) fn decode_with_defaults<T>(stored: Node<'_>) -> Result<T>
where
    T: DeserializeOwned + Serialize + Default,
{
    let unfilled = match decode_and_check(stored, stored) {
        Ok((value, Fit::Whole)) => return Ok(value),
        Ok((value, Fit::DropsFields)) => Ok(value),
        Err(fault) => Err(fault),
    };

    // The default's shapes are numbered after the stored ones. Both values can then share one list
    // of shapes, so that their parts can be mixed.
    let Ok(encoded_default) = encode(&T::default(), stored.shapes.len(), Vec::new()) else {
        return unfilled;
    };
    let default_tree = Tree::parse(&encoded_default)?;
    let mut default = default_tree.root();
    let all_shapes = [stored.shapes, default.shapes].concat();
    default.shapes = &all_shapes;
    let stored = default.with_bytes(stored.bytes);

    let filled = filler::fill(stored, Type::of::<T>(default));
    match decode(default.with_bytes(&filled)) {
        Ok(decoded) => Ok(decoded.value),
        // A value that lacks some fields is better than none.
        Err(_) if unfilled.is_ok() => unfilled,
        Err(fault) => Err(fault),
    }
}
