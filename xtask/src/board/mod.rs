//! Map files, and how a map is drawn.

mod files;
pub mod moving_ai;
mod picture;
mod svg;
mod terminal;

pub use files::{load, load_with};
pub use picture::Picture;
use sortie_srpg_map::Terrain;

/// Open ground.
pub const PLAIN: Terrain = Terrain(b'.');
/// Woods or swamp.
pub const FOREST: Terrain = Terrain(b'f');
/// A hill or a mountain.
pub const HILL: Terrain = Terrain(b'^');
/// A river, a lake or the sea.
pub const WATER: Terrain = Terrain(b'~');
/// A wall that fills its cell. It blocks sight on every map that this module loads.
pub const WALL: Terrain = Terrain(b'#');
