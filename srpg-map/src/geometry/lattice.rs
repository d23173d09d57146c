//! The coordinates in which geometry is done.
//!
//! In a game's own coordinates, a step between hexagons depends on the row that it starts from. On
//! the *lattice*, a step in one direction is the same vector everywhere. On squares the lattice is
//! the grid itself, and on hexagons it is what is known as axial coordinates.

use core::ops::{Add, Sub};

/// A point or a vector of the lattice. It is wide enough for the difference of any two cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Point {
    pub x: i64,
    pub y: i64,
}

impl Point {
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// The number of steps in this vector, on a lattice with so many `neighbours`.
    pub fn length(self, neighbours: usize) -> i64 {
        let Self { x, y } = self;
        match neighbours {
            4 => x.abs() + y.abs(),
            6 => (x.abs() + y.abs() + (x + y).abs()) >> 1,
            _ => x.abs().max(y.abs()),
        }
    }

    pub fn dot(self, other: Self) -> i64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Self) -> i64 {
        self.x * other.y - self.y * other.x
    }

    /// Whether the two vectors point the same way, or opposite ways.
    pub fn is_parallel_to(self, other: Self) -> bool {
        self.x * other.y == self.y * other.x
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

const FOUR_STEPS: [Point; 4] = [
    Point::new(1, 0),
    Point::new(0, 1),
    Point::new(-1, 0),
    Point::new(0, -1),
];

const SIX_STEPS: [Point; 6] = [
    Point::new(1, 0),
    Point::new(0, 1),
    Point::new(-1, 1),
    Point::new(-1, 0),
    Point::new(0, -1),
    Point::new(1, -1),
];

const EIGHT_STEPS: [Point; 8] = [
    Point::new(1, 0),
    Point::new(1, 1),
    Point::new(0, 1),
    Point::new(-1, 1),
    Point::new(-1, 0),
    Point::new(-1, -1),
    Point::new(0, -1),
    Point::new(1, -1),
];

/// Of eight directions, those that are diagonal.
pub(crate) const DIAGONALS: [usize; 4] = [1, 3, 5, 7];

/// The step in each direction, on a lattice with so many `neighbours`.
pub(crate) const fn steps(neighbours: usize) -> &'static [Point] {
    match neighbours {
        4 => &FOUR_STEPS,
        6 => &SIX_STEPS,
        _ => &EIGHT_STEPS,
    }
}

/// Each of so many directions, with the next one. The last is paired with the first.
pub(crate) fn direction_pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).map(move |direction| {
        let next = if direction + 1 < count {
            direction + 1
        } else {
            0
        };
        [direction, next]
    })
}
