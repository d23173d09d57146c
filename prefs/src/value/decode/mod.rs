//! From tokens to any `Deserialize`.
//!
//! `decoder` keeps the position in the input. `deserializer` answers serde's calls for one value,
//! and uses `parts` to hand over the values inside a list, a map or a struct.

mod decoder;
mod deserializer;
mod parts;

use serde::de::DeserializeOwned;

use self::decoder::{Decoder, Matching};
use super::byte_list;
use super::fault::{Cause, Result};
use super::node::Node;

pub(crate) struct Decoded<T> {
    pub(crate) value: T,
    /// The type passed over a value, or took one without saying what it expects, as flattened and
    /// tagged types do. If it did neither, it has read every stored field.
    pub(super) may_drop_fields: bool,
}

pub(crate) fn decode<T: DeserializeOwned>(value: Node<'_>) -> Result<Decoded<T>> {
    let list = byte_list::to_ordinary_list(value.bytes);
    let value = match &list {
        Some(list) => value.with_bytes(list),
        None => value,
    };

    // A struct that has not changed is read by position, with no name compared. A visitor that is
    // written by hand may refuse that, so the value is then read again by name.
    match attempt(value, Matching::ByPosition) {
        Err(fault) if matches!(fault.cause(), Cause::Other(_)) => attempt(value, Matching::ByName),
        result => result,
    }
}

fn attempt<T: DeserializeOwned>(value: Node<'_>, matching: Matching) -> Result<Decoded<T>> {
    let mut decoder = Decoder::new(value, matching);
    let value = T::deserialize(&mut decoder)?;
    decoder.recover()?;
    Ok(Decoded {
        value,
        may_drop_fields: decoder.may_drop_fields,
    })
}
