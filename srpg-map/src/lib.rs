#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod attack;
mod bits;
mod cell_layout;
mod cell_set;
mod clone;
mod danger;
mod error;
mod goal;
mod grid;
mod line;
mod links;
mod map;
mod mover;
mod objects;
mod path;
mod planes;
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
mod vision;
mod walk;
mod walls;

pub use cell_layout::{MAX_CELLS, MAX_COORDINATE, MAX_SIDE};
pub use cell_set::CellSet;
pub use danger::{Danger, DangerCounts, Threat};
pub use error::Error;
pub use goal::Goal;
pub use grid::{Cell, Grid, Layout};
pub use links::MAX_LINKS;
pub use map::{Map, Terrain};
pub use mover::{MoveClass, Mover};
pub use objects::{MAX_SIZE, Object, Team};
pub use path::Path;
pub use projection::{Pixel, Projection};
pub use range::Range;
pub use reach::Reach;
pub use status::CellStatus;
pub use vision::Vision;
pub use walk::Walk;
pub use walls::Wall;
