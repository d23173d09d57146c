//! A cell's flags, and the cursors among them.

use crate::{Cell, CellSet, Error, Map, Reach};

bitflags::bitflags! {
    /// One byte of flags for a cell.
    ///
    /// Test all of several flags with [`contains`](Self::contains), and any of them with
    /// [`intersects`](Self::intersects). [`Map::switch_on`] and
    /// [`Map::switch_off`] change a cell's flags.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct CellStatus: u8 {
        /// The cell has terrain. Follows [`Map::set_terrain`].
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

impl Map {
    /// A cell's flags. Off the map there are none.
    #[doc(alias = "CheckStatus")]
    pub fn status(&self, cell: Cell) -> CellStatus {
        self.layout
            .index(cell)
            .map_or_else(CellStatus::empty, |at| self.tiles[at].status)
    }

    /// Switches on cursors and the game's flags. A move cursor wins over an attack cursor.
    /// `TERRAIN_TILE` and `MAP_OBJECT` stay as the cell's contents have them.
    ///
    /// # Errors
    /// The cell is off the map.
    #[doc(alias = "SetStatus")]
    pub fn switch_on(&mut self, cell: Cell, flags: CellStatus) -> Result<(), Error> {
        let at = self.index(cell)?;
        let status = &mut self.tiles[at].status;
        status.insert(flags - CellStatus::CONTENTS);
        if status.contains(CellStatus::MOVE_CURSOR) {
            status.remove(CellStatus::ATTACK_CURSOR);
        }
        if flags.intersects(CellStatus::CURSORS) {
            self.shown.insert(at);
        }
        Ok(())
    }

    /// Switches off cursors and the game's flags. `TERRAIN_TILE` and `MAP_OBJECT` stay as the
    /// cell's contents have them.
    ///
    /// # Errors
    /// The cell is off the map.
    pub fn switch_off(&mut self, cell: Cell, flags: CellStatus) -> Result<(), Error> {
        let at = self.index(cell)?;
        self.tiles[at].status.remove(flags - CellStatus::CONTENTS);
        Ok(())
    }

    /// Replaces the cursors: a move cursor on each cell where the unit may end, and an attack
    /// cursor on each other cell of `targets`.
    #[doc(alias = "ShowRangeCursors")]
    pub fn show(&mut self, reach: &Reach, targets: &CellSet) {
        self.clear_cursors();
        let moves = reach.ends().map(|cell| (cell, CellStatus::MOVE_CURSOR));
        let attacks = targets.iter().map(|cell| (cell, CellStatus::ATTACK_CURSOR));
        // A cell that has become a hole since the query gets no cursor.
        moves
            .chain(attacks)
            .for_each(|(cell, cursor)| _ = self.switch_on(cell, cursor));
    }

    /// Switches off every cursor. This takes time for the cursors shown, not for the whole map.
    #[doc(alias = "HideRangeCursors")]
    pub fn clear_cursors(&mut self) {
        for at in self.shown.indices() {
            self.tiles[at].status.remove(CellStatus::CURSORS);
        }
        self.shown.reset(&self.layout);
    }
}
