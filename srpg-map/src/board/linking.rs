//! Setting a map's links, and following them.

use super::map::Map;
use crate::error::Error;
use crate::geometry::Cell;

impl Map {
    /// Lets units step from one cell to another, however far, as through a warp or up a stair.
    /// The step costs the terrain of `to`, plus `extra`. `None` takes the link away.
    ///
    /// A link leads one way, and ignores walls and heights. Weapons, sight and zones of control do
    /// not pass through it. A link from a cell to itself is ignored.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..9, |_| Some(Terrain(0)))?;
    /// let cellar = (0, 8);
    /// let attic = (8, 0);
    /// map.set_link(cellar, attic, Some(2))?;
    /// map.set_link(attic, cellar, Some(0))?; // down is quicker
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// A cell is outside the bounds, or the map has [`MAX_LINKS`] already.
    ///
    /// [`MAX_LINKS`]: crate::MAX_LINKS
    pub fn set_link(&mut self, from: Cell, to: Cell, extra: Option<u8>) -> Result<(), Error> {
        let from = self.index_in_bounds(from)?;
        let to = self.index_in_bounds(to)?;
        if from == to {
            return Ok(());
        }
        if let Some(extra) = extra {
            // The two lists are equally long, so if the first has room, the second has too.
            self.links.insert(from, to, extra)?;
            self.reversed_links.insert(to, from, extra)?;
        } else {
            self.links.remove(from, to);
            self.reversed_links.remove(to, from);
        }
        Ok(())
    }

    /// Each link's `from`, `to` and extra cost.
    pub fn links(&self) -> impl ExactSizeIterator<Item = (Cell, Cell, u8)> {
        let layout = &self.layout;
        self.links
            .iter()
            .map(|link| (layout.cell(link.from), layout.cell(link.to), link.extra))
    }

    /// The indices that one step or one link leads to from an index.
    pub(crate) fn successors(&self, at: usize) -> impl Iterator<Item = usize> {
        self.layout.beside(at).chain(self.links.ends_from(at))
    }

    /// The indices from which one step or one link leads to an index.
    pub(crate) fn predecessors(&self, at: usize) -> impl Iterator<Item = usize> {
        self.layout
            .beside(at)
            .chain(self.reversed_links.ends_from(at))
    }
}
