//! A number for each cell of a set.

use alloc::vec::Vec;

use super::cell_layout::CellLayout;
use super::cell_set::CellSet;
use super::reuse::grow;

#[derive(Clone, Debug, Default)]
pub(crate) struct CellMap {
    cells: CellSet,
    /// Valid only at the indices in `cells`.
    numbers: Vec<u32>,
}

impl CellMap {
    /// Removes all cells, and makes room for those of a map.
    pub fn reset(&mut self, layout: &CellLayout) {
        self.cells.reset(layout);
        grow(&mut self.numbers, layout.slots());
    }

    /// The cells that have a number.
    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    pub fn contains(&self, at: usize) -> bool {
        self.cells.indices.contains(at)
    }

    pub fn get(&self, at: usize) -> Option<u32> {
        self.contains(at).then_some(self.numbers[at])
    }

    pub fn insert(&mut self, at: usize, number: u32) {
        self.cells.indices.insert(at);
        self.numbers[at] = number;
    }

    /// Inserts a number unless the cell has one as low. Returns whether the number was lower.
    pub fn insert_if_lower(&mut self, at: usize, number: u32) -> bool {
        let known = self.get(at).unwrap_or(u32::MAX);
        self.insert(at, number.min(known));
        number < known
    }
}
