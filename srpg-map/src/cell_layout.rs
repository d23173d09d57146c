//! Where each cell is in a map's flat arrays.
//!
//! A cell's position in those arrays is its *index*. Rows lie one after another, with unused slots
//! around them that act as holes. So every cell has a slot for each neighbour, and a search needs
//! no test for the edge of the map.
//!
//! ```text
//! Square, 3 by 2, stride 4        Hex with odd rows, 3 by 3, stride 5
//!
//!  (0) (1) (2) (3)                   (0) (1) (2) (3)
//!  (4)  5   6   7                  (4)  5   6   7  (8)
//!  (8)  9  10  11                    (9) 10  11  12 (13)
//! (12)(13)(14)(15)(16)            (13) 14  15  16 (17)
//!
//! east +1, south +4               east +1, south-east +5, south-west +4
//! ```
//!
//! The real layout has more unused rows on top, so that no cell is in the first words of a plane.
//!
//! On staggered grids every second row starts one slot early. A step in one direction then adds
//! the same *offset* to any index, on every grid. Grids that stagger columns are stored with x and
//! y swapped, which the code calls *upright*.

use core::array;
use core::ops::Range;

use crate::grid::{Point, length};
use crate::line::Line;
use crate::{Cell, Error, Grid, Layout};

/// The most cells in a map's bounding rectangle: 2048 by 2048.
pub const MAX_CELLS: usize = 1 << 22;
/// The most cells along one side of a map.
pub const MAX_SIDE: usize = 1 << 13;
/// How far from 0 a map's x and y may be.
pub const MAX_COORDINATE: i32 = 1_000_000_000;

/// An object's width and height in cells.
pub(crate) type Size = (u8, u8);
pub(crate) const ONE_CELL: Size = (1, 1);
/// A rectangle of cells: the index of its top-left one, and its size.
pub(crate) type Area = (usize, Size);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellLayout {
    pub grid: Grid,
    /// The number of the grid's directions.
    pub neighbours: usize,
    /// The first column and row, upright.
    origin: Cell,
    /// The number of columns and rows, upright.
    size: (u32, u32),
    /// What the next row adds to an index, on average half a slot less if rows are staggered.
    stride: u32,
    /// 2⁴⁰ over the length of two rows, rounded up: exact enough to replace dividing by it.
    reciprocal: u64,
    /// 1 on staggered grids, else 0.
    stagger: u32,
    /// The number of unused rows before the first cell.
    top: u32,
    /// 1 if the second of all rows starts early.
    phase: u32,
    /// What a step in each of the grid's directions adds to an index.
    pub offsets: [i32; 8],
    /// The same for each direction of the grid's compass.
    pub compass: [i32; 8],
    /// What a step in each direction of the compass adds to the row.
    rows: [i32; 8],
}

impl CellLayout {
    pub fn new(grid: Grid, xs: Range<i32>, ys: Range<i32>) -> Result<Self, Error> {
        let (width, height) = (xs.len() as u64, ys.len() as u64);
        if width.max(height) > MAX_SIDE as u64 || width * height > MAX_CELLS as u64 {
            return Err(Error::TooLarge { width, height });
        }
        for (x, y) in [(xs.start, ys.start), (xs.end, ys.end)] {
            if x.unsigned_abs().max(y.unsigned_abs()) > MAX_COORDINATE as u32 {
                return Err(Error::TooFar((x, y)));
            }
        }
        if let Grid::Square8 { diagonal_percent } = grid
            && !(100..=200).contains(&diagonal_percent)
        {
            return Err(Error::Diagonal(diagonal_percent));
        }
        let origin = grid.upright((xs.start, ys.start));
        let size = grid.upright((width as u32, height as u32));
        let stagger = u32::from(grid.stagger().is_some());
        let mut stride = size.0.max(1) + 1 + stagger;
        // A wave shifts words by `offset % 64` and by 64 less that, so it must not be 0.
        while (stride + 1) % 64 <= 2 {
            stride += 1;
        }
        let top = 1 + 64_u32.div_ceil(stride - stagger);
        let is_even = grid.stagger().is_some_and(Layout::is_even);
        // What a step along each axis of the lattice adds to the index, and to the row.
        let (axes, rows) = match grid {
            Grid::Staggered(_) => ((stride as i32, stride as i32 - 1), (1, 1)),
            _ => ((1, stride as i32), (0, 1)),
        };
        let table = |steps: &[Point], axes: (i32, i32)| {
            let sum = |&(a, b): &Point| a as i32 * axes.0 + b as i32 * axes.1;
            array::from_fn(|direction| steps.get(direction).map_or(0, sum))
        };
        Ok(Self {
            grid,
            neighbours: grid.directions().len(),
            origin,
            size,
            stride,
            reciprocal: (1_u64 << 40).div_ceil((2 * stride - stagger).into()),
            stagger,
            top,
            phase: (origin.1 - top as i32 + i32::from(is_even)) as u32 & stagger,
            offsets: table(grid.directions(), axes),
            compass: table(grid.compass(), axes),
            rows: table(grid.compass(), rows),
        })
    }

    pub fn bounds(&self) -> (Range<i32>, Range<i32>) {
        let ((column, row), (columns, rows)) = (self.origin, self.size);
        (self.grid).upright((column..column + columns as i32, row..row + rows as i32))
    }

