//! What a team sees, and which units that hides from it.

use crate::board::{Map, Team};
use crate::geometry::Cell;
use crate::storage::CellSet;

/// The cells that a team sees. Keep it and pass it again, and it reuses its memory.
///
/// Give it to [`Mover::in_fog`](crate::Mover::in_fog). It hides each of the team's enemies that has
/// no cell among them. A default one belongs to no team, and queries refuse it until
/// [`Map::vision`] has filled it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(alias = "FogOfWar")]
pub struct Vision {
    pub(crate) team: Option<Team>,
    pub(crate) cells: CellSet,
}

impl Vision {
    /// The cells seen.
    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    /// Adds a cell, as for a flare or a town that the team owns. Cells outside the bounds of the
    /// map are left out.
    pub fn reveal(&mut self, cell: Cell) {
        if let Some(at) = self.cells.layout.index(cell) {
            self.cells.indices.insert(at);
        }
    }

    /// Keeps only the cells that `keep` accepts, as for woods that hide what is in them.
    pub fn retain(&mut self, keep: impl FnMut(Cell) -> bool) {
        self.cells.retain(keep);
    }

    /// Whether the object at an occupied index is an enemy of the team, with no cell seen.
    pub(crate) fn hides(&self, map: &Map, at: usize) -> bool {
        let (Some(viewer), Some(team)) = (self.team, map.teams[at]) else {
            return false;
        };
        if map.allied(viewer, team) {
            return false;
        }
        let is_seen = map
            .cells_of(map.ids[at])
            .any(|cell| self.cells.contains(cell));
        !is_seen
    }
}
