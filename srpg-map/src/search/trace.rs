//! Reading a path out of a finished search.

use alloc::vec::Vec;

use super::Search;
use crate::grid::directions;
use crate::{Cell, Error};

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

    fn trace_back<const N: usize>(&self, mut at: usize, steps: &mut Vec<Cell>) {
        let (layout, start) = (&{ self.layout }, self.entries[0].at as usize);
        let before = |at, direction| layout.step(at, (direction + N / 2) % N);
        // The direction of the last step, or `N` for none.
        let mut heading = N;
        while at != start {
            steps.push(layout.cell(at));
            if self.asks_rules && self.ways_in[at] & 0xFF == 0 {
                (at, heading) = (self.ways_in[at] as usize >> 8, N);
                continue;
            }
            let ((a, b), mut best) = (layout.vector(N, start, at), u64::MAX);
            for (direction, step) in directions(N).iter().enumerate() {
                // The cheapest ways in have the lowest rank.
                let rank = match self.asks_rules {
                    true => !self.ways_in[at] >> direction & 1,
                    false => self.costs[before(at, direction)],
                };
                let progress = a * step.0 + b * step.1;
                let is_straight = (a * step.1 == b * step.0) & (progress > 0);
                // The reasons to prefer a way, packed into one number with the strongest on top.
                let preference = u64::from(rank) << 32
                    | u64::from(!is_straight) << 31
                    | u64::from(direction != heading) << 30
                    | (((1 << 20) - progress) as u64) << 3;
                best = best.min(preference | direction as u64);
            }
            heading = best as usize % 8;
            at = before(at, heading);
        }
    }
}