    /// Every cell within the bounds, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let (xs, ys) = self.bounds();
        ys.flat_map(move |y| xs.clone().map(move |x| (x, y)))
    }

    /// No two cells are further apart than this.
    pub fn span(&self) -> u32 {
        2 * self.size.0 + self.size.1
    }

    /// Whether any two cells are joined by a shortest line of cells within the bounds.
    pub fn is_convex(&self) -> bool {
        self.size.1 > 1 || !matches!(self.grid, Grid::Staggered(_))
    }

    /// The length of an array with one item for each index.
    pub fn slots(&self) -> usize {
        ((self.top + self.size.1 + 1) * self.stride + 2) as usize
    }

    /// The length of an array with one bit for each index: a *plane*. It ends with unused words.
    pub fn words(&self) -> usize {
        (self.slots() / 64 + 2).next_multiple_of(2)
    }

    /// The most that a step changes an index. No cell has a lower index than this.
    pub fn longest_offset(&self) -> usize {
        (self.stride + u32::from(self.grid.has_diagonals())) as usize
    }

    #[inline]
    pub fn index(&self, cell: Cell) -> Option<usize> {
        let (column, row) = self.grid.upright(cell);
        let column = column.wrapping_sub(self.origin.0) as u32;
        let row = row.wrapping_sub(self.origin.1) as u32;
        (column < self.size.0 && row < self.size.1)
            .then(|| (self.row_start(row + self.top) + column + 1) as usize)
    }

    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        let row = self.row(index);
        let column = index as u32 - self.row_start(row);
        let (column, row) = (column as i32 - 1, row as i32 - self.top as i32);
        (self.grid).upright((self.origin.0 + column, self.origin.1 + row))
    }

    /// An index's point on the lattice, from an origin of the layout's own. A caller that knows
    /// the number of `neighbours` at compile time gets simpler code.
    pub fn point(&self, neighbours: usize, index: usize) -> Point {
        let row = i64::from(self.row(index));
        let along = index as i64 - row * i64::from(self.stride);
        match self.grid {
            Grid::Staggered(_) if neighbours == 4 => (along + row, -along),
            _ => (along, row),
        }
    }

    /// The vector from one index to another.
    pub fn vector(&self, neighbours: usize, from: usize, to: usize) -> Point {
        let (from, to) = (self.point(neighbours, from), self.point(neighbours, to));
        (to.0 - from.0, to.1 - from.1)
    }

    /// The index one step away from `index`.
    pub fn step(&self, index: usize, direction: usize) -> usize {
        index.wrapping_add_signed(self.offsets[direction] as isize)
    }

    /// The indices that an object covers when its top-left cell is at `index`.
    pub fn footprint(&self, index: usize, size: Size) -> impl Iterator<Item = usize> + use<> {
        let (stride, width) = (self.stride as usize, usize::from(size.0));
        let (mut next, mut row_end) = (index, index + width);
        // A flat loop, which is far quicker than nested iterators.
        (0..width * usize::from(size.1)).map(move |_| {
            if next == row_end {
                (next, row_end) = (row_end + stride - width, row_end + stride);
            }
            next += 1;
            next - 1
        })
    }

    /// The edge of an object that leads a step in a direction, or the corner if it is diagonal:
    /// what to add to the object's index, and its size.
    pub fn leading_edge(&self, size: Size, direction: usize) -> (usize, Size) {
        let (east, south) = self.grid.directions()[direction];
        let offset = |step, length: u8| if step > 0 { length - 1 } else { 0 };
        let length = |step, length| if step == 0 { length } else { 1 };
        let (x, y) = (offset(east, size.0), offset(south, size.1));
        let edge = (length(east, size.0), length(south, size.1));
        (usize::from(x) + usize::from(y) * self.stride as usize, edge)
    }

    /// The least and the greatest distance between the cells of two areas.
    pub fn distances(&self, (from, own): Area, (to, other): Area) -> (u32, u32) {
        // Along one axis, the least and the greatest difference between their cells.
        let axis = |apart: i64, own: u8, other: u8| {
            let (low, high) = (apart + 1 - i64::from(own), apart + i64::from(other) - 1);
            (0.clamp(low, high), if -low > high { low } else { high })
        };
        let (a, b) = self.vector(self.neighbours, from, to);
        let (a, b) = (axis(a, own.0, other.0), axis(b, own.1, other.1));
        let distance = |vector| length(self.neighbours, vector) as u32;
        (distance((a.0, b.0)), distance((a.1, b.1)))
    }

    /// The index at the end of a line from another. Outside the bounds it is `None`, or an unused slot.
    #[inline(always)]
    pub fn follow(&self, from: usize, line: Line) -> Option<usize> {
        let to = from.wrapping_add_signed(line.sum(&self.compass));
        // The offset may lead off one side of the map, and into another row.
        let row = self.row(from) as isize + line.sum(&self.rows);
        (to < self.slots() && self.row(to) as isize == row).then_some(to)
    }

    /// The direction of the step between two indices, if they are neighbours.
    pub fn direction(&self, from: usize, to: usize) -> Option<usize> {
        let offset = to as i32 - from as i32;
        let matches = (0..8).map(|it| u32::from(self.offsets[it] == offset) << it);
        let direction = matches.sum::<u32>().trailing_zeros() as usize;
        (direction < self.neighbours).then_some(direction)
    }

    fn row(&self, index: usize) -> u32 {
        (((2 * index as u64 + u64::from(self.phase)) * self.reciprocal) >> 40) as u32
    }

    fn row_start(&self, row: u32) -> u32 {
        row * self.stride - self.stagger * ((row + self.phase) >> 1)
    }
}
