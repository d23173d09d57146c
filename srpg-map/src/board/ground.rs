//! The terrain and the height of a map's cells.

use super::map::Map;
use super::status::CellStatus;
use super::tile::{Terrain, Tile};
use crate::error::Error;
use crate::geometry::Cell;

impl Map {
    /// Each cell that has terrain, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, Terrain)> {
        self.layout
            .cells()
            .filter_map(|cell| Some((cell, self.terrain(cell)?)))
    }

    /// A cell's terrain, or `None` off the map.
    #[doc(alias = "GetTile")]
    pub fn terrain(&self, cell: Cell) -> Option<Terrain> {
        self.index(cell).ok().map(|at| self.tiles[at].terrain)
    }

    /// Changes a cell's terrain. `None` makes a hole, which has no flags and no height.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// map.set_terrain((4, 0), None)?; // the bridge falls
    /// assert_eq!(map.place(1, (4, 0), Team(0)), Err(Error::OffMap((4, 0))));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// The cell is outside the bounds, or a hole would open under an object.
    #[doc(alias = "SetTile")]
    pub fn set_terrain(&mut self, cell: Cell, terrain: Option<Terrain>) -> Result<(), Error> {
        let at = self.index_in_bounds(cell)?;
        if terrain.is_none() {
            self.check_vacant(at)?;
        }

        if self.has_terrain(at) {
            self.remove_from_planes(at);
        }
        if let Some(terrain) = terrain {
            self.tiles[at].terrain = terrain;
            self.tiles[at].status.insert(CellStatus::TERRAIN_TILE);
            self.add_to_planes(at);
        } else {
            self.tiles[at] = Tile::default();
            self.heights[at] = 0;
        }
        self.update_opacity(at);
        Ok(())
    }

    /// A cell's height, or `None` off the map.
    pub fn height(&self, cell: Cell) -> Option<u8> {
        self.index(cell).ok().map(|at| self.heights[at])
    }

    /// Changes a cell's height, which starts at 0. Heights limit [jumps](crate::MoveClass::jumping)
    /// and [weapons](crate::Range::vertical), and high ground blocks [sight](Self::line_of_sight).
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let knight = 1;
    /// # let foot = MoveClass::new([(Terrain(0), 1)]);
    /// # map.place(knight, (0, 0), Team(0))?;
    /// map.set_height((1, 0), 3)?;
    /// let mut reach = Reach::default();
    /// map.move_range(knight, &foot.jumping(2).points(5), &mut reach)?;
    /// assert!(!reach.can_end((1, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// The cell is off the map.
    pub fn set_height(&mut self, cell: Cell, height: u8) -> Result<(), Error> {
        let at = self.index(cell)?;
        self.remove_from_planes(at);
        self.heights[at] = height;
        self.add_to_planes(at);
        Ok(())
    }

    /// Takes a cell out of the planes of its terrain and its height, before either changes.
    fn remove_from_planes(&mut self, at: usize) {
        self.by_terrain.remove(self.tiles[at].terrain, at);
        self.by_height.remove(self.heights[at], at);
    }

    fn add_to_planes(&mut self, at: usize) {
        self.by_terrain.insert(self.tiles[at].terrain, at);
        self.by_height.insert(self.heights[at], at);
    }
}
