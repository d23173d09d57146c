//! The forms in which serde saves the crate's types.

mod map;
mod move_class;
mod range;
mod version;
mod vision;
