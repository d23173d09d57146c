//! A flood fill that works backwards from a goal.
//!
//! A search for a goal that is walled in would learn so only after it had covered the map. A flood
//! that takes turns with it soon runs out of positions.

use alloc::collections::VecDeque;

use crate::cell_layout::CellLayout;
use crate::cell_set::CellMap;
use crate::goal::Aim;
use crate::rules::Rules;

#[derive(Clone, Default)]
pub(super) struct Flood {
    /// The positions that lead to the goal, each with its shortest [run](super::by_turns).
    pub found: CellMap,
    /// The positions to step back from, and their runs.
    waiting: VecDeque<(usize, u32)>,
    /// Whether each run must fit into one turn. If not, all runs count as 0.
    limits_runs: bool,
}

impl Flood {
    pub fn reset(&mut self, layout: &CellLayout, limits_runs: bool) {
        self.found.reset(layout);
        self.waiting.clear();
        self.limits_runs = limits_runs;
    }

    /// Steps back from one more position. Returns `false` once it is certain that the unit has no
    /// way to `aim`. It may then go on with a wider aim.
    pub fn advance(&mut self, rules: &Rules<'_>, aim: &Aim) -> bool {
        if self.found.cells.has(rules.start) {
            return true;
        }
        if self.waiting.is_empty() {
            let positions = aim.positions(rules).filter(|&at| self.found.lower(at, 0));
            self.waiting.extend(positions.map(|at| (at, 0)));
        }
        let Some((to, run)) = self.waiting.pop_front() else {
            return false;
        };
        for from in rules.map.neighbours(to, true) {
            if self.found.get(from) != Some(0)
                && rules.can_be_at(from)
                && let Some(step) = rules.step_between(from, to)
                && let Some(run) = rules.run_at(from, run + step * u32::from(self.limits_runs))
                && self.found.lower(from, run)
            {
                self.waiting.push_back((from, run));
            }
        }
        true
    }
}
