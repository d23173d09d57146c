//! Users' values as bytes that describe themselves, so that a changed type can still read them.
//!
//! A value is a row of *tokens*, after a list of the field names of its structs: the *shapes*.
//! `encode` writes that form from any serde type, and `decode` reads it. `fill` adds the fields
//! that a type has gained since, `dropped` finds those that it has lost, and `node` walks a value without knowing its type.

mod byte_list;
mod decode;
mod dropped;
mod encode;
mod fault;
mod fill;
mod limits;
mod node;
mod shapes;
pub(crate) mod tag;
mod token;
pub(crate) mod wire;

#[cfg(any(feature = "json", feature = "unity"))]
pub(crate) use decode::decode;
pub(crate) use dropped::{Checked, decode_and_check};
pub(crate) use encode::encode;
pub(crate) use fault::Fault;
pub(crate) use fill::decode_with_defaults;
#[cfg(feature = "json")]
pub(crate) use limits::MAX_READ_DEPTH;
pub use limits::{MAX_DEPTH, MAX_NAME, MAX_PROBES};
pub(crate) use node::{Node, Tree};
pub(crate) use token::{Token, int_len, narrow_to_f32};
