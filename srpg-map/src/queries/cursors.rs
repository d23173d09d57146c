//! Showing a unit's ranges as cursors on the map.

use super::reach::Reach;
use crate::board::{CellStatus, Map};
use crate::storage::CellSet;

impl Map {
    /// Replaces the cursors: a move cursor on each cell where the unit may end, and an attack
    /// cursor on each other cell of `targets`.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let knight = 1;
    /// # let foot = MoveClass::new([(Terrain(0), 1)]);
    /// # map.place(knight, (0, 0), Team(0))?;
    /// let mut reach = Reach::default();
    /// let mut targets = CellSet::default();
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
        // `switch_on` fails for a cell that has become a hole since the query. It gets no cursor.
        for cell in reach.ends() {
            _ = self.switch_on(cell, CellStatus::MOVE_CURSOR);
        }
        for cell in targets {
            _ = self.switch_on(cell, CellStatus::ATTACK_CURSOR);
        }
    }
}
