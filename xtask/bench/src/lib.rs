//! What the benchmarks share.
//!
//! A `rows-*` binary races one crate against its peers in each [`row`]. A `scale-*` binary checks the
//! crate's bounds with [`Scale`]. `cargo xtask bench` runs them all, and makes tables of
//! the lines of JSON that they print on standard error.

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

pub use args::{assets, scratch, sortie_bundle};
pub use meter::Meter;
pub use peak_alloc::PeakAlloc;
pub use rows::{Case, Goal, Row, row};
pub use scale::{Heap, Scale};
pub use work::{Work, over, self_timed, stopwatch, with_setup};
