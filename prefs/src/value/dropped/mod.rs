//! Finds the stored fields that a type *drops*: those that it neither reads nor writes.
//!
//! serde does not report them, so the search has three steps, each rarer than the one before:
//!
//! 1. The decoder notes whether the type could have dropped anything. A plain struct that knows
//!    every stored field cannot, and its load ends here.
//! 2. The loaded value is encoded again, and `walk` compares that with what is stored. A stored
//!    field that is not written again is a *suspect*.
//! 3. A suspect may still be read, under an alias or as a retired field. So `probe` spoils it and
//!    loads the value again. If the type does not notice, it drops that field.

mod pairs;
mod probe;
mod trail;
mod walk;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::probe::{Prober, encode_again};
pub(crate) use self::walk::Dropped;
use super::decode::decode;
use super::fault::Result;
use super::node::{Node, Tree};

/// A loaded value, and what its type has dropped of the stored one.
pub(crate) struct Checked<T> {
    pub(crate) value: T,
    pub(crate) dropped: Dropped,
}

pub(crate) fn decode_and_check<T: DeserializeOwned + Serialize>(
    stored: Node<'_>,
) -> Result<Checked<T>> {
    let decoded = decode::<T>(stored)?;
    let mut dropped = Dropped::default();
    if decoded.may_drop_fields {
        let written = encode_again(&decoded.value);
        let written = Tree::parse(&written)?;
        let prober = Prober::new::<T>(stored, written.root());
        dropped = walk::find_dropped(stored, written.root(), prober);
    }
    Ok(Checked {
        value: decoded.value,
        dropped,
    })
}
