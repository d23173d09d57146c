//! What the rows and the scale checks of `sortie-bundle` share.

pub mod content;
#[path = "../../../src/server.rs"]
mod server;
pub mod shapes;
mod studio;

pub use server::Host;
pub use studio::{Studio, update};
