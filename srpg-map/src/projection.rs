//! From a cell to its pixels, and back.

use crate::{Cell, Grid};

/// A position or a size in pixels, or in any other unit. x grows to the right and y downwards.
pub type Pixel = (f32, f32);

/// Where a grid's cells lie on the screen: the cell under the mouse, and where to draw a unit.
///
/// ```
/// use sortie_srpg_map::{Grid, Layout, Projection};
///
/// let screen = Projection::new(Grid::Hex(Layout::OddRows), (28.0, 32.0));
/// assert_eq!(screen.centre((2, 1)), (84.0, 40.0));
/// assert_eq!(screen.cell_at((90.0, 45.0)), (2, 1));
/// ```
///
/// Pixel (0, 0) is the top left corner of a map that starts at cell (0, 0). Hexagons and staggered
/// diamonds lie as in Tiled. A diamond is a hexagon whose `side` is 0:
///
/// ```text
///  ├ width ┤
///    ╱╲      ╱╲       ┬ slope ┐
///  ╱    ╲  ╱    ╲     ┼       ├ from one row to the next
///  │ 0,0  │ 1,0  │    │ side  ┘
///  ╲    ╱  ╲    ╱ ╲   ┼
///    ╲╱      ╲╱     ╲ ┴ slope, shared with the next row
///     │  0,1  │
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "GridLayout")]
pub struct Projection {
    grid: Grid,
    is_isometric: bool,
    /// The size of a cell, with x and y swapped where columns are staggered.
    size: Pixel,
    /// The length of a cell's two upright sides.
    side: f32,
}

impl Projection {
    /// For cells that each fit a box of `size`. Hexagons are regular, stretched to fit the box.
    pub fn new(grid: Grid, size: Pixel) -> Self {
        let size = grid.upright(size);
        let side = match grid {
            Grid::Square | Grid::Square8 { .. } => size.1,
            Grid::Hex(_) => size.1 / 2.0,
            Grid::Staggered(_) => 0.0,
        };
        Self {
            grid,
            is_isometric: false,
            size,
            side,
        }
    }

    /// For a square grid that is drawn as diamonds of `size`. x runs down to the right, and y down
    /// to the left. Pixel (0, 0) is the top corner of cell (0, 0).
    pub fn isometric(size: Pixel) -> Self {
        let mut diamonds = Self::new(Grid::Square, size);
        (diamonds.is_isometric, diamonds.side) = (true, 0.0);
        diamonds
    }

    /// Sets the length of a hexagon's two sides that lie on its box: Tiled's "Tile Side Length".
    /// Other grids ignore it.
    #[must_use]
    pub fn with_hex_side(mut self, side: f32) -> Self {
        if let Grid::Hex(_) = self.grid {
            self.side = side;
        }
        self
    }

    /// The middle of a cell.
    #[doc(alias = "CellToWorld", alias = "GetCellCenterWorld")]
    pub fn centre(&self, cell: Cell) -> Pixel {
        let (width, height) = self.size;
        let (column, row) = self.grid.upright(cell);
        let (x, y) = (column as f32, row as f32);
        if self.is_isometric {
            return ((x - y) * width / 2.0, (x + y + 1.0) * height / 2.0);
        }
        let across = (x + 0.5) * width + self.indent(row);
        let down = y * self.row_height() + height / 2.0;
        self.grid.upright((across, down))
    }

    /// The cell whose outline holds `pixel`, whether a map has that cell or not.
    #[doc(alias = "WorldToCell")]
    pub fn cell_at(&self, pixel: Pixel) -> Cell {
        let (width, height) = self.size;
        let (x, y) = self.grid.upright(pixel);
        if self.is_isometric {
            return (floor(y / height + x / width), floor(y / height - x / width));
        }
        let column_in = |row| floor((x - self.indent(row)) / width);
        let cell_in = |row| self.grid.upright((column_in(row), row));
        let row = floor(y / self.row_height());
        // A pixel above the sloping top of this row's cell belongs to the row before.
        let off_centre = (x - self.grid.upright(self.centre(cell_in(row))).0).abs();
        let slope = height - self.row_height();
        let top = row as f32 * self.row_height() + slope * off_centre / (width / 2.0);
        cell_in(row.saturating_sub((slope > 0.0 && y < top).into()))
    }

    /// The 4 or 6 corners of a cell, in order around it.
    pub fn corners(&self, cell: Cell) -> impl Iterator<Item = Pixel> + use<> {
        let (x, y, side) = (self.size.0 / 2.0, self.size.1 / 2.0, self.side / 2.0);
        // Half of a hexagon's corners. The others lie opposite them.
        let half = [(0.0, -y), (x, -side), (x, side)];
        let used = match self.grid {
            Grid::Hex(_) => 0..3,
            _ if self.side == 0.0 => 0..2,
            _ => 1..3,
        };
        let (grid, centre) = (self.grid, self.centre(cell));
        [1.0, -1.0].into_iter().flat_map(move |sign| {
            let offsets = used.clone().map(move |nth| grid.upright(half[nth]));
            offsets.map(move |(x, y)| (centre.0 + sign * x, centre.1 + sign * y))
        })
    }

    fn row_height(&self) -> f32 {
        (self.size.1 + self.side) / 2.0
    }

    /// How far a row is pushed to the right.
    fn indent(&self, row: i32) -> f32 {
        match self.grid.stagger() {
            Some(layout) if layout.is_even() == (row % 2 == 0) => self.size.0 / 2.0,
            _ => 0.0,
        }
    }
}

/// Rounds down. `f32::floor` needs `std`.
fn floor(number: f32) -> i32 {
    let whole = number as i32;
    whole.saturating_sub((number < whole as f32).into())
}
