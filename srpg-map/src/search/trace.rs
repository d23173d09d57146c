//! Reading a path out of a finished search.

use alloc::vec::Vec;
use core::array;

use super::Search;
use crate::Cell;
use crate::grid::{directions, length};

impl Search {
    /// Fills `steps` with a cheapest path to `end`, which the search has reached.
    ///
    /// It is traced backwards. Of the cheapest ways into a cell it takes the one that runs
    /// straight from the start, else the one that does not turn, else the most direct.
    pub fn trace(&self, end: usize, steps: &mut Vec<Cell>) {
        steps.clear();
        match self.layout.offsets().len() {
            4 => self.trace_back::<4>(end, steps),
            6 => self.trace_back::<6>(end, steps),
            _ => self.trace_back::<8>(end, steps),
        }
        steps.reverse();
    }

    fn trace_back<const N: usize>(&self, mut at: usize, steps: &mut Vec<Cell>) {
        let (layout, start) = (&self.layout, self.entries[0].at as usize);
        let (origin, end) = (layout.point(N, start), layout.point(N, at));
        // `(a, b)` leads from the start to `at`. `heading` is the last direction, or `N` for none.
        let (mut a, mut b, mut heading) = (end.0 - origin.0, end.1 - origin.1, N);
        let mut links = self.links_taken.iter().rev();
        while at != start {
            steps.push(layout.cell(at));
            if self.asks_rules && self.ways_in[at] == 0 {
                at = links.find(|link| link.0 == at).expect("a link led here").1;
                let point = layout.point(N, at);
                (a, b, heading) = (point.0 - origin.0, point.1 - origin.1, N);
                continue;
            }
            let before =
                |direction: usize| at.wrapping_add_signed(-layout.offsets[direction] as isize);
            // The cheapest ways in have the lowest rank.
            let ranks: [u32; N] = array::from_fn(|direction| match self.asks_rules {
                true => u32::from(!self.ways_in[at] >> direction & 1),
                false => self.labels[before(direction)].wrapping_sub(self.stamp),
            });
            // The reasons to prefer a way, packed into one number with the strongest on top.
            let preference = |direction: usize| {
                let step = directions(N)[direction];
                let progress = a * step.0 + b * step.1;
                let is_straight = (a * step.1 == b * step.0) & (progress > 0);
                let rest = length(N, (a - step.0, b - step.1)) - length(N, (a, b)) + 1;
                u64::from(ranks[direction]) << 32
                    | u64::from(!is_straight) << 31
                    | u64::from(direction != heading) << 30
                    | (rest as u64) << 28
                    | (((1 << 20) - progress) as u64) << 3
                    | direction as u64
            };
            heading = (0..N).map(preference).fold(u64::MAX, u64::min) as usize % 8;
            let step = directions(N)[heading];
            (at, a, b) = (before(heading), a - step.0, b - step.1);
        }
    }
}
