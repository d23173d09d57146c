//! Reading and switching the flags of a map's cells.

use super::map::Map;
use super::status::CellStatus;
use crate::error::Error;
use crate::geometry::Cell;

impl Map {
    /// A cell's flags. Off the map there are none.
    #[doc(alias = "CheckStatus")]
    pub fn status(&self, cell: Cell) -> CellStatus {
        match self.layout.index(cell) {
            Some(at) => self.tiles[at].status,
            None => CellStatus::empty(),
        }
    }

    /// Switches on cursors and the game's flags. A move cursor wins over an attack cursor.
    /// `TERRAIN_TILE` and `MAP_OBJECT` stay as the cell's contents have them.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// const ON_FIRE: CellStatus = CellStatus::GAME_0;
    /// map.switch_on((3, 0), ON_FIRE)?;
    /// assert!(map.status((3, 0)).contains(ON_FIRE));
    /// # Ok::<(), Error>(())
    /// ```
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

    /// Switches off every cursor. This takes time for the cursors shown, not for the whole map.
    #[doc(alias = "HideRangeCursors")]
    pub fn clear_cursors(&mut self) {
        for at in self.shown.iter() {
            self.tiles[at].status.remove(CellStatus::CURSORS);
        }
        self.shown.reset(&self.layout);
    }
}
