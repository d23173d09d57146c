//! Finding what a team sees.

use crate::board::{Map, Team};
use crate::rules::{Range, Vision};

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
        for &object in &self.objects {
            let is_ally = object.team.is_some_and(|other| self.allied(team, other));
            if !is_ally {
                continue;
            }
            // A unit sees what it would hit with a weapon that needs sight.
            let range = Range::new(0..=radius_of(object.id)).in_sight();
            for eye in self.covered(object) {
                self.add_targets(eye, &range, &mut vision.cells.indices);
            }
        }
    }
}
