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
use core::array;

use super::budget::are_planes_quicker;
use super::masks::Masks;
use super::shift::{Step, shift, shift_on_open_squares};
use super::strike::{Attack, Attackers};
use super::threat::Member;
use crate::geometry::lattice::DIAGONALS;
use crate::rules::Rules;
use crate::storage::{ByteSet, CellLayout, bits, grow, refill};

#[derive(Clone, Default)]
pub(super) struct Wave {
    pub masks: Masks,
    /// The cells that a unit can have entered, and may go on from.
    front: Vec<u64>,
    /// A plane for each pass, of the cells that straight steps led to from the front.
    beside: Vec<u64>,
    /// The same for diagonal steps, if the grid has those.
    diagonally_beside: Vec<u64>,
}

impl Wave {
    /// Whether waves can move these units, and are quicker than a search. The first unit has the
    /// most points.
    pub fn is_best_for(rules: &Rules<'_>, units: &[Member]) -> bool {
        if !rules.pays_only_for_terrain() {
            return false;
        }
        let layout = &rules.map.layout;
        let points = units[0].points;
        let longest_range = all_distances(units).greatest();
        let passes = u64::from(points) + u64::from(longest_range) + 1;

        // Searches would visit about this many cells, but the whole map only once for each of a
        // few ranges.
        let most_steps = points / rules.cheapest_step();
        let radius = u64::from(most_steps.saturating_add(longest_range).min(layout.span()));
        let cells_around_units = units.len() as u64 * radius * radius;
        let cells = cells_around_units.min(4 * layout.slots() as u64);
        are_planes_quicker(rules.map, passes, cells)
    }

    /// Moves units of one group whose weapons have the same limits. They are sorted by falling
    /// points. Each distance needs a wave of the units that hit at it.
    pub fn move_units(&mut self, rules: &Rules<'_>, units: &[Member], attackers: &mut Attackers) {
        let limits = units[0].range.limits;
        for distance in all_distances(units).iter() {
            // If the same units hit one step nearer, their wave is still in the front.
            if !same_units_hit_nearer(units, distance) {
                let hitting = units.iter().filter(|unit| unit.range.contains(distance));
                self.send(&rules.map.layout, hitting);
            }
            bits::add(attackers.get_mut(Attack { limits, distance }), &self.front);
        }
    }

    /// Leaves in the front the cells where `units` may end. They are sorted by falling points.
    fn send<'a>(&mut self, layout: &CellLayout, units: impl Iterator<Item = &'a Member> + Clone) {
        let mut waiting = units.clone().peekable();
        let passes = waiting.peek().map_or(0, |unit| unit.points as usize);
        refill(&mut self.front, layout.words(), 0);
        grow(&mut self.beside, passes * layout.words());
        if layout.grid.has_diagonals() {
            grow(&mut self.diagonally_beside, passes * layout.words());
        }

        for pass in 0..passes {
            let points_left = passes - pass;
            while let Some(unit) = waiting.next_if(|unit| unit.points as usize == points_left) {
                bits::insert(&mut self.front, unit.at);
            }
            self.find_cells_beside_front(layout, pass);
            self.enter_cells_paid_for(layout, pass, passes);
        }

        bits::keep(&mut self.front, &self.masks.can_end);
        // To the masks, a unit's own cell is an ally's. But each may stay where it is.
        for unit in units {
            bits::insert(&mut self.front, unit.at);
        }
    }

    /// Records the cells that one step leads to from the front, in this pass.
    fn find_cells_beside_front(&mut self, layout: &CellLayout, pass: usize) {
        let words = self.front.len();
        let beside = &mut self.beside[pass * words..][..words];
        if self.masks.is_open_squares {
            shift_on_open_squares(layout, &self.front, beside);
            return;
        }

        let step = |direction| self.masks.step(layout, direction);
        match layout.neighbours {
            4 => {
                let steps: [Step<'_>; 4] = array::from_fn(step);
                shift(layout, &self.front, &steps, beside);
            }
            6 => {
                let steps: [Step<'_>; 6] = array::from_fn(step);
                shift(layout, &self.front, &steps, beside);
            }
            _ => {
                let straight_steps = DIAGONALS.map(|diagonal| step(diagonal - 1));
                shift(layout, &self.front, &straight_steps, beside);
                let diagonally_beside = &mut self.diagonally_beside[pass * words..][..words];
                shift(layout, &self.front, &DIAGONALS.map(step), diagonally_beside);
            }
        }
    }

    /// Adds to the front each cell that has been beside it for as many passes as the cell costs.
    fn enter_cells_paid_for(&mut self, layout: &CellLayout, pass: usize, passes: usize) {
        let words = self.front.len();
        let points_spent = pass + 1;
        for (entering, cells) in self.masks.by_cost.iter() {
            // Each pass finds again all that earlier ones did, so only the last must enter the
            // cells in zones of control.
            if entering.includes_zones && points_spent < passes {
                continue;
            }
            if let Some(earlier_pass) = points_spent.checked_sub(entering.cost.into()) {
                bits::add_masked(&mut self.front, &self.beside[earlier_pass * words..], cells);
            }
            if layout.grid.has_diagonals() {
                let cost = layout.grid.diagonal_cost(entering.cost.into());
                if let Some(earlier_pass) = points_spent.checked_sub(cost as usize) {
                    let beside = &self.diagonally_beside[earlier_pass * words..];
                    bits::add_masked(&mut self.front, beside, cells);
                }
            }
        }
    }
}

/// The distances at which any of the units hits.
fn all_distances(units: &[Member]) -> ByteSet {
    units
        .iter()
        .fold(ByteSet::EMPTY, |all, unit| all.union(unit.range.distances))
}

/// Whether the units that hit at a distance are just those that hit one step nearer.
fn same_units_hit_nearer(units: &[Member], distance: u32) -> bool {
    distance > 0
        && units
            .iter()
            .all(|unit| unit.range.contains(distance) == unit.range.contains(distance - 1))
}
