//! Lines of sight.
//!
//! Whether terrain and walls let sight take one step does not depend on the rest of its line. The
//! map keeps those answers in `sight_blocks`, so following a line reads one number for each step.

use alloc::vec::Vec;

use crate::bits::{ByteSet, all_ones};
use crate::line::Line;
use crate::{Cell, Map, Terrain};

/// The bit of `sight_blocks` for a cell whose terrain blocks sight.
const OPAQUE: u16 = 1 << 8;

impl Map {
    /// Makes a terrain block sight, or not. On a new map none does. Objects and holes never do.
    pub fn set_opaque(&mut self, terrain: Terrain, opaque: bool) {
        if self.opaque.contains(terrain.0.into()) == opaque {
            return;
        }
        self.opaque.set(terrain.0, opaque);
        let mut cells = Vec::new();
        self.by_terrain.select(|it| it == terrain.0, &mut cells);
        all_ones(&cells).for_each(|at| self.update_opacity(at));
    }

    /// How far above the ground every line of sight starts and ends.
    pub fn eye_height(&self) -> u8 {
        self.eye_height
    }

    /// Changes the [eye height](Self::eye_height). On a new map it is 1.
    pub fn set_eye_height(&mut self, height: u8) {
        self.eye_height = height;
    }

    /// Whether two cells of the map see each other. The answer is the same both ways round.
    ///
    /// Opaque terrain, [solid walls](crate::Wall::Solid), and ground that rises above the line
    /// from eye to eye all block it. Only what lies between the two counts, so an opaque cell can
    /// be seen. A line that runs exactly between two cells, or through a corner, is blocked only if
    /// it is blocked on both sides.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..5, 0..1, |_| Some(Terrain(0)))?;
    /// map.set_height((2, 0), 3)?;
    /// assert!(!map.line_of_sight((0, 0), (4, 0)));
    /// map.set_height((0, 0), 4)?; // a tower sees over the hill
    /// assert!(map.line_of_sight((0, 0), (4, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "Linecast")]
    pub fn line_of_sight(&self, a: Cell, b: Cell) -> bool {
        let ends = self.index(a).ok().zip(self.index(b).ok());
        ends.is_some_and(|(from, to)| self.sees(from, to, self.grid().line_between(a, b)))
    }

    /// Whether the map has opaque terrain, walls or hills. If not, a query need follow no lines.
    pub(crate) fn can_block_sight(&self) -> bool {
        self.opaque != ByteSet::EMPTY || self.wall_count > 0 || !self.is_flat()
    }

    /// Whether sight passes along the line between two indices.
    #[inline(always)]
    pub(crate) fn sees(&self, from: usize, to: usize, line: Line) -> bool {
        for lean in 0..1 + usize::from(line.has_ties()) {
            if self.is_unblocked(from, line, lean)
                && (self.is_flat() || self.clears_ground(from, to, line, lean))
            {
                return true;
            }
        }
        false
    }

    fn is_unblocked(&self, mut at: usize, line: Line, lean: usize) -> bool {
        // The viewer's own cell may be opaque, so the first step does not test for that.
        let (mut blocked, mut opaque) = (0, 0);
        let bits = line.directions.map(|it| 1 << it);
        let offsets = line.directions.map(|it| self.layout.compass[it] as isize);
        for which in line.steps(lean) {
            blocked |= self.sight_blocks[at] & (bits[which] | opaque);
            (at, opaque) = (at.wrapping_add_signed(offsets[which]), OPAQUE);
        }
        blocked == 0
    }

    /// Whether the line from eye to eye stays above the ground, or touches it.
    fn clears_ground(&self, from: usize, to: usize, line: Line, lean: usize) -> bool {
        let eye = |at: usize| i64::from(self.heights[at]) + i64::from(self.eye_height);
        // Distances along the line are in half steps, and heights are scaled by their number.
        let (halves, start, rise) = (2 * line.length(), eye(from), eye(to) - eye(from));
        let is_above =
            |at: usize, half| i64::from(self.heights[at]) * halves > start * halves + rise * half;
        let mut at = from;
        line.steps(lean).zip(1..).all(|(which, step)| {
            let direction = line.directions[which];
            let is_shut = self.is_corner_shut(at, direction, |at| is_above(at, 2 * step - 1));
            at = self.compass_step(at, direction);
            !is_shut && !is_above(at, 2 * step)
        })
    }

    /// Whether a step is diagonal, and each way round its corner is blocked by a wall, by opaque
    /// terrain, or by a cell that `is_high`.
    fn is_corner_shut(&self, at: usize, direction: usize, is_high: impl Fn(usize) -> bool) -> bool {
        let is_blocked = |first: usize, second: usize| {
            let corner = self.compass_step(at, first);
            self.sight_blocks[at] & 1 << first != 0
                || self.sight_blocks[corner] & (OPAQUE | 1 << second) != 0
                || is_high(corner)
        };
        let (left, right) = ((direction + 7) % 8, (direction + 1) % 8);
        let is_diagonal = direction % 2 == 1 && self.grid().compass().len() == 8;
        is_diagonal && is_blocked(left, right) && is_blocked(right, left)
    }

    fn compass_step(&self, at: usize, direction: usize) -> usize {
        at.wrapping_add_signed(self.layout.compass[direction] as isize)
    }

    /// The bit of `sight_blocks` for the side of a cell that faces one of the grid's directions.
    pub(crate) fn side_bit(&self, direction: usize) -> u16 {
        1 << (direction * self.grid().compass().len() / self.layout.neighbours)
    }

    /// Brings `sight_blocks` up to date with a cell's terrain.
    pub(crate) fn update_opacity(&mut self, at: usize) {
        let opaque = self.has_terrain(at) && self.opaque.contains(self.tiles[at].terrain.0.into());
        self.set_sight_block(at, OPAQUE, opaque);
    }

    /// Sets or clears a bit of `sight_blocks`, and updates the corners that depend on it.
    pub(crate) fn set_sight_block(&mut self, at: usize, bit: u16, on: bool) {
        let before = self.sight_blocks[at];
        self.sight_blocks[at] = if on { before | bit } else { before & !bit };
        if self.sight_blocks[at] == before || self.grid().compass().len() != 8 {
            return;
        }
        let (layout, cell) = (self.layout, self.layout.cell(at));
        for at in (layout.grid.neighbours(cell).chain([cell])).filter_map(|it| layout.index(it)) {
            for diagonal in [1, 3, 5, 7] {
                let is_shut = self.is_corner_shut(at, diagonal, |_| false);
                self.sight_blocks[at] &= !(1 << diagonal);
                self.sight_blocks[at] |= u16::from(is_shut) << diagonal;
            }
        }
    }
}
