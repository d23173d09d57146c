//! Straight lines of cells.
//!
//! A line is made of steps in two neighbouring compass directions, spread as evenly as possible.
//! The *compass* has six directions on hexagons, and otherwise eight, even where units use four.
//!
//! ```text
//! a 1 2 . .     Four steps from a to b, one of them in the second direction.
//! . . 2 3 b     Step 2 is a tie: the true line runs exactly between two cells.
//! ```

use core::hint::select_unpredictable;

use crate::grid::{Point, direction_pairs, directions};
use crate::{Cell, Grid};

/// The steps from one cell to another.
#[derive(Clone, Copy, Default)]
pub(crate) struct Line {
    /// Its two compass directions.
    pub directions: [usize; 2],
    /// How many steps it takes in each of them.
    counts: [i64; 2],
}

impl Line {
    pub fn length(self) -> i64 {
        self.counts[0] + self.counts[1]
    }

    /// What its steps add up to, if a step in each compass direction adds so much.
    pub fn sum(self, by_direction: &[i32; 8]) -> isize {
        let part = |it: usize| self.counts[it] * i64::from(by_direction[self.directions[it]]);
        (part(0) + part(1)) as isize
    }

    /// Whether the true line ever runs exactly between two cells.
    pub fn has_ties(self) -> bool {
        self.counts[1].trailing_zeros() < self.length().trailing_zeros()
    }

    /// For each step, which of the two directions it takes. Ties go to the one numbered `lean`.
    pub fn steps(self, lean: usize) -> impl Iterator<Item = usize> {
        // How far the line may still drift before it needs a step in the second direction.
        let mut room = self.length() - lean as i64;
        (0..self.length()).map(move |_| {
            room -= 2 * self.counts[1];
            let is_second = room < 0;
            room += select_unpredictable(is_second, 2 * self.length(), 0);
            usize::from(is_second)
        })
    }
}

impl Grid {
    /// The cells on the straight line from one cell to another, as for a beam: `to` is the last,
    /// and `from` is not among them. On squares the line may step diagonally.
    ///
    /// ```
    /// # use sortie_srpg_map::Grid;
    /// assert!(Grid::Square.line((0, 0), (3, 1)).eq([(1, 0), (2, 1), (3, 1)]));
    /// ```
    pub fn line(self, from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
        let (line, mut point) = (self.line_between(from, to), self.point(from));
        line.steps(0).map(move |which| {
            let step = self.compass()[line.directions[which]];
            point = (point.0 + step.0, point.1 + step.1);
            self.cell(point)
        })
    }

    /// The direction in which repeated [steps](Self::step) lead from one cell to another, if
    /// there is one.
    pub fn direction(self, from: Cell, to: Cell) -> Option<usize> {
        let Line { directions, counts } = self.line_between(from, to);
        let is_straight = counts[0] > 0 && counts[1] == 0;
        let step = self.compass()[directions[0]];
        (self.directions().iter()).position(|&it| is_straight && it == step)
    }

    /// The directions that lines take.
    pub(crate) fn compass(self) -> &'static [Point] {
        directions(if matches!(self, Self::Hex(_)) { 6 } else { 8 })
    }

    pub(crate) fn line_between(self, from: Cell, to: Cell) -> Line {
        let cross = |a: Point, b: Point| a.0 * b.1 - a.1 * b.0;
        let (steps, vector) = (self.compass(), self.vector(from, to));
        let mut lines = direction_pairs(steps.len()).map(|directions @ [a, b]| {
            let counts = [cross(vector, steps[b]), cross(steps[a], vector)];
            Line { directions, counts }
        });
        (lines.find(|it| it.counts[0] > 0 && it.counts[1] >= 0)).unwrap_or_default()
    }

    /// The lines to all the cells at a distance, a side of the ring at a time.
    #[inline]
    pub(crate) fn ring(self, distance: u32) -> impl Iterator<Item = impl Iterator<Item = Line>> {
        let (neighbours, distance) = (self.directions().len(), i64::from(distance));
        let sides = direction_pairs(neighbours).take(if distance == 0 { 1 } else { 8 });
        sides.map(move |[a, b]| {
            (0..distance.max(1)).map(move |on_b| {
                let (directions, counts) = match (neighbours, distance - on_b) {
                    // With 4 neighbours, a step in each of two directions merges into a diagonal.
                    (4, on_a) if on_a > on_b => ([2 * a, 2 * a + 1], [on_a - on_b, on_b]),
                    (4, on_a) => ([2 * a + 1, 2 * b], [on_a, on_b - on_a]),
                    (_, on_a) => ([a, b], [on_a, on_b]),
                };
                Line { directions, counts }
            })
        })
    }
}
