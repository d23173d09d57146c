//! The joint move range of many units, 64 cells at a time.
//!
//! Shifting a plane by a direction's offset moves every cell in it one step. A wave makes one pass
//! for each point. A cell that costs `c` is entered `c` passes after it was first beside the front.
//!
//! ```text
//! costs          1 1 U 2 1     U has 3 points
//! start          . . # . .
//! pass 1         . # # . .     the cell that costs 2 is beside the front, and waits
//! pass 2         # # # # .
//! pass 3         # # # # #
//! ```
//!
//! A unit with fewer points joins the front later, so that all run out of points together.

use alloc::vec::Vec;
use core::mem;

use super::ground::Ground;
use super::plane::Plane;
use super::strike::Strikers;
use super::{Member, are_planes_quicker, most_points};
use crate::bits::{ByteSet, add_masked};
use crate::rules::Rules;
use crate::{Grid, Range};

#[derive(Clone, Default)]
pub(super) struct Wave {
    ground: Ground,
    /// The points and the index of each unit in the current wave.
    units: Vec<(usize, usize)>,
    /// The cells that a unit can have entered, and may go on from.
    front: Plane,
    next: Plane,
    /// For each pass in turn, the cells beside the front.
    beside: Vec<u64>,
}

/// The distances at which any of them hits.
fn distances(members: &[Member]) -> ByteSet {
    let union = |all: ByteSet, it: &Member| all.combine(&it.range.distances, |a, b| a | b);
    members.iter().fold(ByteSet::EMPTY, union)
}

impl Wave {
    /// Whether waves can move these units, and are quicker than a search.
    pub fn suits(rules: &Rules<'_>, members: &[Member]) -> bool {
        let (points, longest) = (most_points(members), distances(members).greatest());
        let steps = points / rules.terrain_costs().min().unwrap_or(1);
        let radius = u64::from(steps.saturating_add(longest).min(rules.map.layout.span()));
        let passes = u64::from(points) + u64::from(longest) + 1;
        rules.pays_only_for_terrain()
            && rules.unit.is_none()
            && are_planes_quicker(rules.map, passes, members.len() as u64 * radius * radius)
    }

    /// Moves units that differ only in cell, points and distances. `last` has the rules of the
    /// last ones that were sent on this map.
    ///
    /// Each distance needs a wave of the units that hit at it, but distances that the same units
    /// have share one.
    pub fn send(
        &mut self,
        rules: &Rules<'_>,
        members: &[Member],
        last: Option<&Rules<'_>>,
        strikers: &mut Strikers,
    ) {
        self.ground.update(rules, last);
        let mut left = distances(members);
        while let Some(distance) = { left.iter().next() } {
            let mut shared = left;
            self.units.clear();
            for member in members {
                if member.range.contains(distance) {
                    self.units.push((member.points as usize, member.at));
                    shared = shared.combine(&member.range.distances, |a, b| a & b);
                } else {
                    shared = shared.combine(&member.range.distances, |a, b| a & !b);
                }
            }
            let first = self.advance(rules);
            let range = Range {
                distances: shared,
                ..members[0].range
            };
            strikers.add_words(rules.map, &range, first, &self.next);
            left = left.combine(&shared, |a, b| a & !b);
        }
    }

    /// Leaves in `next` the cells where the units may end. Returns the number of its first word.
    fn advance(&mut self, rules: &Rules<'_>) -> usize {
        let layout = &rules.map.layout;
        let (mut points, mut low, mut high) = (0, usize::MAX, 0);
        for &(own, at) in &self.units {
            (points, low, high) = (points.max(own), low.min(at), high.max(at));
        }
        // The planes span only the words that the units can get to, in whole vectors.
        let reach = points * layout.longest_offset();
        let first = low.saturating_sub(reach) / 256 * 4;
        let words = layout.words().min((high + reach) / 256 * 4 + 4) - first;
        let Self {
            ground,
            units,
            front,
            next,
            beside,
        } = self;
        let grow = match (layout.grid, rules.has_barriers) {
            (Grid::Square, false) => Plane::grow::<4, true, false>,
            (Grid::Square, true) => Plane::grow::<4, true, true>,
            (Grid::Staggered(_), false) => Plane::grow::<4, false, false>,
            (Grid::Staggered(_), true) => Plane::grow::<4, false, true>,
            (Grid::Hex(_), false) => Plane::grow::<6, true, false>,
            (Grid::Hex(_), true) => Plane::grow::<6, true, true>,
            (Grid::Square8 { .. }, _) => Plane::grow::<8, false, true>,
        };
        // Straight steps, and any diagonal ones, each have prices of their own.
        let sorts = 1 + usize::from(layout.grid.has_diagonals());
        front.reset(words, layout.margin());
        next.reset(words, layout.margin());
        beside.resize(beside.len().max(sorts * points * layout.words()), 0);
        for spent in 0..points {
            for &(_, at) in units.iter().filter(|it| it.0 == points - spent) {
                front.insert(at - 64 * first);
            }
            // Each pass finds again all that earlier ones did, so only the last must keep the
            // cells in zones of control.
            let kept = if spent + 1 < points {
                &ground.can_leave
            } else {
                &ground.can_enter
            };
            for (sort, prices) in ground.prices[..sorts].iter().enumerate() {
                let beside = &mut beside[sort * points * words..];
                for (place, cost) in prices.costs.iter().enumerate().skip(1) {
                    if let Some(before) = (spent + 1).checked_sub(*cost) {
                        let cells = &prices.cells[place * layout.words() + first..];
                        add_masked(next, &beside[before * words..], cells);
                    }
                }
                let masks = [&prices.cells[first..], &kept[first..]];
                let steps = (&layout.offsets[sort..], &ground.open[sort..], first);
                grow(front, steps, masks, &mut beside[spent * words..], next);
            }
            mem::swap(front, next);
        }
        next.fill(0);
        add_masked(next, front, &ground.can_end[first..]);
        units
            .iter()
            .for_each(|&(_, at)| next.insert(at - 64 * first));
        first
    }
}
