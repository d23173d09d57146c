//! What a weapon hits, and from where.

use crate::cell_layout::Area;
use crate::line::Line;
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
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "SearchAttackRange")]
    pub fn attack_range(&self, reach: &Reach, range: Range, targets: &mut CellSet) {
        targets.reset(&self.layout);
        // The map may have changed since the move range was found.
        let fit = |end| self.fit(end, reach.size).ok();
        for end in reach.ends().filter_map(fit) {
            let cells = self.layout.footprint(end, reach.size);
            cells.for_each(|from| self.add_targets(from, &range, targets));
        }
    }

    /// Finds the cells in range of one cell, as for artillery that cannot move and fire.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// let mut targets = CellSet::default();
    /// map.attack_range_from((0, 0), Range::new(2..=3), &mut targets);
    /// assert!(targets.iter().eq([(2, 0), (3, 0)]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn attack_range_from(&self, cell: Cell, range: Range, targets: &mut CellSet) {
        targets.reset(&self.layout);
        if let Ok(from) = self.index(cell) {
            self.add_targets(from, &range, targets);
        }
    }

    /// Finds the cells where a unit may end its move and hit `target`. If a large object covers
    /// `target`, a hit on any of its cells counts.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let (knight, foot) = (1, MoveClass::new([(Terrain(0), 1)]));
    /// # map.place(knight, (0, 0), Team(0))?;
    /// let (mut reach, mut cells) = (Reach::default(), CellSet::default());
    /// map.move_range(knight, &foot.points(3), &mut reach)?;
    /// map.attack_positions(&reach, Range::new(1..=2), (5, 0), &mut cells);
    /// assert!(cells.iter().eq([(3, 0)]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn attack_positions(&self, reach: &Reach, range: Range, target: Cell, cells: &mut CellSet) {
        let target = self.index(target).map(|at| self.area_at(at));
        let hits = |&end: &Cell| match (self.fit(end, reach.size), target) {
            (Ok(at), Ok(target)) => self.hits((at, reach.size), target, &range),
            _ => false,
        };
        self.cell_set(reach.ends().filter(hits), cells);
    }

    /// Whether a weapon hits from any cell of one area to any cell of another.
    pub(crate) fn hits(&self, from: Area, to: Area, range: &Range) -> bool {
        let layout = &self.layout;
        let hits = |from, to| {
            let (a, b) = (layout.cell(from), layout.cell(to));
            let meets = || self.meets(range.limits, from, to, layout.grid.line_between(a, b));
            range.contains(layout.grid.distance(a, b))
                && (range.limits == Limits::NONE || self.has_terrain(to) && meets())
        };
        let mut sources = layout.footprint(from.0, from.1);
        layout.distances(from, to).0 <= range.distances.greatest()
            && sources.any(|from| layout.footprint(to.0, to.1).any(|to| hits(from, to)))
    }

    /// Adds the cells that a weapon hits from an index.
    pub(crate) fn add_targets(&self, from: usize, range: &Range, targets: &mut CellSet) {
        let (layout, mut limits) = (&self.layout, range.limits);
        limits.needs_sight = limits.needs_sight && self.can_block_sight();
        let longest = range.distances.greatest().min(layout.span());
        for distance in (0..longest + 1).filter(|&it| range.contains(it)) {
            for side in layout.grid.ring(distance) {
                for line in side {
                    if let Some(to) = layout.follow(from, line).filter(|&it| self.has_terrain(it)) {
                        let is_hit = limits == Limits::NONE
                            || !targets.has(to) && self.meets(limits, from, to, line);
                        targets.insert_word(to / 64, u64::from(is_hit) << (to % 64));
                    }
                }
            }
        }
    }

    /// Whether an attack from one index to another is within a weapon's limits.
    #[inline(always)]
    pub(crate) fn meets(&self, limits: Limits, from: usize, to: usize, line: Line) -> bool {
        limits.reaches(self.heights[from], self.heights[to])
            && (!limits.needs_sight || self.sees(from, to, line))
    }
}
