//! A slower search that knows where turns can end, and can run backwards.
//!
//! A turn cannot end on another unit, so a *run* of steps from one free position to the next must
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

use super::Aim;
use super::estimate::Estimate;
use crate::Cell;
use crate::rules::{Access, Rules};

/// Which way a search by turns goes, and along which paths.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Forwards, along paths that the unit can walk turn by turn.
    #[default]
    Walkable,
    /// Backwards, along such paths.
    WalkableFrom,
    /// Backwards, along any path, however long its runs.
    ReachableFrom,
}

/// A way to a position. The first fields decide which is taken first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Visit {
    /// The cost, plus the estimate of the rest.
    priority: u32,
    /// The cost since the last position where a turn can end.
    run: u32,
    cost: u32,
    at: usize,
    /// The visit before this one, in `done`.
    parent: Option<usize>,
}

#[derive(Clone, Default)]
pub(crate) struct TurnSearch {
    mode: Mode,
    estimate: Estimate,
    waiting: BinaryHeap<Reverse<Visit>>,
    done: Vec<Visit>,
    /// For each index, the shortest run of its visits, or `u32::MAX`.
    shortest_runs: Vec<u32>,
}

impl TurnSearch {
    /// Starts a new search, from no position yet, that heads for `aim`.
    pub fn reset(&mut self, rules: &Rules<'_>, mode: Mode, aim: &Aim) {
        (self.mode, self.estimate) = (mode, Estimate::new(rules, aim));
        self.waiting.clear();
        for visit in self.done.drain(..) {
            self.shortest_runs[visit.at] = u32::MAX;
        }
        let slots = rules.map.layout.slots().max(self.shortest_runs.len());
        self.shortest_runs.resize(slots, u32::MAX);
    }

    /// Adds positions to search from.
    pub fn start_at(&mut self, rules: &Rules<'_>, positions: impl Iterator<Item = usize>) {
        positions.for_each(|at| self.push(rules, at, 0, 0, None));
    }

    /// Visits one more position, and returns it. `None` once there are no more.
    pub fn advance(&mut self, rules: &Rules<'_>) -> Option<usize> {
        let visit = iter::from_fn(|| Some(self.waiting.pop()?.0))
            .find(|visit| visit.run < self.shortest_runs[visit.at])?;
        self.done.push(visit);
        self.shortest_runs[visit.at] = visit.run;

        let (layout, backwards) = (&rules.map.layout, self.mode != Mode::Walkable);
        let beside = (0..layout.offsets().len()).map(|direction| layout.step(visit.at, direction));
        for at in beside.chain(rules.map.linked(visit.at, backwards)) {
            if self.shortest_runs[at] == 0 || !rules.can_be_at(at) {
                continue;
            }
            let step = match backwards {
                true => rules.step_between(at, visit.at),
                false => rules.step_between(visit.at, at),
            };
            if let Some(step) = step
                && let Some(run) = self.run_at(rules, at, visit.run + step)
            {
                let cost = visit.cost.saturating_add(step);
                self.push(rules, at, cost, run, Some(self.done.len() - 1));
            }
        }
        Some(visit.at)
    }

    /// Fills `steps` with the path to the last position visited, and returns its cost.
    pub fn trace(&self, rules: &Rules<'_>, steps: &mut Vec<Cell>) -> u32 {
        let visits = iter::successors(self.done.last(), |visit| Some(&self.done[visit.parent?]));
        steps.clear();
        steps.extend(visits.map(|visit| rules.map.layout.cell(visit.at)));
        steps.pop();
        steps.reverse();
        self.done.last().map_or(0, |visit| visit.cost)
    }

    /// The run that goes on from a position, or `None` if no turn can end or pass there.
    fn run_at(&self, rules: &Rules<'_>, at: usize, run: u32) -> Option<u32> {
        match rules.access(at) {
            _ if run > rules.mover.points => None,
            Access::End => Some(0),
            _ if rules.controller(at).is_some() => None,
            _ if self.mode == Mode::ReachableFrom => Some(0),
            _ => Some(run),
        }
    }

    fn push(&mut self, rules: &Rules<'_>, at: usize, cost: u32, run: u32, parent: Option<usize>) {
        let layout = &rules.map.layout;
        let rest = self.estimate.from(layout, layout.offsets().len(), at);
        self.waiting.push(Reverse(Visit {
            priority: cost.saturating_add(rest),
            run,
            cost,
            at,
            parent,
        }));
    }
}
