//! Links, which join distant cells.

use crate::{Cell, Error, Map};

/// The most links on one map. Each direction counts.
pub const MAX_LINKS: usize = 1 << 14;

/// The two indices that a link leads from and to, and its extra cost.
pub(crate) type Link = ((usize, usize), u8);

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
    /// let (cellar, attic) = ((0, 8), (8, 0));
    /// map.set_link(cellar, attic, Some(2))?;
    /// map.set_link(attic, cellar, Some(0))?; // down is quicker
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// A cell is outside the bounds, or the map has [`MAX_LINKS`] already.
    pub fn set_link(&mut self, from: Cell, to: Cell, extra: Option<u8>) -> Result<(), Error> {
        let (from, to) = (self.index_in_bounds(from)?, self.index_in_bounds(to)?);
        let lists = [&mut self.links, &mut self.reversed_links];
        for (links, ends) in lists.into_iter().zip([(from, to), (to, from)]) {
            let position = links.binary_search_by_key(&ends, |link| link.0);
            match (position, extra.filter(|_| from != to)) {
                (Ok(known), Some(extra)) => links[known] = (ends, extra),
                (Ok(known), None) => _ = links.remove(known),
                (Err(_), Some(_)) if links.len() == MAX_LINKS => return Err(Error::TooManyLinks),
                (Err(free), Some(extra)) => links.insert(free, (ends, extra)),
                (Err(_), None) => {}
            }
        }
        Ok(())
    }

    /// Each link's `from`, `to` and extra cost.
    pub fn links(&self) -> impl ExactSizeIterator<Item = (Cell, Cell, u8)> {
        let cell = |at| self.layout.cell(at);
        (self.links.iter()).map(move |&((from, to), extra)| (cell(from), cell(to), extra))
    }

    /// The extra cost of the link between two indices.
    pub(crate) fn link(&self, from: usize, to: usize) -> Option<u8> {
        let position = self.links.binary_search_by_key(&(from, to), |link| link.0);
        Some(self.links[position.ok()?].1)
    }

    /// The indices that one step or link leads to from an index, or `backwards` leads from.
    pub(crate) fn neighbours(&self, at: usize, backwards: bool) -> impl Iterator<Item = usize> {
        let beside = (0..self.layout.neighbours).map(move |it| self.layout.step(at, it));
        beside.chain(self.linked(at, backwards))
    }

    /// The far ends of the links that leave an index, or `backwards` of those that enter it.
    pub(crate) fn linked(&self, at: usize, backwards: bool) -> impl Iterator<Item = usize> {
        let links = [&self.links, &self.reversed_links][usize::from(backwards)];
        let onwards = links[links.partition_point(|&((from, _), _)| from < at)..].iter();
        onwards.map_while(move |&((from, to), _)| (from == at).then_some(to))
    }
}
