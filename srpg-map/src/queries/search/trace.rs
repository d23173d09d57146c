//! Reading a path out of a finished search.

use alloc::vec::Vec;

use super::state::{Search, Stepping};
use crate::error::Error;
use crate::geometry::Cell;
use crate::geometry::lattice::{self, Point};
use crate::storage::CellLayout;

/// How good one way into a position is. The least is the best.
///
/// The reasons to prefer a way are packed into one number, with the strongest in the highest bits.
/// Comparing two ways then takes no branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Preference(u64);

impl Preference {
    const WORST: Self = Self(u64::MAX);
    /// No step gets this much further from the start.
    const MAX_PROGRESS: i64 = 1 << 20;

    /// Rates entering a position by a `step` in a `direction`. `rank` comes from [`Search::rank`],
    /// and `from_start` is the vector from the start to the position. The path leaves the position
    /// in the direction `heading`.
    fn new(
        rank: u32,
        from_start: Point,
        step: Point,
        direction: usize,
        heading: Option<usize>,
    ) -> Self {
        let progress = from_start.dot(step);
        let is_straight = from_start.is_parallel_to(step) & (progress > 0);
        let is_turn = heading != Some(direction);
        let detour = (Self::MAX_PROGRESS - progress) as u64;
        Self(
            (u64::from(rank) << 32)
                | (u64::from(!is_straight) << 31)
                | (u64::from(is_turn) << 30)
                | (detour << 3)
                | direction as u64,
        )
    }

    /// The direction of the step, which is in the lowest three bits.
    fn direction(self) -> usize {
        self.0 as usize % 8
    }
}

impl Search {
    /// Fills `steps` with a cheapest path to a cell, and returns its cost. If the search did not
    /// reach the cell, `steps` stays as it is.
    ///
    /// The path is traced backwards. Of the cheapest ways into a cell it takes the one that runs
    /// straight from the start, else the one that does not turn, else the most direct.
    pub fn trace(&self, cell: Cell, steps: &mut Vec<Cell>) -> Result<u32, Error> {
        let end = self.layout.index(cell).ok_or(Error::NoPath(cell))?;
        let cost = self.cost(end).ok_or(Error::NoPath(cell))?;
        steps.clear();
        match self.layout.neighbours {
            4 => self.trace_back::<4>(end, steps),
            6 => self.trace_back::<6>(end, steps),
            _ => self.trace_back::<8>(end, steps),
        }
        steps.reverse();
        Ok(cost)
    }

    /// Adds the cells from `end` back to the start, but not the start itself. The grid has `N`
    /// neighbours.
    fn trace_back<const N: usize>(&self, end: usize, steps: &mut Vec<Cell>) {
        // With a copy, the compiler can tell that no write to `steps` changes it.
        let layout = self.layout;
        let start = self.entries[0].at as usize;
        let mut at = end;
        // The direction in which the path leaves `at`, if it does so on foot.
        let mut heading = None;

        while at != start {
            steps.push(layout.cell(at));
            if let Some(link_start) = self.only_link_into(at) {
                at = link_start;
                heading = None;
                continue;
            }

            let from_start = layout.vector(N, start, at);
            let mut best = Preference::WORST;
            for (direction, &step) in lattice::steps(N).iter().enumerate() {
                let rank = self.rank::<N>(&layout, at, direction);
                best = best.min(Preference::new(rank, from_start, step, direction, heading));
            }
            at = step_back::<N>(&layout, at, best.direction());
            heading = Some(best.direction());
        }
    }

    /// The start of a link, if that is the only cheapest way into a position.
    fn only_link_into(&self, at: usize) -> Option<usize> {
        match self.stepping {
            Stepping::ByRules => self.ways_in[at].only_link(),
            Stepping::ByTerrain => None,
        }
    }

    /// A number that is lowest for the directions in which the cheapest paths enter a position.
    fn rank<const N: usize>(&self, layout: &CellLayout, at: usize, direction: usize) -> u32 {
        match self.stepping {
            Stepping::ByRules => u32::from(!self.ways_in[at].has_direction(direction)),
            // Every step into the position costs the same, so the cheapest neighbour is the way in.
            Stepping::ByTerrain => self.costs[step_back::<N>(layout, at, direction)],
        }
    }
}

/// The index from which a step in a direction leads to `at`. Opposite directions are `N / 2` apart.
fn step_back<const N: usize>(layout: &CellLayout, at: usize, direction: usize) -> usize {
    layout.step(at, (direction + N / 2) % N)
}
