//! Which teams are allies.

use super::map::Map;
use super::object::Team;

impl Map {
    /// Makes two teams allies of each other, or enemies again. An ally's ally is not an ally.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// let player = Team(0);
    /// let villagers = Team(1);
    /// map.set_allied(player, villagers, true);
    /// assert!(map.allied(villagers, player));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn set_allied(&mut self, a: Team, b: Team, allied: bool) {
        if a == b {
            return;
        }
        let pair = lower_first(a, b);
        match self.alliances.binary_search(&pair) {
            Err(position) if allied => self.alliances.insert(position, pair),
            Ok(position) if !allied => {
                self.alliances.remove(position);
            }
            _ => {}
        }
    }

    /// Whether two teams are allies. A team is always its own ally.
    pub fn allied(&self, a: Team, b: Team) -> bool {
        a == b || self.alliances.binary_search(&lower_first(a, b)).is_ok()
    }
}

fn lower_first(a: Team, b: Team) -> (Team, Team) {
    (a.min(b), a.max(b))
}
