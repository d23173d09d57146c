//! A cell's flags.

bitflags::bitflags! {
    /// One byte of flags for a cell.
    ///
    /// Test all of several flags with [`contains`](Self::contains), and any of them with
    /// [`intersects`](Self::intersects). [`Map::switch_on`](crate::Map::switch_on) and
    /// [`Map::switch_off`](crate::Map::switch_off) change a cell's flags.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct CellStatus: u8 {
        /// The cell has terrain. Follows [`Map::set_terrain`](crate::Map::set_terrain).
        #[doc(alias = "TerrainTile")]
        const TERRAIN_TILE = 0x01;
        /// The cell shows a move cursor.
        #[doc(alias = "MoveCursor")]
        const MOVE_CURSOR = 0x02;
        /// The cell shows an attack cursor. Never set together with a move cursor.
        #[doc(alias = "AttackCursor")]
        const ATTACK_CURSOR = 0x04;
        /// A unit or an obstacle is on the cell. Follows placing, moving and removing.
        #[doc(alias = "MapObject")]
        const MAP_OBJECT = 0x08;
        /// Free for the game.
        const GAME_0 = 0x10;
        /// Free for the game.
        const GAME_1 = 0x20;
        /// Free for the game.
        const GAME_2 = 0x40;
        /// Free for the game.
        const GAME_3 = 0x80;
        /// All eight flags.
        const ALL = 0xFF;
    }
}

impl CellStatus {
    /// The flags that mirror the map's contents, and that only the map changes.
    pub(crate) const CONTENTS: Self = Self::TERRAIN_TILE.union(Self::MAP_OBJECT);
    pub(crate) const CURSORS: Self = Self::MOVE_CURSOR.union(Self::ATTACK_CURSOR);
}
