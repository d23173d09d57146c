//! The five terrains of the demo and the pictures. Each one's number is its letter in a terminal.

use sortie_srpg_map::Terrain;

/// Open ground.
pub const PLAIN: Terrain = Terrain(b'.');
/// Woods or swamp.
pub const FOREST: Terrain = Terrain(b'f');
/// A hill or a mountain.
pub const HILL: Terrain = Terrain(b'^');
/// A river, a lake or the sea.
pub const WATER: Terrain = Terrain(b'~');
/// A wall that fills its cell. It blocks sight on every map that is loaded from a file.
pub const WALL: Terrain = Terrain(b'#');
