#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod attack;
mod cell_set;
mod danger;
mod error;
mod frame;
mod grid;
mod map;
mod mover;
mod objects;
mod path;
mod projection;
mod range;
mod reach;
mod rules;
#[cfg(feature = "serde")]
mod saved;
mod search;
mod sight;
mod status;
#[cfg(feature = "tiled")]
pub mod tiled;
mod walk;
mod wave;

pub use cell_set::CellSet;
pub use danger::{Danger, DangerCounts, Threat};
pub use error::Error;
pub use frame::{MAX_CELLS, MAX_COORDINATE, MAX_SIDE};
pub use grid::{Cell, Grid, Layout};
pub use map::{Map, Terrain};
pub use mover::{MoveClass, Mover};
pub use objects::{Object, Team};
pub use path::{Goal, Path};
pub use projection::{Pixel, Projection};
pub use range::Range;
pub use reach::Reach;
pub use sight::Vision;
pub use status::CellStatus;
pub use walk::Walk;
