//! How much danger each cell is in.

use alloc::vec::Vec;

use crate::search::Search;
use crate::{Cell, CellSet, Error, Map, Threat};

/// How many units threaten each cell, or the sum of their weights. Keep it and pass it again, and
/// it reuses its memory.
#[derive(Clone, Debug, Default)]
pub struct DangerCounts {
    cells: CellSet,
    /// Valid only at the indices in `cells`.
    counts: Vec<u32>,
    search: Search,
    /// One threat's attack range.
    targets: CellSet,
}

impl DangerCounts {
    /// The cells that at least one of the threats can hit.
    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    /// How many of the threats can hit `cell`, or after [`Map::danger_sums`] their total weight.
    pub fn count(&self, cell: Cell) -> u32 {
        let at = self.cells.layout.index(cell);
        at.map_or(0, |at| self.count_at(at))
    }

    fn count_at(&self, at: usize) -> u32 {
        if self.cells.has(at) {
            self.counts[at]
        } else {
            0
        }
    }
}

impl Map {
    /// Like [`danger_zone`](Self::danger_zone), but also counts the threats to each cell, which
    /// takes a search for each of them.
    ///
    /// # Errors
    /// As for `danger_zone`. All counts are then 0.
    pub fn danger_counts<'a>(
        &'a self,
        threats: impl IntoIterator<Item = Threat<'a>>,
        danger: &mut DangerCounts,
    ) -> Result<(), Error> {
        self.danger_sums(threats, |_, _| 1, danger)
    }

    /// Like [`danger_counts`](Self::danger_counts), but sums a weight of the game's, such as
    /// damage. `weight` is given a threat's id and a cell that it can hit. Sums stop at `u32::MAX`.
    ///
    /// # Errors
    /// As for `danger_zone`. All sums are then 0.
    pub fn danger_sums<'a>(
        &'a self,
        threats: impl IntoIterator<Item = Threat<'a>>,
        mut weight: impl FnMut(u64, Cell) -> u32,
        danger: &mut DangerCounts,
    ) -> Result<(), Error> {
        danger.cells.reset(&self.layout);
        danger.counts.resize(self.layout.slots(), 0);
        let outcome = self.each_threat(threats, |rules, range| {
            let unit = rules.unit.expect("these are one unit's rules");
            danger.search.flood_from(rules, [(rules.start, 0)]);
            danger.targets.reset(&self.layout);
            let cells = danger.search.ends().flat_map(|at| rules.cells(at));
            self.add_targets(cells, range, &mut danger.targets);
            for at in danger.targets.indices() {
                let weight = weight(unit, self.layout.cell(at));
                danger.counts[at] = danger.count_at(at).saturating_add(weight);
                danger.cells.insert(at);
            }
        });
        outcome.inspect_err(|_| danger.cells.reset(&self.layout))
    }
}
