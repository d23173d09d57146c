//! The geometry of each grid.
//!
//! In a game's offset coordinates a step depends on the row that it starts from. Geometry is
//! therefore done on a lattice, where a step in one direction is the same vector everywhere.

/// A cell's `(x, y)`, as Tiled numbers it: x grows to the right and y downwards.
#[doc(alias = "Vector2Int", alias = "Vector3Int")]
pub type Cell = (i32, i32);

/// A point or a vector of the lattice. Wide enough for the difference of any two cells.
pub(crate) type Point = (i64, i64);

/// Which cells are neighbours.
///
/// ```
/// use sortie_srpg_map::{Grid, Layout};
///
/// assert_eq!(Grid::Square.distance((0, 0), (2, 2)), 4);
/// assert_eq!(Grid::Hex(Layout::OddRows).distance((0, 0), (2, 2)), 3);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "CellLayout")]
pub enum Grid {
    /// Squares with 4 neighbours. An isometric diamond map is one too.
    #[default]
    Square,
    /// Squares with 8 neighbours. A diagonal step never cuts the corner of a cell that the unit
    /// could not enter. For weapons and sight it is a distance of 1.
    Square8 {
        /// A diagonal step's cost, from 100 to 200 percent of the terrain's, rounded up.
        diagonal_percent: u8,
    },
    /// Hexagons, with 6 neighbours.
    Hex(Layout),
    /// Isometric diamonds in staggered rows or columns, with 4 neighbours.
    Staggered(Layout),
}

/// Which rows are pushed half a cell right, or which columns half a cell down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Layout {
    /// Pointy tops. In Tiled: stagger axis Y, stagger index odd.
    OddRows,
    /// Pointy tops. In Tiled: stagger axis Y, stagger index even.
    EvenRows,
    /// Flat tops. In Tiled: stagger axis X, stagger index odd.
    OddColumns,
    /// Flat tops. In Tiled: stagger axis X, stagger index even.
    EvenColumns,
}

impl Layout {
    pub(crate) fn is_even(self) -> bool {
        matches!(self, Self::EvenRows | Self::EvenColumns)
    }

    /// How many whole cells `line` is pushed along on the lattice.
    fn slide(self, line: i64) -> i64 {
        (line + i64::from(self.is_even())) >> 1
    }
}

impl Grid {
    /// The number of steps between two cells on open ground. Weapon ranges are measured in it.
    pub fn distance(self, a: Cell, b: Cell) -> u32 {
        let steps = length(self.directions().len(), self.vector(a, b));
        u32::try_from(steps).unwrap_or(u32::MAX)
    }

    /// The cells beside `cell`, whether a map has them or not. Each one's position in this order
    /// is its direction, and the order will not change:
    ///
    /// | Grid | Directions 0, 1, 2 and so on |
    /// |---|---|
    /// | `Square` | east, south, west, north |
    /// | `Square8` | east, south-east, south, south-west, west, north-west, north, north-east |
    /// | `Hex` in rows | east, south-east, south-west, west, north-west, north-east |
    /// | `Hex` in columns | south, south-east, north-east, north, north-west, south-west |
    /// | `Staggered` in rows | south-east, south-west, north-west, north-east |
    /// | `Staggered` in columns | south-east, north-east, north-west, south-west |
    pub fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> {
        (0..self.directions().len()).map(move |direction| self.step(cell, direction))
    }

    /// The [neighbour](Self::neighbours) of `cell` in a direction. Directions wrap round, so on
    /// `Square` 4 is east again.
    ///
    /// ```
    /// # use sortie_srpg_map::Grid;
    /// let (attacker, target) = ((2, 2), (2, 3));
    /// let away = Grid::Square.direction(attacker, target).unwrap();
    /// assert_eq!(Grid::Square.step(target, away), (2, 4)); // where a push sends it
    /// ```
    pub fn step(self, cell: Cell, direction: usize) -> Cell {
        let ((a, b), steps) = (self.point(cell), self.directions());
        let step = steps[direction % steps.len()];
        self.cell((a + step.0, b + step.1))
    }

