//! What the map keeps of each cell.

use super::status::CellStatus;

/// A kind of ground. The game chooses the numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Terrain(pub u8);

/// The two bytes that a search reads of every cell. The default is a hole.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tile {
    pub terrain: Terrain,
    pub status: CellStatus,
}

impl Tile {
    /// Whether the cell has terrain, and no object on it.
    pub fn is_free(self) -> bool {
        self.status & CellStatus::CONTENTS == CellStatus::TERRAIN_TILE
    }
}
