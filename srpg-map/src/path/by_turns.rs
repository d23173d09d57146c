//! A slower search, for the cheapest path that a unit can walk turn by turn.
//!
//! A turn cannot end on another unit, so the cost since the last free position, the *run*, must
//! fit into one turn's points. The cheapest way onto an occupied cell may have too long a run to
//! get off it again, so such a cell is visited again whenever a way to it has a shorter run.
//!
//! ```text
//! . . . 4 # . .    With 4 points, S cannot pass four allies at once.
//! S A A A A . G    It steps out of the queue at 4, and starts a new run there.
//! ```

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::iter;

use super::flood::Flood;
use crate::Cell;
use crate::cell_set::CellMap;
use crate::goal::Aim;
use crate::rules::Rules;
use crate::search::Estimate;

/// A way to a position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Visit {
    cost: u32,
    at: usize,
    /// The visit before this one, in `done`.
    parent: Option<usize>,
}

#[derive(Clone, Default)]
pub(super) struct TurnSearch {
    /// Visits, ordered by their cost plus the estimate of the rest, and then by their run.
    waiting: BinaryHeap<Reverse<(u32, u32, Visit)>>,
    done: Vec<Visit>,
    /// The shortest run with which each position has been visited.
    shortest_runs: CellMap,
    flood: Flood,
}

impl TurnSearch {
    /// Fills `steps` with such a path, and returns its cost. If there is none, this search or the
    /// flood from the other end runs out of positions, whichever has less room.
    pub fn find(&mut self, rules: &Rules<'_>, aim: &Aim, steps: &mut Vec<Cell>) -> Option<u32> {
        let (layout, estimate) = (&rules.map.layout, Estimate::new(rules, aim));
        self.flood.reset(layout, true);
        self.shortest_runs.reset(layout);
        self.done.clear();
        self.waiting.clear();
        let (cost, at, parent) = (0, rules.start, None);
        (self.waiting).push(Reverse((0, 0, Visit { cost, at, parent })));
        while let Some(Reverse((_, run, visit))) = self.waiting.pop()
            && self.flood.advance(rules, aim)
        {
            if !self.shortest_runs.lower(visit.at, run) {
                continue;
            }
            let parent = Some(self.done.len());
            self.done.push(visit);
            if aim.is_met(rules, visit.at) {
                let visits = iter::successors(Some(visit), |it| Some(self.done[it.parent?]));
                steps.clear();
                steps.extend(visits.map(|it| layout.cell(it.at)));
                steps.pop();
                steps.reverse();
                return Some(visit.cost);
            }
            for at in rules.map.neighbours(visit.at, false) {
                if self.shortest_runs.get(at) != Some(0)
                    && let Some(step) = rules.step_between(visit.at, at)
                    && let Some(run) = rules.run_at(at, run.saturating_add(step))
                {
                    let cost = visit.cost.saturating_add(step);
                    let priority = cost.saturating_add(estimate.by_any_way(layout, at));
                    (self.waiting).push(Reverse((priority, run, Visit { cost, at, parent })));
                }
            }
        }
        None
    }
}
