//! Walls and ledges between cells.

use crate::{Cell, Error, Map};

/// What stands on the side that two cells share. The cells are `a` and `b`, in the order in which
/// [`Map::set_wall`] and [`Map::wall`] take them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Wall {
    /// Stops steps and zones of control.
    Fence,
    /// Stops steps, zones of control, sight, and weapons that need sight.
    Solid,
    /// Steps and zones of control cross it only from `a` to `b`.
    LedgeDown,
    /// Steps and zones of control cross it only from `b` to `a`.
    LedgeUp,
}

impl Map {
    /// Puts a wall between two cells, or with `None` takes it away.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..4, 0..4, |_| Some(Terrain(0)))?;
    /// map.set_wall((1, 0), (2, 0), Some(Wall::Solid))?; // the door shuts
    /// assert!(!map.line_of_sight((0, 0), (3, 0)));
    /// map.set_wall((1, 0), (2, 0), None)?; // and opens
    /// assert!(map.line_of_sight((0, 0), (3, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// A cell is outside the bounds, or the two do not share a side.
    pub fn set_wall(&mut self, a: Cell, b: Cell, wall: Option<Wall>) -> Result<(), Error> {
        let sides = self.shared_side(a, b)?;
        self.wall_count -= usize::from(self.wall(a, b).is_some());
        self.wall_count += usize::from(wall.is_some());
        for ((at, direction), passable) in sides.into_iter().zip([Wall::LedgeDown, Wall::LedgeUp]) {
            self.step_blocks[at] &= !(1 << direction);
            self.step_blocks[at] |= u8::from(wall.is_some_and(|it| it != passable)) << direction;
            self.set_sight_block(at, self.side_bit(direction), wall == Some(Wall::Solid));
        }
        Ok(())
    }

    /// The wall between two cells, if they share a side and it has one.
    pub fn wall(&self, a: Cell, b: Cell) -> Option<Wall> {
        let sides = self.shared_side(a, b).ok()?;
        let is_opaque = self.sight_blocks[sides[0].0] & self.side_bit(sides[0].1) != 0;
        match sides.map(|(at, direction)| self.step_blocks[at] >> direction & 1 == 1) {
            [false, false] => None,
            [false, true] => Some(Wall::LedgeDown),
            [true, false] => Some(Wall::LedgeUp),
            _ if is_opaque => Some(Wall::Solid),
            _ => Some(Wall::Fence),
        }
    }

    /// Each wall once, after its cells `a` and `b`.
    pub fn walls(&self) -> impl Iterator<Item = (Cell, Cell, Wall)> {
        let has_blocks = |at: usize| self.step_blocks[at] != 0;
        let is_walled = move |&cell: &Cell| self.layout.index(cell).is_some_and(has_blocks);
        self.layout.cells().filter(is_walled).flat_map(move |a| {
            (self.grid().neighbours(a)).filter_map(move |b| match self.wall(a, b)? {
                // A ledge is listed from the cell that it stops, and other walls from the first.
                wall @ Wall::LedgeUp => Some((a, b, wall)),
                wall => (wall != Wall::LedgeDown && a < b).then_some((a, b, wall)),
            })
        })
    }

    /// For each of two cells, its index and the direction of the other.
    fn shared_side(&self, a: Cell, b: Cell) -> Result<[(usize, usize); 2], Error> {
        let (from, to) = (self.index_in_bounds(a)?, self.index_in_bounds(b)?);
        let grid = self.grid();
        let direction = (self.layout.direction(from, to))
            .filter(|&direction| grid.sides_of_diagonal(direction).is_none())
            .ok_or(Error::NoSharedSide(a, b))?;
        Ok([(from, direction), (to, grid.opposite(direction))])
    }
}
