//! The searches that make up one call of `Map::path`.
//!
//! Nearly always, one A* search is all it takes. Two things can go wrong:
//!
//! - The goal is walled in. A* would learn so only after it had covered the map, so when it takes
//!   long, a second search works backwards from the goal, and soon runs out of cells.
//! - No turn can pass the units on the cheapest path. A search by turns then looks for another.

use super::{Goal, Route};
use crate::Error;
use crate::rules::Rules;
use crate::search::{Aim, Horizon, Mode, Search, ShouldStop, TurnSearch};

/// A* makes this many entries, plus twice the square of the goal's distance, before the backward
/// search starts.
const HEAD_START: u64 = 128;
/// A goal on which something stands is widened up to this many times before any search.
const FIRST_WIDENINGS: usize = 3;

/// How many more entries A* makes before the backward search may make this many visits. A visit
/// takes far longer than an entry, and the longer that search runs, the less likely it is to help.
fn entries_for(visits: usize) -> u64 {
    visits as u64 * (12 + visits as u64 / 64)
}

#[derive(Clone, Default)]
pub(crate) struct Planner {
    pub search: Search,
    forward: TurnSearch,
    backward: TurnSearch,
}

impl Planner {
    pub(super) fn plan(
        &mut self,
        rules: &Rules<'_>,
        goal: &Goal,
        route: &mut Route,
    ) -> Result<(), Error> {
        let mut aim = goal.aim(rules)?;
        let end = self.find_end(rules, &mut aim, goal.or_nearest);
        let end = end.ok_or(Error::NoPath(goal.target))?;
        self.search.trace(end, &mut route.steps);
        route.cost = self.search.cost(end).expect("the search reached it");
        if !route.split(rules)? && self.find_walkable(rules, &aim) {
            route.cost = self.forward.trace(rules, &mut route.steps);
            route.split(rules)?;
        }
        Ok(())
    }

    /// Finds where the cheapest path ends. If it `may_widen` the aim, it does so the least it can.
    fn find_end(&mut self, rules: &Rules<'_>, aim: &mut Aim, may_widen: bool) -> Option<usize> {
        for _ in 0..FIRST_WIDENINGS {
            if aim.positions(rules).next().is_some() {
                break;
            }
            if !may_widen {
                return None;
            }
            aim.widen();
        }
        let layout = &rules.map.layout;
        let [start, target] = [rules.start, aim.at].map(|at| layout.cell(at));
        let distance = u64::from(layout.grid.distance(start, target));
        let head_start = HEAD_START + 2 * distance * distance;
        let (first_aim, backward, mut visits) = (*aim, &mut self.backward, 0);
        // Once the backward search has ended: whether the start leads to `aim`, as it is by then.
        let mut is_reachable = None;
        let should_stop = &mut |entries: usize| {
            while is_reachable.is_none() && head_start + entries_for(visits) < entries as u64 {
                if visits == 0 {
                    backward.reset(rules, Mode::ReachableFrom, &Aim::on(rules.start));
                    backward.start_at(rules, aim.positions(rules));
                }
                visits += 1;
                match backward.advance(rules) {
                    Some(at) => is_reachable = (at == rules.start).then_some(true),
                    None if may_widen => {
                        aim.widen();
                        visits += aim.radius(rules) as usize;
                        backward.start_at(rules, aim.positions(rules));
                    }
                    None => is_reachable = Some(false),
                }
            }
            // A* is in vain if there is no path, or only one to a wider aim than its own.
            is_reachable.is_some_and(|it| !it || aim.tolerance != first_aim.tolerance)
        };
        if let Some(end) = seek(&mut self.search, rules, &first_aim, should_stop) {
            return Some(end);
        }
        if !may_widen {
            return None;
        }
        if is_reachable.is_none() {
            aim.tolerance = self.search.ends().map(|at| aim.gap(rules, at)).min();
        }
        seek(&mut self.search, rules, aim, &mut |_| false)
    }

    /// Looks for the cheapest path that the unit can walk turn by turn, and leaves it in `forward`.
    fn find_walkable(&mut self, rules: &Rules<'_>, aim: &Aim) -> bool {
        let (forward, backward) = (&mut self.forward, &mut self.backward);
        forward.reset(rules, Mode::Walkable, aim);
        forward.start_at(rules, [rules.start].into_iter());
        backward.reset(rules, Mode::WalkableFrom, &Aim::on(rules.start));
        backward.start_at(rules, aim.positions(rules));
        // If there is none, the search from the end that has less room finds out first.
        let mut is_known_to_exist = false;
        while let Some(at) = forward.advance(rules) {
            if aim.is_met(rules, at) {
                return true;
            }
            if !is_known_to_exist {
                let Some(at) = backward.advance(rules) else {
                    break;
                };
                is_known_to_exist = at == rules.start;
            }
        }
        false
    }
}

/// Finds the cheapest end that the unit can reach in this turn, or else in any number.
fn seek(
    search: &mut Search,
    rules: &Rules<'_>,
    aim: &Aim,
    should_stop: ShouldStop<'_>,
) -> Option<usize> {
    // Without zones of control, the cheapest of all is also the cheapest in this turn.
    let mut seek = |horizon| search.seek(rules, horizon, aim, should_stop);
    let this_turn = rules.obeys_zones().then(|| seek(Horizon::OneTurn));
    this_turn.flatten().or_else(|| seek(Horizon::Endless))
}
