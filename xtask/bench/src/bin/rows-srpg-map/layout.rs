//! Where each cell of a map is in the peers' flat arrays.

use harness::srpg_map::{HEX, SQUARE_8};
use sortie_srpg_map::{Cell, Grid, Map};

/// An index into the peers' arrays. It is signed, so that an offset can be added to it.
pub type Node = i32;

/// The layout of a map of `side` by `side` cells, each of which has `N` neighbours: 4, 6 or 8.
///
/// `N` is a constant, so that the peers' code is compiled for each grid. The map has a border, so
/// that they never test for its edge. Hexagons are in axial coordinates.
#[derive(Clone, Copy)]
pub struct Layout<const N: usize> {
    pub side: i32,
}

impl<const N: usize> Layout<N> {
    pub const IS_HEX: bool = N == 6;
    pub const HAS_DIAGONALS: bool = N == 8;

    /// The same grid, as Sortie names it.
    pub const GRID: Grid = match N {
        4 => Grid::Square,
        6 => HEX,
        8 => SQUARE_8,
        _ => panic!("a cell has 4, 6 or 8 neighbours"),
    };

    /// The border is as wide as the longest range of a weapon that is used on this grid.
    const BORDER: i32 = if Self::HAS_DIAGONALS { 12 } else { 3 };

    /// The number of nodes in a row.
    pub fn stride(self) -> i32 {
        // In axial coordinates, each pair of rows starts one node further left.
        let slant = if Self::IS_HEX { self.side / 2 } else { 0 };
        self.side + slant + 2 * Self::BORDER
    }

    pub fn node_count(self) -> usize {
        let rows = self.side + 2 * Self::BORDER;
        (rows * self.stride()) as usize
    }

    pub fn node(self, (x, y): Cell) -> Node {
        let column = if Self::IS_HEX {
            x - y / 2 + self.side / 2
        } else {
            x
        };
        (y + Self::BORDER) * self.stride() + column + Self::BORDER
    }

    /// What `value_at` gives for each cell of the map, by node. The border has the default value.
    pub fn table<T: Clone + Default>(self, map: &Map, value_at: impl Fn(Cell) -> T) -> Vec<T> {
        let mut table = vec![T::default(); self.node_count()];
        for (cell, _) in map.cells() {
            table[self.node(cell) as usize] = value_at(cell);
        }
        table
    }
}
