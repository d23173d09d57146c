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
use core::iter;

use super::masks::Masks;
use super::shift::shift;
use super::strike::Attackers;
use super::{Member, are_planes_quicker};
use crate::bits::{ByteSet, add, add_masked, insert, keep, refill};
use crate::rules::Rules;

#[derive(Clone, Default)]
pub(super) struct Wave {
    pub masks: Masks,
    /// The cells that a unit can have entered, and may go on from.
    front: Vec<u64>,
    /// For each pass in turn, the cells that straight steps lead to from the front, and then the
    /// same for diagonal steps.
    beside: [Vec<u64>; 2],
}

/// The distances at which any of them hits.
fn distances(members: &[Member]) -> ByteSet {
    (members.iter()).fold(ByteSet::EMPTY, |all, it| all.union(it.range.distances))
}

impl Wave {
    /// Whether waves can move these units, and are quicker than a search. The first unit has the
    /// most points.
    pub fn is_best_for(rules: &Rules<'_>, members: &[Member]) -> bool {
        let (points, longest) = (members[0].points, distances(members).greatest());
        let layout = &rules.map.layout;
        let steps = points / rules.terrain_costs().min().unwrap_or(1);
        let radius = u64::from(steps.saturating_add(longest).min(layout.span()));
        // Searches would visit about this many cells, but the whole map only once for each of a
        // few ranges.
        let cells = (members.len() as u64 * radius * radius).min(4 * layout.slots() as u64);
        let passes = u64::from(points) + u64::from(longest) + 1;
        rules.pays_only_for_terrain() && are_planes_quicker(rules.map, passes, cells)
    }

    /// Moves units of one group whose weapons have the same limits. They are sorted by falling
    /// points. Each distance needs a wave of the units that hit at it.
    pub fn move_units(&mut self, rules: &Rules<'_>, units: &[Member], attackers: &mut Attackers) {
        let limits = units[0].range.limits;
        for distance in distances(units).iter() {
            let hits = |it: &&Member| it.range.contains(distance);
            let hits_nearer = |it: &Member| distance > 0 && it.range.contains(distance - 1);
            // If the same units hit one step nearer, their wave is still in the front.
            if units.iter().any(|it| hits(&it) != hits_nearer(it)) {
                self.send(rules, units.iter().filter(hits));
            }
            add(attackers.get_mut((limits, distance)), &self.front);
        }
    }

    /// Leaves in the front the cells where `units` may end. They are sorted by falling points.
    fn send<'a>(&mut self, rules: &Rules<'_>, units: impl Iterator<Item = &'a Member> + Clone) {
        let (layout, words) = (&rules.map.layout, rules.map.layout.words());
        let (masks, front) = (&self.masks, &mut self.front);
        let mut waiting = units.clone().peekable();
        let points = waiting.peek().map_or(0, |it| it.points as usize);
        // The kinds of step: straight, and diagonal if the grid has those.
        let kinds = &mut self.beside[..1 + usize::from(layout.grid.has_diagonals())];
        refill(front, words, 0);
        (kinds.iter_mut()).for_each(|it| it.resize(it.len().max(points * words), 0));
        for spent in 0..points {
            while let Some(unit) = waiting.next_if(|it| it.points as usize == points - spent) {
                insert(front, unit.at);
            }
            for (kind, beside) in kinds.iter_mut().enumerate() {
                let beside = &mut beside[spent * words..][..words];
                let step = |it: usize| (layout.offsets[it], &masks.open[it][..]);
                // The compiler makes quicker code for the offsets that it knows.
                let south = layout.offsets[1];
                let plain = |it: usize| ([1, south, -1, -south][it], &[][..]);
                match layout.neighbours {
                    _ if masks.is_plain => shift::<4, false>(layout, front, plain, beside),
                    4 => shift::<4, true>(layout, front, step, beside),
                    6 => shift::<6, true>(layout, front, step, beside),
                    _ => shift::<4, true>(layout, front, |it| step(2 * it + kind), beside),
                }
            }
            // Each pass finds again all that earlier ones did, so only the last must enter the
            // cells in zones of control.
            let is_last = spent + 1 == points;
            let planes = masks.by_cost.iter();
            for ((cost, _), cells) in planes.filter(|&((_, has_zones), _)| is_last || !has_zones) {
                let costs = [cost.into(), layout.grid.diagonal(cost.into())];
                for (beside, cost) in iter::zip(&*kinds, costs) {
                    if let Some(pass) = (spent + 1).checked_sub(cost as usize) {
                        add_masked(front, &beside[pass * words..], cells);
                    }
                }
            }
        }
        keep(front, &masks.can_end);
        units.for_each(|unit| insert(front, unit.at));
    }
}
