//! Prefs in an *item*: one name in a [`Storage`](crate::Storage), which is replaced whole or not at all.

mod copies;
mod open;
mod writer;

pub(crate) use open::{conflicts, delete, open, open_read_only, open_to_replace, salvage};
