//! Straight lines of cells.
//!
//! A line is made of steps in two neighbouring compass directions, spread as evenly as possible.
//! Lines on squares use all eight directions, even where units use four.
//!
//! ```text
//! a 1 2 . .     Four steps from a to b, one of them in the second direction.
//! . . 2 3 b     Step 2 is a tie: the true line runs exactly between two cells.
//! ```

use core::hint::select_unpredictable;

use crate::grid::{Point, directions};
use crate::{Cell, Grid};

/// A vector, as steps in one of a grid's directions and steps in the next one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bearing {
    pub directions: [usize; 2],
    pub first: i64,
    pub second: i64,
}

/// The steps from one cell to another.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    /// Its two compass directions.
    pub directions: [usize; 2],
    pub length: i64,
    /// How many of the steps are in the second direction.
    seconds: i64,
}

impl Line {
    #[inline]
    pub fn new(grid: Grid, bearing: Bearing) -> Self {
        let (first, second) = (bearing.first, bearing.second);
        let [direction, next] = bearing.directions;
        let (directions, length, seconds) = match grid.directions().len() {
            // A step in each of two directions merges into a diagonal one.
            4 if first > second => ([2 * direction, 2 * direction + 1], first, second),
            4 => ([2 * next, 2 * direction + 1], second, first),
            _ => ([direction, next], first + second, second),
        };
        Self {
            directions,
            length,
            seconds,
        }
    }

    /// Whether the true line ever runs exactly between two cells.
    #[inline]
    pub fn has_ties(&self) -> bool {
        self.seconds.trailing_zeros() < self.length.trailing_zeros()
    }

    /// For each step, which of the two directions it takes. Ties go to the one numbered `lean`.
    #[inline]
    pub fn steps(self, lean: usize) -> impl Iterator<Item = usize> {
        // How far the line may still drift before it needs a step in the second direction.
        let mut room = self.length - lean as i64;
        (0..self.length).map(move |_| {
            room -= 2 * self.seconds;
            let is_second = room < 0;
            room += select_unpredictable(is_second, 2 * self.length, 0);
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
        let (line, mut point) = (Line::new(self, self.bearing(from, to)), self.point(from));
        line.steps(0).map(move |which| {
            let step = self.compass()[line.directions[which]];
            point = (point.0 + step.0, point.1 + step.1);
            self.cell(point)
        })
    }

    /// The direction in which repeated [steps](Self::step) lead from one cell to another, if
    /// there is one.
    pub fn direction(self, from: Cell, to: Cell) -> Option<usize> {
        let bearing = self.bearing(from, to);
        (bearing.first > 0 && bearing.second == 0).then_some(bearing.directions[0])
    }

    /// The directions that lines take.
    pub(crate) fn compass(self) -> &'static [Point] {
        directions(if matches!(self, Self::Hex(_)) { 6 } else { 8 })
    }

    pub(crate) fn bearing(self, from: Cell, to: Cell) -> Bearing {
        let cross = |a: Point, b: Point| a.0 * b.1 - a.1 * b.0;
        let (steps, vector) = (self.directions(), self.vector(from, to));
        let mut bearings = self.direction_pairs().map(|directions| Bearing {
            directions,
            first: cross(vector, steps[directions[1]]),
            second: cross(steps[directions[0]], vector),
        });
        (bearings.find(|it| it.first > 0 && it.second >= 0)).unwrap_or_default()
    }

    /// The bearings of all the cells at a distance, a side of the ring at a time.
    #[inline]
    pub(crate) fn ring(self, distance: u32) -> impl Iterator<Item = impl Iterator<Item = Bearing>> {
        let sides = self
            .direction_pairs()
            .take(if distance == 0 { 1 } else { 8 });
        sides.map(move |directions| {
            (0..distance.max(1)).map(move |second| Bearing {
                directions,
                first: (distance - second).into(),
                second: second.into(),
            })
        })
    }
}
