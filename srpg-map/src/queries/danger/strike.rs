//! What can be hit from many cells, 64 at a time.
//!
//! Any `n` steps in two neighbouring directions end at a distance of exactly `n`. So for each such
//! pair of directions, the attackers with the longest distance set out first, and the others join
//! them as the distance falls.
//!
//! ```text
//! S 1 2 3    East and south from S. After 3 steps, the plane holds the cells marked 3.
//! 1 2 3 .    The other three pairs of directions complete the ring.
//! 2 3 . .
//! 3 . . .
//! ```
//!
//! Steps cannot tell whether an attack has a line of sight, so such attacks are tested one by one.

use alloc::vec::Vec;
use core::mem;

use super::shift::{Step, shift};
use crate::board::Map;
use crate::geometry::Line;
use crate::geometry::lattice::direction_pairs;
use crate::rules::Limits;
use crate::storage::{IndexSet, Planes, bits, refill};

/// Weapons with a vertical reach are spread once for each height on the map, up to this many.
const MAX_HEIGHTS: usize = 32;

/// One distance at which a weapon with these limits hits.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Attack {
    pub limits: Limits,
    pub distance: u32,
}

/// The cells that each attack can be made from.
pub(super) type Attackers = Planes<Attack>;

/// The planes that a strike works on.
#[derive(Clone, Default)]
pub(super) struct Strike {
    /// The cells that may be hit.
    allowed: Vec<u64>,
    /// The cells that are hit.
    hit: Vec<u64>,
    /// Where the steps so far lead.
    front: Vec<u64>,
    /// Room for the next front.
    next_front: Vec<u64>,
    /// The numbers of the words of one plane that have attackers.
    used_words: Vec<usize>,
}

impl Strike {
    /// Adds to `targets` the cells that the attackers can hit.
    pub fn add_targets(&mut self, map: &Map, attackers: &Attackers, targets: &mut IndexSet) {
        // The attacks are sorted by their limits. All that share limits are handled together.
        let mut last_limits = None;
        for (attack, _) in attackers.iter() {
            if last_limits != Some(attack.limits) {
                self.find_hits(map, attackers, attack.limits);
                targets.insert_plane(&self.hit);
                last_limits = Some(attack.limits);
            }
        }
    }

    /// Makes `hit` the cells that the attacks with these limits hit.
    fn find_hits(&mut self, map: &Map, attackers: &Attackers, limits: Limits) {
        refill(&mut self.hit, map.layout.words(), 0);
        map.by_terrain.select_all(&mut self.allowed);

        let needs_sight = limits.needs_sight && map.can_block_sight();
        let is_too_hilly = limits.vertical.is_some() && map.by_height.iter().count() > MAX_HEIGHTS;
        if needs_sight || is_too_hilly || !map.layout.is_convex() {
            self.test_each_attack(map, attackers, limits);
        } else if limits.vertical.is_none() {
            self.spread(map, attackers, limits, &map.within_bounds);
        } else {
            for (height, cells) in map.by_height.iter() {
                map.by_height
                    .select(|other| limits.reaches(height, other), &mut self.allowed);
                self.spread(map, attackers, limits, cells);
            }
        }
    }

    /// Finds what is in range of the attackers that have these limits, and are on one of `cells`.
    fn spread(&mut self, map: &Map, attackers: &Attackers, limits: Limits, cells: &[u64]) {
        let layout = &map.layout;
        refill(&mut self.next_front, cells.len(), 0);
        for directions in direction_pairs(layout.neighbours) {
            let steps = directions.map(|direction| Step {
                offset: layout.offsets[direction],
                open: &map.within_bounds,
            });
            refill(&mut self.front, cells.len(), 0);

            // How many more steps the attackers in the front have to take.
            let mut steps_left = 0;
            for (attack, joining) in attackers.iter().rev() {
                if attack.limits != limits {
                    continue;
                }
                for _ in attack.distance..steps_left {
                    self.advance_front(map, &steps);
                }
                bits::add_masked(&mut self.front, joining, cells);
                steps_left = attack.distance;
            }
            for _ in 0..steps_left {
                self.advance_front(map, &steps);
            }
            bits::add_masked(&mut self.hit, &self.front, &self.allowed);
        }
    }

    fn advance_front(&mut self, map: &Map, steps: &[Step<'_>; 2]) {
        shift(&map.layout, &self.front, steps, &mut self.next_front);
        mem::swap(&mut self.front, &mut self.next_front);
    }

    /// Tests each attack by itself, the shortest first.
    fn test_each_attack(&mut self, map: &Map, attackers: &Attackers, limits: Limits) {
        for (attack, plane) in attackers.iter() {
            if attack.limits != limits {
                continue;
            }
            self.used_words.clear();
            self.used_words
                .extend((0..plane.len()).filter(|&word| plane[word] != 0));
            for line in map.grid().ring(attack.distance).flatten() {
                self.test_line(map, plane, limits, line);
            }
        }
    }

    /// Tests the attack along one line from each of the `attackers`. A cell that is hit is taken out
    /// of `allowed`, so that it is not tested again.
    fn test_line(&mut self, map: &Map, attackers: &[u64], limits: Limits, line: Line) {
        let offset = line.sum(&map.layout.compass_offsets);
        for &word in &self.used_words {
            let has_target = bits::window(&self.allowed, 64 * word as isize + offset);
            for from in bits::ones(word, attackers[word] & has_target) {
                let Some(to) = map.layout.follow(from, line) else {
                    continue;
                };
                // A miss writes no bit, which is quicker than a branch that is hard to predict.
                let is_hit = map.is_within_limits(limits, from, to, line);
                let bit = u64::from(is_hit) << (to % 64);
                self.allowed[to / 64] &= !bit;
                self.hit[to / 64] |= bit;
            }
        }
    }
}
