//! What the benchmarks share.
//!
//! A `rows-*` binary races one crate against its peers with [`Rows`]. A `scale-*` binary checks the
//! crate's bounds with [`Scale`]. `cargo xtask bench` runs them all and prints the tables.

mod args;
#[cfg(feature = "bundle")]
pub mod bundle;
mod meter;
#[cfg(feature = "prefs")]
pub mod prefs;
mod rows;
mod scale;
#[cfg(feature = "srpg-map")]
pub mod srpg_map;
mod work;

pub use args::{assets, program, scratch};
pub use meter::{Heap, Meter};
pub use rows::{Case, Goal, Row, Rows};
pub use scale::Scale;
pub use work::{Work, over, self_timed, stopwatch, with_setup};
