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

use super::shift::shift;
use crate::bits::{add_masked, ones, refill, window};
use crate::grid::direction_pairs;
use crate::planes::Planes;
use crate::range::Limits;
use crate::{CellSet, Map};

/// Weapons with a vertical reach are spread once for each height on the map, up to this many.
const MAX_HEIGHTS: usize = 32;

/// The cells that units may attack from, by the limits of their weapons and a distance at which
/// those hit.
pub(super) type Attackers = Planes<(Limits, u32)>;

/// The planes that a strike works on.
#[derive(Clone, Default)]
pub(super) struct Strike {
    /// The cells that may be hit, and those that are.
    allowed: Vec<u64>,
    hit: Vec<u64>,
    /// Where the steps so far lead, and room for the next step.
    front: Vec<u64>,
    next: Vec<u64>,
    /// The words of one plane that have attackers.
    used: Vec<usize>,
}

impl Strike {
    /// Adds to `targets` the cells that the attackers can hit.
    pub fn add_targets(&mut self, map: &Map, attackers: &Attackers, targets: &mut CellSet) {
        let (heights, mut last_limits) = (map.by_height.iter().count(), None);
        for ((limits, _), _) in attackers.iter() {
            if last_limits.replace(limits) == Some(limits) {
                continue;
            }
            refill(&mut self.hit, map.layout.words(), 0);
            map.by_terrain.select(|_| true, &mut self.allowed);
            let needs_sight = limits.needs_sight && map.can_block_sight();
            let is_too_hilly = limits.vertical.is_some() && heights > MAX_HEIGHTS;
            if needs_sight || is_too_hilly || !map.layout.is_convex() {
                self.test_each_attack(map, attackers, limits);
            } else if limits.vertical.is_none() {
                self.spread(map, attackers, limits, &map.within_bounds);
            } else {
                for (height, cells) in map.by_height.iter() {
                    let is_reached = |other| limits.reaches(height, other);
                    map.by_height.select(is_reached, &mut self.allowed);
                    self.spread(map, attackers, limits, cells);
                }
            }
            (self.hit.iter().enumerate()).for_each(|(word, &bits)| targets.insert_word(word, bits));
        }
    }

    /// Finds what is in range of the attackers that have these limits, and are on one of `cells`.
    fn spread(&mut self, map: &Map, attackers: &Attackers, limits: Limits, cells: &[u64]) {
        refill(&mut self.next, cells.len(), 0);
        for pair in direction_pairs(map.layout.neighbours) {
            let steps = |it: usize| (map.layout.offsets[pair[it]], &map.within_bounds[..]);
            let longest_first = attackers.iter().rev();
            let mut planes = longest_first.filter(|(key, _)| key.0 == limits).peekable();
            refill(&mut self.front, cells.len(), 0);
            while let Some(((_, distance), joining)) = planes.next() {
                add_masked(&mut self.front, joining, cells);
                let next_distance = planes.peek().map_or(0, |&((_, distance), _)| distance);
                for _ in next_distance..distance {
                    shift::<2, true>(&map.layout, &self.front, steps, &mut self.next);
                    mem::swap(&mut self.front, &mut self.next);
                }
            }
            add_masked(&mut self.hit, &self.front, &self.allowed);
        }
    }

    /// Tests each attack by itself, the shortest first. A cell that is hit is no longer `allowed`.
    fn test_each_attack(&mut self, map: &Map, attackers: &Attackers, limits: Limits) {
        for ((_, distance), plane) in attackers.iter().filter(|(key, _)| key.0 == limits) {
            self.used.clear();
            (self.used).extend((0..plane.len()).filter(|&word| plane[word] != 0));
            for line in map.grid().ring(distance).flatten() {
                let offset = line.sum(&map.layout.compass);
                for &word in &self.used {
                    let aimed_at = window(&self.allowed, 64 * word as isize + offset);
                    for from in ones(word, plane[word] & aimed_at) {
                        if let Some(to) = map.layout.follow(from, line) {
                            let bit = u64::from(map.meets(limits, from, to, line)) << (to % 64);
                            self.allowed[to / 64] &= !bit;
                            self.hit[to / 64] |= bit;
                        }
                    }
                }
            }
        }
    }
}
