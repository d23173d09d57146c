//! What a weapon hits, and from where.

use crate::cell_layout::{ONE_CELL, Size};
use crate::line::{Bearing, Line};
use crate::objects::cells_covered;
use crate::range::Limits;
use crate::{Cell, CellSet, Map, Range, Reach};

impl Map {
    /// Finds the cells that a unit can hit after it has moved: those in range of any cell that it
    /// covers wherever it may end.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..9, |_| Some(Terrain(0)))?;
    /// # let (archer, foot) = (1, MoveClass::new([(Terrain(0), 1)]));
    /// map.place(archer, (0, 0), Team(0))?;
    /// let (mut reach, mut cells, bow) = (Reach::default(), CellSet::default(), Range::new(2..=2));
    /// map.move_range(archer, &foot.points(3), &mut reach)?;
    /// map.attack_range(&reach, bow, &mut cells);
    /// assert!(cells.contains((5, 0)));
    /// map.attack_positions(&reach, bow, (5, 0), &mut cells);
    /// assert!(cells.iter().eq([(3, 0)]));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "SearchAttackRange")]
    pub fn attack_range(&self, reach: &Reach, range: Range, targets: &mut CellSet) {
        targets.reset(&self.layout);
        let cells = reach.ends().flat_map(|end| cells_covered(end, reach.size));
        self.add_targets(self.indices(cells), &range, targets);
    }

    /// Finds the cells in range of one cell, as for artillery that cannot move and fire.
    pub fn attack_range_from(&self, cell: Cell, range: Range, targets: &mut CellSet) {
        targets.reset(&self.layout);
        self.add_targets(self.indices([cell]), &range, targets);
    }

    /// Finds the cells where a unit may end its move and hit `target`. If a large object covers
    /// `target`, a hit on any of its cells counts.
    pub fn attack_positions(
        &self,
        reach: &Reach,
        range: Range,
        target: Cell,
        positions: &mut CellSet,
    ) {
        let target = match self.index(target).ok().and_then(|at| self.placed_at(at)) {
            Some(object) => (self.layout.cell(object.at as usize), object.size),
            None => (target, ONE_CELL),
        };
        let is_on_map = self.index(target.0).is_ok();
        let hits = |&end: &Cell| is_on_map && self.hits((end, reach.size), target, &range);
        self.cell_set(reach.ends().filter(hits), positions);
    }

    /// Whether a weapon hits from any cell of one rectangle to any cell of another. Each is given
    /// by its top-left cell and its size.
    pub(crate) fn hits(&self, from: (Cell, Size), to: (Cell, Size), range: &Range) -> bool {
        let (grid, ((x, y), size)) = (self.grid(), to);
        let meets_limits = |a, b| match (self.index(a), self.index(b)) {
            (Ok(from), Ok(to)) => self.meets(range.limits, from, to, grid.bearing(a, b)),
            _ => range.limits == Limits::NONE,
        };
        cells_covered(from.0, from.1).any(|a| {
            let nearest = (
                a.0.clamp(x, x + i32::from(size.0) - 1),
                a.1.clamp(y, y + i32::from(size.1) - 1),
            );
            let hits = |b| range.contains(grid.distance(a, b)) && meets_limits(a, b);
            grid.distance(a, nearest) <= range.distances.greatest()
                && cells_covered((x, y), size).any(hits)
        })
    }

    /// Those of a weapon's limits that can make a difference on this map.
    pub(crate) fn limits_of(&self, range: &Range) -> Limits {
        Limits {
            needs_sight: range.limits.needs_sight && self.can_block_sight(),
            vertical: range.limits.vertical.filter(|_| !self.is_flat()),
        }
    }

    /// Adds the cells that a weapon hits from any of the indices in `sources`.
    pub(crate) fn add_targets(
        &self,
        sources: impl Iterator<Item = usize>,
        range: &Range,
        targets: &mut CellSet,
    ) {
        let limits = self.limits_of(range);
        if limits == Limits::NONE {
            return self.each_in_range(sources, range, |_, to, _| targets.insert(to));
        }
        self.each_in_range(sources, range, |from, to, bearing| {
            let is_hit = !targets.has(to) && self.meets(limits, from, to, bearing);
            targets.insert_word(to / 64, u64::from(is_hit) << (to % 64));
        });
    }

    /// Gives `visit` each source, each cell at one of the range's distances from it, and the
    /// bearing between them.
    #[inline(always)]
    fn each_in_range(
        &self,
        sources: impl Iterator<Item = usize>,
        range: &Range,
        mut visit: impl FnMut(usize, usize, Bearing),
    ) {
        // A copy of the layout stays in registers.
        let layout = &{ self.layout };
        let longest = range.distances.greatest().min(layout.span());
        sources.for_each(|from| {
            let cell = layout.cell(from);
            for distance in (0..longest + 1).filter(|&it| range.contains(it)) {
                let is_inside = layout.surrounds(cell, distance);
                for side in layout.grid.ring(distance) {
                    for bearing in side {
                        let to = match is_inside {
                            true => Some(from.wrapping_add_signed(layout.offset(bearing))),
                            false => layout.follow(cell, bearing),
                        };
                        if let Some(to) = to.filter(|&to| self.has_terrain(to)) {
                            visit(from, to, bearing);
                        }
                    }
                }
            }
        });
    }

    /// Whether an attack from one index to another is within a weapon's limits.
    #[inline(always)]
    pub(crate) fn meets(&self, limits: Limits, from: usize, to: usize, bearing: Bearing) -> bool {
        limits.reaches(self.heights[from], self.heights[to])
            && (!limits.needs_sight || self.sees(from, to, Line::new(self.grid(), bearing)))
    }
}
