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
        let at = self.layout.index(cell);
        at.map_or_else(CellStatus::empty, |at| self.tiles[at].status)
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

    /// Replaces the cursors: a move cursor on each cell where the unit may end, and an attack
    /// cursor on each other cell of `targets`.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let (knight, foot) = (1, MoveClass::new([(Terrain(0), 1)]));
    /// # map.place(knight, (0, 0), Team(0))?;
    /// let (mut reach, mut targets) = (Reach::default(), CellSet::default());
    /// map.move_range(knight, &foot.points(2), &mut reach)?;
    /// map.attack_range(&reach, Range::new(1..=1), &mut targets);
    /// map.show(&reach, &targets);
    /// assert!(map.status((2, 0)).contains(CellStatus::MOVE_CURSOR));
    /// assert!(map.status((3, 0)).contains(CellStatus::ATTACK_CURSOR));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "ShowRangeCursors")]
    pub fn show(&mut self, reach: &Reach, targets: &CellSet) {
        self.clear_cursors();
        // A cell that has become a hole since the query gets no cursor.
        (reach.ends()).for_each(|cell| _ = self.switch_on(cell, CellStatus::MOVE_CURSOR));
        (targets.iter()).for_each(|cell| _ = self.switch_on(cell, CellStatus::ATTACK_CURSOR));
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
