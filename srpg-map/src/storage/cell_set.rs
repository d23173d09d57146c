//! The set of cells that queries fill.

use core::fmt;

use super::cell_layout::CellLayout;
use super::index_set::IndexSet;
use super::reuse::clone_reusing_memory;
use crate::geometry::Cell;

/// A set of cells that a query, or [`Map::cell_set`](crate::Map::cell_set), fills. Keep it and pass
/// it again, and it reuses its memory.
#[derive(Default)]
pub struct CellSet {
    /// The layout of the map that last filled the set.
    pub(crate) layout: CellLayout,
    pub(crate) indices: IndexSet,
}

clone_reusing_memory!(CellSet: layout, indices);

impl CellSet {
    /// Whether `cell` is in the set.
    pub fn contains(&self, cell: Cell) -> bool {
        self.layout
            .index(cell)
            .is_some_and(|at| self.indices.contains(at))
    }

    /// The cells, in an order that is the same on every run and platform.
    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        self.indices.iter().map(|at| self.layout.cell(at))
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// Keeps only the cells that `keep` accepts.
    pub fn retain(&mut self, mut keep: impl FnMut(Cell) -> bool) {
        self.indices.retain(|at| keep(self.layout.cell(at)));
    }

    /// Empties the set and fits it to a map.
    pub(crate) fn reset(&mut self, layout: &CellLayout) {
        self.layout = *layout;
        self.indices.reset(layout);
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
