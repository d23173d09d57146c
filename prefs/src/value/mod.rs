//! Users' values as bytes that describe themselves, so that a changed type can still read them.

mod decode;
mod encode;
mod fault;
mod fill;
mod node;
mod shapes;
mod token;

pub(crate) use decode::decode;
pub(crate) use encode::encode;
#[cfg(feature = "json")]
pub(crate) use fault::Fault;
pub(crate) use fill::decode_with_defaults;
pub(crate) use node::Node;
pub(crate) use token::{Token, int_len, put, tag, take, take_tagged};

/// How deep a stored value may nest. Each struct, collection, enum payload and `Some` is a level.
pub const MAX_DEPTH: usize = 128;

/// The longest name of a struct's field or an enum's variant, in bytes.
pub const MAX_NAME: usize = 1024;

/// Reading allows more, since a later version of a type may wrap each level in an `Option`.
pub(crate) const MAX_READ_DEPTH: usize = 2 * MAX_DEPTH + 2;
