//! What can be hit from many cells, 64 at a time.
//!
//! Any `n` steps in two neighbouring directions end at a distance of exactly `n`. So for each such
//! pair of directions, the strikers with the longest distance set out first, and the others join
//! them as the distance falls.
//!
//! ```text
//! S 1 2 3    East and south from S. After 3 steps, the plane holds the cells marked 3.
//! 1 2 3 .    The other three pairs of directions complete the ring.
//! 2 3 . .
//! 3 . . .
//! ```

use alloc::vec::Vec;
use core::mem;

use super::plane::Plane;
use crate::bits::{add, add_masked, bit, ones, window};
use crate::range::Limits;
use crate::{CellSet, Map, Range};

/// The cells that units may attack from.
#[derive(Clone, Default)]
pub(super) struct Strikers {
    /// For the weapons with some limits: for each distance in turn, a plane of the cells from which
    /// one hits at that distance. Those without planes are not in use.
    by_limits: Vec<(Limits, Vec<u64>)>,
    fronts: [Plane; 2],
    /// The cells that may be hit.
    allowed: Vec<u64>,
    hit: Vec<u64>,
}

impl Strikers {
    pub fn clear(&mut self) {
        self.by_limits
            .iter_mut()
            .for_each(|(_, planes)| planes.clear());
    }

    /// Adds the cells in some words of a plane, which start at word number `first`.
    pub fn add_words(&mut self, map: &Map, range: &Range, first: usize, cells: &[u64]) {
        let (limits, words) = (map.limits_of(range), map.layout.words());
        let is_usable = |it: &(Limits, Vec<u64>)| it.0 == limits || it.1.is_empty();
        let place = self
            .by_limits
            .iter()
            .position(is_usable)
            .unwrap_or_else(|| {
                self.by_limits.push(Default::default());
                self.by_limits.len() - 1
            });
        self.by_limits[place].0 = limits;
        let planes = &mut self.by_limits[place].1;
        for distance in range.distances.iter().map(|it| it as usize) {
            planes.resize(planes.len().max((distance + 1) * words), 0);
            add(&mut planes[distance * words + first..], cells);
        }
    }

    pub fn add_cells(&mut self, map: &Map, range: &Range, cells: impl Iterator<Item = usize>) {
        let mut plane = mem::take(&mut self.hit);
        plane.clear();
        plane.resize(map.layout.words(), 0);
        cells.for_each(|at| plane[at / 64] |= bit(at));
        self.add_words(map, range, 0, &plane);
        self.hit = plane;
    }

    /// Adds the cells that the strikers can hit.
    pub fn strike(&mut self, map: &Map, targets: &mut CellSet) {
        let Self {
            by_limits,
            allowed,
            hit,
            ..
        } = self;
        if by_limits.iter().all(|it| it.1.is_empty()) {
            return; // A few units on a large map should not pay for its size.
        }
        hit.clear();
        hit.resize(map.layout.words(), 0);
        for (limits, planes) in by_limits.iter().filter(|it| !it.1.is_empty()) {
            if limits.needs_sight || !map.layout.is_convex() {
                map.by_terrain.select(|_| true, allowed);
                strike_one_by_one(map, *limits, planes, allowed, hit);
            } else if limits.vertical.is_some() {
                for (height, cells) in map.by_height.iter() {
                    map.by_height
                        .select(|it| limits.reaches(height, it), allowed);
                    spread(map, planes, cells, &mut self.fronts, |front| {
                        add_masked(hit, front, allowed)
                    });
                }
            } else {
                map.by_terrain.select(|_| true, allowed);
                spread(map, planes, allowed, &mut self.fronts, |front| {
                    add_masked(hit, front, allowed)
                });
            }
        }
        (hit.iter().enumerate()).for_each(|(word, &bits)| targets.insert_word(word, bits));
    }
}

/// Gives `visit` the cells that are in range of those strikers that are on `cells`, in parts.
fn spread(
    map: &Map,
    planes: &[u64],
    cells: &[u64],
    [front, next]: &mut [Plane; 2],
    mut visit: impl FnMut(&[u64]),
) {
    let (layout, words) = (&map.layout, map.layout.words());
    next.reset(words, layout.margin());
    for pair in layout.grid.direction_pairs() {
        let mut planes = planes.rchunks_exact(words);
        front.reset(words, layout.margin());
        add_masked(front, planes.next().unwrap_or_default(), cells);
        for joining in planes {
            let offsets = pair.map(|it| layout.offsets[it]);
            front.step(offsets, &map.within_bounds, [joining, cells], next);
            mem::swap(front, next);
        }
        visit(front);
    }
}

/// Tests each attack by itself, the shortest first, but only on cells that are still `safe`.
fn strike_one_by_one(map: &Map, limits: Limits, planes: &[u64], safe: &mut [u64], hit: &mut [u64]) {
    let layout = &map.layout;
    for (distance, plane) in (0..).zip(planes.chunks(layout.words())) {
        for bearing in layout.grid.ring(distance).flatten() {
            let offset = layout.offset(bearing);
            for (word, &strikers) in plane.iter().enumerate() {
                for from in ones(word, strikers & window(safe, 64 * word as isize + offset)) {
                    // The offset may have led off one side of the map, and into another row.
                    if let Some(to) = layout.follow(layout.cell(from), bearing) {
                        let bit = u64::from(map.meets(limits, from, to, bearing)) << (to % 64);
                        (safe[to / 64], hit[to / 64]) = (safe[to / 64] & !bit, hit[to / 64] | bit);
                    }
                }
            }
        }
    }
}
