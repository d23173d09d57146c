//! A slower search, for the cheapest path that a unit can walk turn by turn.
//!
//! A turn cannot end on another unit, so the cost since the last free position, the *run*, must
//! fit into one turn's points. The cheapest way onto an occupied cell may have too long a run to
//! get off it again, so such a cell is visited again whenever a way to it has a shorter run.
//!
//! ```text
//! . . . 4 # . .    With 4 points, S cannot pass four allies at once.
//! S A A A A . G    It steps aside to the cell marked 4, and starts a new run there.
//! ```

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::flood::{Flood, Runs, Verdict};
use crate::geometry::Cell;
use crate::queries::aim::Aim;
use crate::queries::search::Estimate;
use crate::rules::Rules;
use crate::storage::{CellLayout, CellMap};

/// A way to a position. Visits are made in the order of these fields, the lowest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Visit {
    /// The cost, plus the estimate of the rest of the way.
    priority: u32,
    run: u32,
    cost: u32,
    position: usize,
    /// Where the visit before this one is in `done`. The start has none.
    parent: Option<usize>,
}

#[derive(Clone, Default)]
pub(super) struct TurnSearch {
    waiting: BinaryHeap<Reverse<Visit>>,
    done: Vec<Visit>,
    /// The shortest run with which each position has been visited.
    shortest_runs: CellMap,
    flood: Flood,
}

impl TurnSearch {
    /// Fills `steps` with the cheapest path that can be walked turn by turn, and returns its cost.
    /// Returns `None` as soon as this search or the flood from the goal runs out of positions.
    pub fn find(&mut self, rules: &Rules<'_>, aim: &Aim, steps: &mut Vec<Cell>) -> Option<u32> {
        let estimate = Estimate::new(rules, aim);
        self.start(rules);
        while let Some(Reverse(visit)) = self.waiting.pop() {
            if self.flood.advance(rules, aim) == Verdict::WalledIn {
                return None;
            }
            let is_shorter = self
                .shortest_runs
                .insert_if_lower(visit.position, visit.run);
            if !is_shorter {
                continue;
            }
            if aim.is_met(rules, visit.position) {
                self.trace(&rules.map.layout, visit, steps);
                return Some(visit.cost);
            }
            self.step_from(rules, &estimate, visit);
        }
        None
    }

    /// Forgets the last search, and queues the unit's own position.
    fn start(&mut self, rules: &Rules<'_>) {
        let layout = &rules.map.layout;
        self.flood.reset(layout, Runs::WithinOneTurn);
        self.shortest_runs.reset(layout);
        self.done.clear();
        self.waiting.clear();
        self.waiting.push(Reverse(Visit {
            priority: 0,
            run: 0,
            cost: 0,
            position: rules.start,
            parent: None,
        }));
    }

    /// Records a visit as done, and queues each position that one step leads to from it.
    fn step_from(&mut self, rules: &Rules<'_>, estimate: &Estimate, visit: Visit) {
        let parent = Some(self.done.len());
        self.done.push(visit);

        for position in rules.map.successors(visit.position) {
            let cannot_improve = self.shortest_runs.get(position) == Some(0);
            if cannot_improve {
                continue;
            }
            let Some(step_cost) = rules.cheapest_step_between(visit.position, position) else {
                continue;
            };
            let run_on_arriving = visit.run.saturating_add(step_cost);
            let Some(run) = rules.run_on_leaving(position, run_on_arriving) else {
                continue;
            };
            let cost = visit.cost.saturating_add(step_cost);
            let rest = estimate.by_any_way(&rules.map.layout, position);
            self.waiting.push(Reverse(Visit {
                priority: cost.saturating_add(rest),
                run,
                cost,
                position,
                parent,
            }));
        }
    }

    /// Fills `steps` with the way that led to the `last` visit.
    fn trace(&self, layout: &CellLayout, last: Visit, steps: &mut Vec<Cell>) {
        steps.clear();
        let mut visit = last;
        while let Some(parent) = visit.parent {
            steps.push(layout.cell(visit.position));
            visit = self.done[parent];
        }
        steps.reverse();
    }
}
