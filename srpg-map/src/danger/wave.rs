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

use super::masks::Masks;
use super::plane::Plane;
use super::strike::Attackers;
use super::{Member, are_planes_quicker, most_points};
use crate::bits::{ByteSet, add_masked};
use crate::rules::Rules;
use crate::{Grid, Range};

#[derive(Clone, Default)]
pub(super) struct Wave {
    masks: Masks,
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
    pub fn is_best_for(rules: &Rules<'_>, members: &[Member]) -> bool {
        let (points, longest) = (most_points(members), distances(members).greatest());
        let steps = points / rules.terrain_costs().min().unwrap_or(1);
        let radius = u64::from(steps.saturating_add(longest).min(rules.map.layout.span()));
        let passes = u64::from(points) + u64::from(longest) + 1;
        rules.pays_only_for_terrain()
            && rules.unit.is_none()
            && are_planes_quicker(rules.map, passes, members.len() as u64 * radius * radius)
    }

    /// Moves units that differ only in cell, points and distances. `last` has the rules of the
    /// previous call on this map.
    ///
    /// Each distance needs a wave of the units that hit at it, but distances that the same units
    /// have share one.
    pub fn move_units(
        &mut self,
        rules: &Rules<'_>,
        members: &[Member],
        last: Option<&Rules<'_>>,
        attackers: &mut Attackers,
    ) {
        self.masks.update(rules, last);
        let mut left = distances(members);
        while left != ByteSet::EMPTY {
            let distance = left.greatest();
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
            self.advance(rules);
            let range = Range {
                distances: shared,
                ..members[0].range
            };
            attackers.add_plane(rules.map, &range, &self.next);
            left = left.combine(&shared, |a, b| a & !b);
        }
    }

    /// Runs one wave of `units`, and leaves in `next` the cells where they may end.
    fn advance(&mut self, rules: &Rules<'_>) {
        let (layout, words) = (&rules.map.layout, rules.map.layout.words());
        let (masks, front, next) = (&self.masks, &mut self.front, &mut self.next);
        let points = self.units.iter().map(|it| it.0).max().unwrap_or(0);
        let grow = match (layout.grid, rules.has_barriers) {
            (Grid::Square, false) => Plane::grow::<4, true, false>,
            (Grid::Square, true) => Plane::grow::<4, true, true>,
            (Grid::Staggered(_), false) => Plane::grow::<4, false, false>,
            (Grid::Staggered(_), true) => Plane::grow::<4, false, true>,
            (Grid::Hex(_), false) => Plane::grow::<6, true, false>,
            (Grid::Hex(_), true) => Plane::grow::<6, true, true>,
            (Grid::Square8 { .. }, _) => Plane::grow::<8, false, true>,
        };
        // Straight steps come first. Diagonal ones have their own costs, and odd directions.
        let step_kinds = 1 + usize::from(layout.grid.has_diagonals());
        front.reset(layout);
        next.reset(layout);
        let length = self.beside.len().max(step_kinds * points * words);
        self.beside.resize(length, 0);
        for spent in 0..points {
            for &(_, at) in self.units.iter().filter(|it| it.0 == points - spent) {
                front.insert(at);
            }
            // Each pass finds again all that earlier ones did, so only the last must keep the
            // cells in zones of control.
            let kept = match spent + 1 == points {
                true => &masks.can_enter,
                false => &masks.can_leave,
            };
            for (kind, by_cost) in masks.by_cost[..step_kinds].iter().enumerate() {
                let beside = &mut self.beside[kind * points * words..];
                for (place, cost) in by_cost.costs.iter().enumerate().skip(1) {
                    if let Some(pass) = (spent + 1).checked_sub(*cost) {
                        let cells = &by_cost.cells[place * words..];
                        add_masked(next, &beside[pass * words..], cells);
                    }
                }
                let steps = (&layout.offsets[kind..], &masks.open[kind..]);
                let beside = &mut beside[spent * words..];
                grow(front, steps, [&by_cost.cells, kept], beside, next);
            }
            // The front only grows, so what the swap leaves in `next` need not be cleared.
            mem::swap(front, next);
        }
        next.fill(0);
        add_masked(next, front, &masks.can_end);
        self.units.iter().for_each(|&(_, at)| next.insert(at));
    }
}
