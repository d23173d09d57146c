//! What a team sees.

use crate::{Cell, CellSet, Map, Range, Team};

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
            self.cells.insert(at);
        }
    }

    /// Keeps only the cells that `keep` accepts, as for woods that hide what is in them.
    pub fn retain(&mut self, keep: impl FnMut(Cell) -> bool) {
        self.cells.retain(keep);
    }

    /// Whether the object at an occupied index is an enemy of the team, with no cell seen.
    pub(crate) fn hides(&self, map: &Map, at: usize) -> bool {
        let is_seen = |cell| self.cells.contains(cell);
        (self.team.zip(map.teams[at])).is_some_and(|(viewer, team)| !map.allied(viewer, team))
            && !map.cells_of(map.ids[at]).any(is_seen)
    }
}

impl Map {
    /// Finds the cells that a team and its allies see. `radius_of` is asked how far each of their
    /// units sees, by its id.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..9, |_| Some(Terrain(0)))?;
    /// map.place(1, (0, 0), Team(0))?;
    /// let mut vision = Vision::default();
    /// map.vision(Team(0), |_unit| 3, &mut vision);
    /// assert!(vision.cells().contains((3, 0)) && !vision.cells().contains((4, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn vision(&self, team: Team, mut radius_of: impl FnMut(u64) -> u8, vision: &mut Vision) {
        vision.team = Some(team);
        vision.cells.reset(&self.layout);
        for &unit in &self.objects {
            if unit.team.is_some_and(|it| self.allied(team, it)) {
                let range = Range::new(0..=radius_of(unit.id)).in_sight();
                (self.covered(unit))
                    .for_each(|eye| self.add_targets(eye, &range, &mut vision.cells));
            }
        }
    }
}
