//! What every benchmark package shares.
//!
//! A `rows-*` binary races Sortie against its peers with [`Rows`]. A `scale-*` binary times each
//! feature at two sizes with [`Scale`]. `cargo xtask bench` runs them all and prints the table.

mod args;
mod rows;
mod scale;

pub use args::scratch;
pub use criterion::{BatchSize, Bencher};
pub use peak_alloc::PeakAlloc;
pub use rows::{Case, Row, Rows};
pub use scale::{Meter, Scale, program, take_turns, xtask};
