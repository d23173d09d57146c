//! Loads maps made with [Tiled](https://www.mapeditor.org): `.tmx` files in every orientation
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

mod error;
mod files;
mod layer_data;
mod layers;
mod load;
mod placement;
mod rewrite;
mod xml;

pub use ::tiled::{Properties, PropertyValue};
pub use error::Error;
pub use files::MAX_INHERITED;
pub use layers::MAX_TILES;
pub use load::{Level, Object, Tile, load};
pub use rewrite::MAX_DEPTH;
