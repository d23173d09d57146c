//! How much danger each cell is in.

use super::threat::Threat;
use crate::board::Map;
use crate::error::Error;
use crate::geometry::Cell;
use crate::queries::reach::Reach;
use crate::storage::{CellMap, CellSet};

/// How many units threaten each cell, or the sum of their weights. Keep it and pass it again, and
/// it reuses its memory.
#[derive(Clone, Debug, Default)]
pub struct DangerCounts {
    counts: CellMap,
    /// One threat's move range and attack range.
    reach: Reach,
    targets: CellSet,
}

impl DangerCounts {
    /// The cells that at least one of the threats can hit.
    pub fn cells(&self) -> &CellSet {
        self.counts.cells()
    }

    /// How many of the threats can hit `cell`, or after [`Map::danger_sums`] their total weight.
    pub fn count(&self, cell: Cell) -> u32 {
        let at = self.cells().layout.index(cell);
        at.and_then(|at| self.counts.get(at)).unwrap_or(0)
    }
}

impl Map {
    /// Like [`danger_zone`](Self::danger_zone), but also counts the threats to each cell, which
    /// takes a search for each of them.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let knight = 1;
    /// # let foot = MoveClass::new([(Terrain(0), 1)]);
    /// # map.place(knight, (0, 0), Team(0))?;
    /// map.place(2, (4, 0), Team(0))?;
    /// let sword = Range::new(1..=1);
    /// let threats = [knight, 2].map(|unit| Threat::new(unit, foot.points(1), sword));
    /// let mut danger = DangerCounts::default();
    /// map.danger_counts(threats, &mut danger)?;
    /// assert_eq!([2, 6, 7].map(|x| danger.count((x, 0))), [2, 1, 0]);
    /// # Ok::<(), Error>(())
    /// ```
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
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let knight = 1;
    /// # let foot = MoveClass::new([(Terrain(0), 1)]);
    /// # map.place(knight, (0, 0), Team(0))?;
    /// map.place(2, (4, 0), Team(0))?;
    /// let sword = Range::new(1..=1);
    /// let threats = [knight, 2].map(|unit| Threat::new(unit, foot.points(1), sword));
    /// let mut danger = DangerCounts::default();
    /// map.danger_sums(threats, |unit, _cell| if unit == knight { 9 } else { 4 }, &mut danger)?;
    /// assert_eq!(danger.count((2, 0)), 13);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `danger_zone`. All sums are then 0.
    pub fn danger_sums<'a>(
        &'a self,
        threats: impl IntoIterator<Item = Threat<'a>>,
        mut weight: impl FnMut(u64, Cell) -> u32,
        danger: &mut DangerCounts,
    ) -> Result<(), Error> {
        danger.counts.reset(&self.layout);
        for Threat { unit, mover, range } in threats {
            match self.move_range(unit, &mover, &mut danger.reach) {
                Ok(()) => {}
                Err(Error::Hidden(_)) => continue,
                Err(error) => {
                    danger.counts.reset(&self.layout);
                    return Err(error);
                }
            }
            self.attack_range(&danger.reach, range, &mut danger.targets);
            for at in danger.targets.indices.iter() {
                let added = weight(unit, self.layout.cell(at));
                let sum = danger.counts.get(at).unwrap_or(0);
                danger.counts.insert(at, sum.saturating_add(added));
            }
        }
        Ok(())
    }
}
