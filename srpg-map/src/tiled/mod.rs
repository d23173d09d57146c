//! Loads maps made with [Tiled](https://www.mapeditor.org), in XML or JSON, in every orientation
//! and layer format, finite or infinite, with their tilesets and templates.
//!
//! ```no_run
//! use sortie_srpg_map::{Team, Terrain, tiled};
//!
//! let mut level = tiled::load("maps/ford.tmx", |path| std::fs::read(path), |_cell, tiles| {
//!     let is_forest = tiles.iter().any(|tile| tile.class == "forest");
//!     Some(Terrain(is_forest.into()))
//! })?;
//! for unit in level.objects.iter().filter(|object| object.class == "unit") {
//!     level.map.place(unit.id.into(), unit.cell, Team((unit.layer == "Red").into()))?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `file` reads a file, and `xml` or `json` turns it into a tree of `element`s. All else reads only
// that tree, so each rule and each limit is written once for both formats:
//
//   layers ───┬─ tile_data ─ stacks ────┬─ load ─ outline
//   tilesets ─┴─ objects ─── placement ─┘

mod element;
mod error;
mod file;
mod json;
mod layers;
mod load;
mod objects;
mod outline;
mod placement;
mod properties;
mod stacks;
mod tile_data;
mod tilesets;
mod xml;

pub use element::{MAX_DEPTH, MAX_INHERITED};
pub use error::Error;
pub use layers::Layer;
pub use load::{Level, load};
pub use objects::{Object, Shape};
pub use properties::{Color, Properties, PropertyValue};
pub use tile_data::MAX_TILES;
pub use tilesets::{Flips, Tile};
