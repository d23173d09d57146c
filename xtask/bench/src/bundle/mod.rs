//! What the rows and the scale checks of `sortie-bundle` share.

pub mod content;
mod host;
pub mod shapes;
mod studio;

pub use host::Host;
pub use studio::{Studio, update};
