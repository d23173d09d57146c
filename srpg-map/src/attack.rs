//! What a weapon hits, and from where.

use crate::{Cell, CellSet, CellStatus, Map, Range, Reach};

impl Map {
    /// Finds the cells that a unit can hit after it has moved: those in range of any cell where
    /// it may end.
    #[doc(alias = "SearchAttackRange")]
    pub fn attack_range(&self, reach: &Reach, range: Range, targets: &mut CellSet) {
        targets.reset(&self.frame);
        self.add_in_range(reach.ends(), range, targets);
    }

    /// Finds the cells in range of one cell, as for artillery that cannot move and fire.
    pub fn attack_range_from(&self, cell: Cell, range: Range, targets: &mut CellSet) {
        targets.reset(&self.frame);
        self.add_in_range([cell], range, targets);
    }

    /// Finds the cells where a unit may end its move and hit `target`.
    pub fn attack_positions(
        &self,
        reach: &Reach,
        range: Range,
        target: Cell,
        positions: &mut CellSet,
    ) {
        positions.reset(&self.frame);
        if self.index(target).is_ok() {
            let cells = reach.ends().filter(|&cell| self.hits(cell, target, range));
            cells
                .flat_map(|cell| self.index(cell))
                .for_each(|at| positions.insert(at));
        }
    }

    /// Whether a weapon on one cell hits another.
    pub(crate) fn hits(&self, from: Cell, to: Cell, range: Range) -> bool {
        range.contains(self.grid().distance(from, to))
            && (!range.needs_sight || self.line_of_sight(from, to))
    }

    /// Adds the cells that a weapon hits from any of `sources`.
    pub(crate) fn add_in_range(
        &self,
        sources: impl IntoIterator<Item = Cell>,
        range: Range,
        set: &mut CellSet,
    ) {
        let needs_sight = range.needs_sight && !self.opaque.is_empty();
        for source in sources.into_iter().filter(|&cell| self.index(cell).is_ok()) {
            for distance in range.distances().take_while(|&it| it <= self.frame.span()) {
                self.frame.ring(source, distance, |at| {
                    if self.tiles[at].status.contains(CellStatus::TERRAIN_TILE)
                        && (!needs_sight
                            || !set.has(at) && self.line_of_sight(source, self.frame.cell(at)))
                    {
                        set.insert(at);
                    }
                });
            }
        }
    }
}
