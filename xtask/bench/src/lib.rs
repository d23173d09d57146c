//! What the benchmarks share.
//!
//! A `rows-*` binary races one crate against its peers in each [`row`], and `scale` checks the
//! bounds. `cargo xtask bench` runs them, and makes a table of the lines of JSON that they print on
//! standard error.

mod args;
pub mod content;
pub mod prefs;
mod rows;
#[path = "../../src/server.rs"]
mod server;
pub mod shapes;
pub mod srpg_map;
mod studio;
mod work;

pub use args::{assets, is_selected, scratch, sortie_bundle};
pub use rows::{Case, Goal, Row, row};
pub use server::Host;
pub use studio::{Studio, update};
pub use work::{Work, over, self_timed, stopwatch, with_setup};
