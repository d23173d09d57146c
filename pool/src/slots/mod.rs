//! Objects that others refer to by handle.

mod collection;
mod partition;
#[cfg(feature = "serde")]
mod saved;
mod spawn;
mod table;
mod traits;

pub use collection::Slots;
