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

/// What a search by turns is for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Question {
    /// Which is the cheapest path from the start that the unit can walk, turn by turn?
    #[default]
    Walkable,
    /// From where does such a path lead to the first positions?
    WalkableFrom,
    /// From where does any path lead to them, however long its runs?
    ReachableFrom,
}

/// A way to a position. The first fields decide which is taken first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Visit {
    /// The cost, plus the estimate of the rest.
    due: u32,
    /// The turns that are over, and the points spent in the next.
    time: (u32, u32),
    /// The cost since the last position where a turn can end.
    run: u32,
    cost: u32,
    at: usize,
    /// The visit before this one, in `done`.
    parent: Option<usize>,
}

#[derive(Clone, Default)]
pub(crate) struct TurnSearch {
    question: Question,
    estimate: Estimate,
    waiting: BinaryHeap<Reverse<Visit>>,
    done: Vec<Visit>,
    /// For each index, the shortest run of its visits, or `u32::MAX`.
    shortest_runs: Vec<u32>,
}

impl TurnSearch {
    /// Starts a new search, from no position yet, that heads for `aim`.
    pub fn reset(&mut self, rules: &Rules<'_>, question: Question, aim: &Aim) {
        (self.question, self.estimate) = (question, Estimate::new(rules, aim));
        self.waiting.clear();
        for visit in self.done.drain(..) {
            self.shortest_runs[visit.at] = u32::MAX;
        }
        let slots = rules.map.layout.slots().max(self.shortest_runs.len());
        self.shortest_runs.resize(slots, u32::MAX);
    }

    /// Adds positions to search from.
    pub fn start_at(&mut self, rules: &Rules<'_>, positions: impl Iterator<Item = usize>) {
        positions.for_each(|at| {
            self.offer(
                rules,
                Visit {
                    at,
                    ..Visit::default()
                },
            )
        });
    }

    /// Visits one more position, and returns it. `None` once there are no more.
    pub fn advance(&mut self, rules: &Rules<'_>) -> Option<usize> {
        let visit = iter::from_fn(|| Some(self.waiting.pop()?.0))
            .find(|visit| visit.run < self.shortest_runs[visit.at])?;
        self.done.push(visit);
        self.shortest_runs[visit.at] = visit.run;

        let (layout, backwards) = (&rules.map.layout, self.question != Question::Walkable);
        let beside = (0..layout.offsets().len()).map(|direction| layout.step(visit.at, direction));
        for at in beside.chain(rules.map.linked(visit.at, backwards)) {
            if self.shortest_runs[at] > 0 && rules.can_be_at(at) {
                let (from, to) = if backwards {
                    (at, visit.at)
                } else {
                    (visit.at, at)
                };
                let step = rules.step_between(from, to);
                if let Some(next) = step.and_then(|step| self.follow(rules, &visit, at, step)) {
                    self.offer(rules, next);
                }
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

    /// The visit that comes of one more step, unless no turn could pass that way.
    fn follow(&self, rules: &Rules<'_>, last: &Visit, at: usize, step: u32) -> Option<Visit> {
        let points = rules.mover.points;
        let run = step + last.run;
        let (can_end, is_held) = (
            rules.access(at) == Access::End,
            rules.controller(at).is_some(),
        );
        let (turns, spent) = match last.time {
            (turns, spent) if step <= points - spent => (turns, spent + step),
            (turns, _) => (turns + 1, run),
        };
        let has_run = !can_end && self.question != Question::ReachableFrom;
        (run <= points && (can_end || !is_held)).then(|| Visit {
            due: 0,
            time: (turns, if is_held { points } else { spent }),
            run: if has_run { run } else { 0 },
            cost: last.cost.saturating_add(step),
            at,
            parent: Some(self.done.len() - 1),
        })
    }

    fn offer(&mut self, rules: &Rules<'_>, visit: Visit) {
        let layout = &rules.map.layout;
        let rest = self.estimate.from(layout, layout.offsets().len(), visit.at);
        let due = visit.cost.saturating_add(rest);
        self.waiting.push(Reverse(Visit { due, ..visit }));
    }
}