    pub(crate) fn opposite(self, direction: usize) -> usize {
        let half = self.directions().len() / 2;
        direction.checked_sub(half).unwrap_or(direction + half)
    }

    pub(crate) fn has_diagonals(self) -> bool {
        matches!(self, Self::Square8 { .. })
    }

    /// The directions of the two sides that a step passes between, if it is diagonal.
    pub(crate) fn sides_of_diagonal(self, direction: usize) -> Option<[usize; 2]> {
        (self.has_diagonals() && direction % 2 == 1).then(|| [direction - 1, (direction + 1) % 8])
    }

    /// The steps to a cell's neighbours, in order around it.
    pub(crate) fn directions(self) -> &'static [Point] {
        directions(match self {
            Self::Square | Self::Staggered(_) => 4,
            Self::Hex(_) => 6,
            Self::Square8 { .. } => 8,
        })
    }

    /// Which rows or columns are pushed half a cell, if any are.
    pub(crate) fn stagger(self) -> Option<Layout> {
        match self {
            Self::Hex(layout) | Self::Staggered(layout) => Some(layout),
            Self::Square | Self::Square8 { .. } => None,
        }
    }

    /// Swaps x and y where columns are staggered, so that all other code sees staggered rows.
    pub(crate) fn upright<T>(self, (x, y): (T, T)) -> (T, T) {
        match self.stagger() {
            Some(Layout::OddColumns | Layout::EvenColumns) => (y, x),
            _ => (x, y),
        }
    }

    /// The cost of a diagonal step onto terrain that costs `cost`.
    pub(crate) fn diagonal(self, cost: u32) -> u32 {
        let Self::Square8 { diagonal_percent } = self else {
            return cost;
        };
        (cost * u32::from(diagonal_percent)).div_ceil(100)
    }

    pub(crate) fn point(self, cell: Cell) -> Point {
        let (column, row) = self.upright((i64::from(cell.0), i64::from(cell.1)));
        match self {
            Self::Square | Self::Square8 { .. } => (column, row),
            Self::Hex(layout) => (column - layout.slide(row), row),
            Self::Staggered(layout) => {
                let along = column - layout.slide(row);
                (along + row, -along)
            }
        }
    }

    pub(crate) fn cell(self, (a, b): Point) -> Cell {
        let (column, row) = match self {
            Self::Square | Self::Square8 { .. } => (a, b),
            Self::Hex(layout) => (a + layout.slide(b), b),
            Self::Staggered(layout) => (layout.slide(a + b) - b, a + b),
        };
        self.upright((column as i32, row as i32))
    }

    pub(crate) fn vector(self, from: Cell, to: Cell) -> Point {
        let (from, to) = (self.point(from), self.point(to));
        (to.0 - from.0, to.1 - from.1)
    }
}

/// The steps on a lattice with so many `neighbours`. With 8, the odd ones are diagonal.
pub(crate) const fn directions(neighbours: usize) -> &'static [Point] {
    match neighbours {
        4 => &[(1, 0), (0, 1), (-1, 0), (0, -1)],
        6 => &[(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)],
        _ => &[
            (1, 0),
            (1, 1),
            (0, 1),
            (-1, 1),
            (-1, 0),
            (-1, -1),
            (0, -1),
            (1, -1),
        ],
    }
}

/// Each of so many directions, with the next one.
pub(crate) fn direction_pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).map(move |it| [it, if it + 1 < count { it + 1 } else { 0 }])
}

/// The number of steps in a vector, on a lattice with so many `neighbours`.
pub(crate) fn length(neighbours: usize, (a, b): Point) -> i64 {
    match neighbours {
        4 => a.abs() + b.abs(),
        6 => (a.abs() + b.abs() + (a + b).abs()) >> 1,
        _ => a.abs().max(b.abs()),
    }
}
