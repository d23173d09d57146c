//! The kinds of grid, and which cells are neighbours on each.

use super::lattice::{self, Point};

/// A cell's `(x, y)`, as Tiled numbers it: x grows to the right and y downwards.
#[doc(alias = "Vector2Int", alias = "Vector3Int")]
pub type Cell = (i32, i32);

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

    /// By how many whole cells a row is shifted on the lattice.
    fn shift_of(self, row: i64) -> i64 {
        (row + i64::from(self.is_even())) >> 1
    }
}

impl Grid {
    /// The number of steps between two cells on open ground. Weapon ranges are measured in it.
    pub fn distance(self, a: Cell, b: Cell) -> u32 {
        let steps = self.vector(a, b).length(self.neighbour_count());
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
        (0..self.neighbour_count()).map(move |direction| self.step(cell, direction))
    }

    /// The [neighbour](Self::neighbours) of `cell` in a direction. Directions wrap round, so on
    /// `Square` 4 is east again.
    ///
    /// ```
    /// # use sortie_srpg_map::Grid;
    /// let attacker = (2, 2);
    /// let target = (2, 3);
    /// let away = Grid::Square.direction(attacker, target).unwrap();
    /// assert_eq!(Grid::Square.step(target, away), (2, 4)); // where a push sends it
    /// ```
    pub fn step(self, cell: Cell, direction: usize) -> Cell {
        let steps = self.steps();
        let step = steps[direction % steps.len()];
        self.cell(self.point(cell) + step)
    }

    /// How many neighbours a cell has, which is also the number of directions.
    pub(crate) fn neighbour_count(self) -> usize {
        match self {
            Self::Square | Self::Staggered(_) => 4,
            Self::Hex(_) => 6,
            Self::Square8 { .. } => 8,
        }
    }

    /// The step on the lattice for each direction.
    pub(crate) fn steps(self) -> &'static [Point] {
        lattice::steps(self.neighbour_count())
    }

    pub(crate) fn opposite(self, direction: usize) -> usize {
        let half_turn = self.neighbour_count() / 2;
        if direction < half_turn {
            direction + half_turn
        } else {
            direction - half_turn
        }
    }

    pub(crate) fn has_diagonals(self) -> bool {
        matches!(self, Self::Square8 { .. })
    }

    /// The directions of the two sides that a step passes between, if it is diagonal.
    pub(crate) fn sides_of_diagonal(self, direction: usize) -> Option<[usize; 2]> {
        if self.has_diagonals() && direction % 2 == 1 {
            Some([direction - 1, (direction + 1) % 8])
        } else {
            None
        }
    }

    /// The cost of a diagonal step onto terrain that costs `cost`.
    pub(crate) fn diagonal_cost(self, cost: u32) -> u32 {
        let Self::Square8 { diagonal_percent } = self else {
            return cost;
        };
        (cost * u32::from(diagonal_percent)).div_ceil(100)
    }

    /// Which rows or columns are pushed half a cell, if any are.
    pub(crate) fn stagger(self) -> Option<Layout> {
        match self {
            Self::Hex(layout) | Self::Staggered(layout) => Some(layout),
            Self::Square | Self::Square8 { .. } => None,
        }
    }

    /// Swaps x and y where columns are staggered, so that all other code sees staggered rows.
    /// A second call swaps them back.
    pub(crate) fn upright<T>(self, (x, y): (T, T)) -> (T, T) {
        match self.stagger() {
            Some(Layout::OddColumns | Layout::EvenColumns) => (y, x),
            _ => (x, y),
        }
    }

    /// A cell's point on the lattice.
    pub(crate) fn point(self, cell: Cell) -> Point {
        let (column, row) = self.upright((i64::from(cell.0), i64::from(cell.1)));
        match self {
            Self::Square | Self::Square8 { .. } => Point::new(column, row),
            Self::Hex(layout) => Point::new(column - layout.shift_of(row), row),
            Self::Staggered(layout) => {
                let along_row = column - layout.shift_of(row);
                Point::new(along_row + row, -along_row)
            }
        }
    }

    /// The cell at a point of the lattice.
    pub(crate) fn cell(self, Point { x, y }: Point) -> Cell {
        let (column, row) = match self {
            Self::Square | Self::Square8 { .. } => (x, y),
            Self::Hex(layout) => (x + layout.shift_of(y), y),
            Self::Staggered(layout) => (layout.shift_of(x + y) - y, x + y),
        };
        self.upright((column as i32, row as i32))
    }

    /// The vector on the lattice from one cell to another.
    pub(crate) fn vector(self, from: Cell, to: Cell) -> Point {
        self.point(to) - self.point(from)
    }
}
