//! What a weapon hits from where it stands.

use super::range::{Limits, Range};
use crate::board::Map;
use crate::geometry::Line;
use crate::storage::{Area, IndexSet};

impl Map {
    /// Whether a weapon hits from any cell of one area to any cell of another.
    pub(crate) fn hits(&self, attacker: Area, target: Area, range: &Range) -> bool {
        if self.layout.distances(attacker, target).least > range.longest() {
            return false;
        }
        for from in self.layout.footprint(attacker.at, attacker.size) {
            for to in self.layout.footprint(target.at, target.size) {
                if self.hits_cell(from, to, range) {
                    return true;
                }
            }
        }
        false
    }

    fn hits_cell(&self, from: usize, to: usize, range: &Range) -> bool {
        let from_cell = self.layout.cell(from);
        let to_cell = self.layout.cell(to);
        if !range.contains(self.grid().distance(from_cell, to_cell)) {
            return false;
        }
        if range.limits == Limits::NONE {
            return true;
        }
        let line = self.grid().line_between(from_cell, to_cell);
        self.has_terrain(to) && self.is_within_limits(range.limits, from, to, line)
    }

    /// Adds the cells that a weapon hits from an index.
    pub(crate) fn add_targets(&self, from: usize, range: &Range, targets: &mut IndexSet) {
        let limits = Limits {
            needs_sight: range.limits.needs_sight && self.can_block_sight(),
            ..range.limits
        };
        let longest = range.longest().min(self.layout.span());
        for distance in 0..longest + 1 {
            if !range.contains(distance) {
                continue;
            }
            for side in self.grid().ring(distance) {
                for line in side {
                    self.add_target(from, line, limits, targets);
                }
            }
        }
    }

    /// Adds the cell at the end of a line, if a weapon with these limits hits it.
    #[inline]
    fn add_target(&self, from: usize, line: Line, limits: Limits, targets: &mut IndexSet) {
        let Some(to) = self.layout.follow(from, line) else {
            return;
        };
        if !self.has_terrain(to) {
            return;
        }
        // A cell that is a target already needs no second test.
        let is_hit = limits == Limits::NONE
            || (!targets.contains(to) && self.is_within_limits(limits, from, to, line));
        targets.insert_if(is_hit, to);
    }

    /// Whether an attack from one index to another is within a weapon's limits.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the sight row")]
    pub(crate) fn is_within_limits(
        &self,
        limits: Limits,
        from: usize,
        to: usize,
        line: Line,
    ) -> bool {
        limits.reaches(self.heights[from], self.heights[to])
            && (!limits.needs_sight || self.sees(from, to, line))
    }
}
