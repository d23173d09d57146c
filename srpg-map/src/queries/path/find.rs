//! The steps of finding a path.

use super::end::find_end;
use super::result::Path;
use crate::board::Map;
use crate::error::Error;
use crate::queries::aim::Aim;
use crate::queries::goal::Goal;
use crate::queries::walk::Turn;
use crate::rules::{Mover, Rules};

impl Map {
    /// Finds a unit's cheapest path to a goal, however many turns it takes.
    ///
    /// The path ends on a free cell, and each turn gets from one free cell to another. So if any
    /// sequence of moves reaches the goal, a unit that asks for a path and walks it each turn
    /// arrives. If going round a zone of control gets the unit there in this turn, it goes round.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let knight = 1;
    /// # let foot = MoveClass::new([(Terrain(0), 1)]);
    /// map.place(knight, (0, 0), Team(0))?;
    /// let mut path = Path::default();
    /// map.path(knight, &foot.points(3), Goal::within(Range::new(1..=1), (8, 0)), &mut path)?;
    /// assert_eq!((path.cost(), path.turns().count()), (7, 3));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoPath`] if there is none, [`Error::OffMap`] if the goal is outside the map's
    /// bounds, or as for [`move_range`](Self::move_range). `path` is then empty.
    #[doc(alias = "SearchPath", alias = "CalculatePath")]
    pub fn path(
        &self,
        unit: u64,
        mover: &Mover<'_>,
        goal: impl Into<Goal>,
        path: &mut Path,
    ) -> Result<(), Error> {
        // This comes first, so that an error leaves the path empty.
        path.clear();
        let rules = Rules::new(self, unit, mover)?;
        path.find(&rules, goal.into())
    }
}

impl Path {
    fn find(&mut self, rules: &Rules<'_>, goal: Goal) -> Result<(), Error> {
        let mut aim = Aim::new(rules, goal)?;
        let end = find_end(rules, &mut aim, &mut self.search, &mut self.flood)?;
        self.cost = self.search.trace(end, &mut self.steps)?;
        self.split_into_turns(rules)?;
        if self.turns_reach_end() {
            return Ok(());
        }

        // Units that no turn can pass stand on the cheapest path, so look for another. If there is
        // none, keep the cheapest path.
        if let Some(cost) = self.by_turns.find(rules, &aim, &mut self.steps) {
            self.cost = cost;
            self.split_into_turns(rules)?;
        }
        Ok(())
    }

    /// Walks the steps turn by turn, until a turn gets no further.
    fn split_into_turns(&mut self, rules: &Rules<'_>) -> Result<(), Error> {
        self.turn_ends.clear();
        let mut steps_done = 0;
        let mut from = rules.map.layout.cell(rules.start);
        loop {
            let walk = Turn::follow(rules, from, &self.steps[steps_done..])?.last_stop;
            if walk.steps == 0 {
                return Ok(());
            }
            steps_done += walk.steps;
            from = walk.end;
            self.turn_ends.push(steps_done);
        }
    }

    fn turns_reach_end(&self) -> bool {
        let steps_done = self.turn_ends.last().copied().unwrap_or(0);
        steps_done == self.steps.len()
    }
}
