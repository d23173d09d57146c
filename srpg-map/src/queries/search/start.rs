//! The three searches that queries ask for, and which loop each one runs.

use super::purpose::{Horizon, MoveRange, Purpose, SharedRange, ShouldStop, ToAim};
use super::run::{run_by_rules, run_by_terrain};
use super::state::{Search, Stepping};
use crate::queries::aim::Aim;
use crate::rules::Rules;

/// Where one of several units starts.
pub(crate) struct Start {
    pub at: usize,
    /// What it has spent already. This must be below `MAX_STEP`.
    pub cost: u32,
}

impl Search {
    /// Finds the cost of every position within one turn.
    pub fn find_range(&mut self, rules: &Rules<'_>) {
        self.begin_at_unit(rules);
        self.run(rules, &mut MoveRange);
    }

    /// Finds the least cost at which any of several units gets to each position within one turn.
    /// No path can be traced afterwards.
    pub fn find_ranges(&mut self, rules: &Rules<'_>, starts: impl Iterator<Item = Start>) {
        self.begin(&rules.map.layout);
        for start in starts {
            self.add_start(start.at, start.cost);
        }
        self.run(rules, &mut SharedRange);
    }

    /// Finds the cheapest position that meets `aim` in this turn, or else in any number of turns.
    /// If there is none, and `should_stop` never returned `true`, the search has found the cost of
    /// every position that the unit can get to.
    pub fn find_aim(
        &mut self,
        rules: &Rules<'_>,
        aim: &Aim,
        should_stop: ShouldStop<'_>,
    ) -> Option<usize> {
        let mut to_aim = ToAim::new(rules, aim, should_stop);
        // Without zones of control, the cheapest of all is also the cheapest in this turn.
        if rules.obeys_zones() {
            self.begin_at_unit(rules);
            self.run_asking_rules(rules, &mut to_aim, Horizon::OneTurn);
            if let Some(end) = to_aim.found() {
                return Some(end);
            }
        }
        self.begin_at_unit(rules);
        self.run(rules, &mut to_aim);
        to_aim.found()
    }

    fn begin_at_unit(&mut self, rules: &Rules<'_>) {
        self.begin(&rules.map.layout);
        self.add_start(rules.start, 0);
    }

    /// Runs the quickest loop that is right for these rules.
    fn run<P: Purpose>(&mut self, rules: &Rules<'_>, purpose: &mut P) {
        if must_ask_rules::<P>(rules) {
            self.run_asking_rules(rules, purpose, P::HORIZON);
            return;
        }
        self.stepping = Stepping::ByTerrain;
        // A grid with 8 neighbours has diagonals, so it never gets here.
        match self.layout.neighbours {
            4 => run_by_terrain::<4, P>(self, rules, purpose),
            _ => run_by_terrain::<6, P>(self, rules, purpose),
        }
    }

    fn run_asking_rules<P: Purpose>(
        &mut self,
        rules: &Rules<'_>,
        purpose: &mut P,
        horizon: Horizon,
    ) {
        self.stepping = Stepping::ByRules;
        match self.layout.neighbours {
            4 => run_by_rules::<4, P>(self, rules, purpose, horizon),
            6 => run_by_rules::<6, P>(self, rules, purpose, horizon),
            _ => run_by_rules::<8, P>(self, rules, purpose, horizon),
        }
    }
}

/// Whether more than the terrain of the position entered decides about a step.
fn must_ask_rules<P: Purpose>(rules: &Rules<'_>) -> bool {
    if !rules.pays_only_for_terrain()
        || rules.map.grid().has_diagonals()
        || rules.has_barriers
        || rules.obeys_zones()
    {
        return true;
    }
    // What a large unit pays depends on the side that it comes from, so its costs alone do not
    // tell which way it came.
    if P::KEEPS_PATHS && rules.is_large() {
        return true;
    }
    // With no limit on the cost, only the rules refuse a step that no turn can pay for.
    P::HORIZON == Horizon::AnyTurns && rules.terrain_costs().any(|cost| cost > rules.mover.points)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Map, Team, Terrain};
    use crate::geometry::Grid;
    use crate::rules::MoveClass;

    #[test]
    fn a_search_leaves_no_cost_for_the_next() {
        let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0))).unwrap();
        map.place(0, (0, 0), Team(0)).unwrap();
        let class = MoveClass::new([(Terrain(0), 1)]);
        let mut search = Search::default();
        for points in (0..=8).rev() {
            search.find_range(&Rules::new(&map, 0, &class.points(points)).unwrap());
            for x in 0..9 {
                let cost = search.cost(map.index((x as i32, 0)).unwrap());
                assert_eq!(cost, (x <= points).then_some(x));
            }
        }
    }
}
