//! The set of cells that queries fill.

use alloc::collections::{BTreeSet, btree_set};
use core::fmt;

use super::cell_layout::CellLayout;
use super::index_set::{IndexSet, Indices};
use super::reuse::clone_reusing_memory;
use crate::geometry::Cell;

/// A set of cells that a query, or [`Map::cell_set`](crate::Map::cell_set), fills. Keep it and pass
/// it again, and it reuses its memory.
///
/// A set can hold any cell, and sets from different maps can be combined. It is quickest for the
/// cells within the bounds of the map that last filled it: it has a bit for each of those, and
/// never allocates for them.
///
/// ```
/// # use sortie_srpg_map::*;
/// # let map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
/// let mut crossfire = CellSet::default();
/// let mut second_archer = CellSet::default();
/// map.attack_range_from((0, 0), Range::new(2..=4), &mut crossfire);
/// map.attack_range_from((8, 0), Range::new(2..=4), &mut second_archer);
/// crossfire.intersect_with(&second_archer);
/// for cell in &crossfire {
///     assert_eq!(cell, (4, 0));
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Default)]
pub struct CellSet {
    /// The layout of the map that last filled the set.
    pub(crate) layout: CellLayout,
    /// The cells that have an index in that layout.
    pub(crate) indices: IndexSet,
    /// The cells that have none. Only a game adds these.
    outside: BTreeSet<Cell>,
}

clone_reusing_memory!(CellSet: layout, indices, outside);

impl CellSet {
    /// Whether `cell` is in the set.
    pub fn contains(&self, cell: Cell) -> bool {
        match self.layout.index(cell) {
            Some(at) => self.indices.contains(at),
            None => self.outside.contains(&cell),
        }
    }

    /// The cells, in an order that is the same on every run and platform.
    pub fn iter(&self) -> Cells<'_> {
        Cells {
            layout: &self.layout,
            indices: self.indices.iter(),
            outside: self.outside.iter(),
        }
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.indices.len() + self.outside.len()
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty() && self.outside.is_empty()
    }

    /// Adds a cell, whether a map has it or not. Returns whether it is new to the set.
    pub fn insert(&mut self, cell: Cell) -> bool {
        let Some(at) = self.layout.index(cell) else {
            return self.outside.insert(cell);
        };
        let is_new = !self.indices.contains(at);
        self.indices.insert(at);
        is_new
    }

    /// Removes all cells. This takes time for the cells in the set, not for the whole map.
    pub fn clear(&mut self) {
        self.indices.clear();
        self.outside.clear();
    }

    /// Keeps only the cells that `keep` accepts.
    pub fn retain(&mut self, mut keep: impl FnMut(Cell) -> bool) {
        self.indices.retain(|at| keep(self.layout.cell(at)));
        self.outside.retain(|&cell| keep(cell));
    }

    /// Adds every cell of `other`. An empty set that no map has filled becomes a copy of `other`,
    /// and so is as quick for the same cells.
    pub fn union_with(&mut self, other: &Self) {
        let has_no_map = self.layout == CellLayout::default();
        if has_no_map && self.is_empty() {
            self.reset(&other.layout);
        }
        for cell in other {
            self.insert(cell);
        }
    }

    /// Keeps only the cells that `other` has too.
    pub fn intersect_with(&mut self, other: &Self) {
        self.retain(|cell| other.contains(cell));
    }

    /// Empties the set and fits it to a map.
    pub(crate) fn reset(&mut self, layout: &CellLayout) {
        self.layout = *layout;
        self.indices.reset(layout);
        self.outside.clear();
    }
}

impl PartialEq for CellSet {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|cell| other.contains(cell))
    }
}

impl Eq for CellSet {}

impl fmt::Debug for CellSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl<'a> IntoIterator for &'a CellSet {
    type Item = Cell;
    type IntoIter = Cells<'a>;

    fn into_iter(self) -> Cells<'a> {
        self.iter()
    }
}

/// The cells of a [`CellSet`], from [`CellSet::iter`].
#[derive(Clone)]
pub struct Cells<'a> {
    layout: &'a CellLayout,
    indices: Indices<'a>,
    outside: btree_set::Iter<'a, Cell>,
}

impl Iterator for Cells<'_> {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        match self.indices.next() {
            Some(at) => Some(self.layout.cell(at)),
            None => self.outside.next().copied(),
        }
    }
}

impl fmt::Debug for Cells<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
