//! The move range.

use crate::rules::Rules;
use crate::search::Search;
use crate::{Cell, Error, Map, Mover, Path};

/// A unit's move range. Keep it and pass it again, and it reuses its memory.
#[derive(Clone, Debug, Default)]
#[doc(alias = "MoveRange")]
pub struct Reach {
    search: Search,
}

impl Map {
    /// Finds every cell that a unit can get to in one turn.
    ///
    /// # Errors
    /// `unit` is not a unit on the map, or the mover's fog hides it.
    #[doc(alias = "SearchMoveRange")]
    pub fn move_range(&self, unit: u64, mover: &Mover<'_>, reach: &mut Reach) -> Result<(), Error> {
        reach.search.flood(&Rules::new(self, unit, mover)?);
        Ok(())
    }
}

impl Reach {
    /// The cost of getting to `cell`, even if only to pass through, or `None` if out of reach.
    pub fn cost(&self, cell: Cell) -> Option<u32> {
        self.search.cost(self.search.frame.index(cell)?)
    }

    /// Whether the unit can get to `cell` and end its move there.
    pub fn can_end(&self, cell: Cell) -> bool {
        let at = self.search.frame.index(cell);
        at.is_some_and(|at| self.search.cost(at).is_some() && self.search.can_end(at))
    }

    /// Each cell that the unit can get to or through, with its cost. Its own cell is first, and
    /// the order is the same on every run and platform.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.search
            .reached()
            .map(|(at, cost)| (self.search.frame.cell(at), cost))
    }

    /// Each cell where the unit can end its move. Its own cell is first.
    #[inline]
    pub fn ends(&self) -> impl Iterator<Item = Cell> {
        self.search.ends().map(|at| self.search.frame.cell(at))
    }

    /// Fills `path` with the cheapest way to `cell`, without searching again.
    ///
    /// # Errors
    /// The cell is out of reach. `path` is then empty.
    pub fn path_to(&self, cell: Cell, path: &mut Path) -> Result<(), Error> {
        path.route.clear();
        path.route.trace_one_turn(&self.search, cell)
    }
}
