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
use crate::bits::{add, add_masked, all_ones, bit};
use crate::range::Limits;
use crate::{CellSet, Map, Range};

/// The cells that units may attack from.
#[derive(Clone, Default)]
pub(super) struct Strikers {
    /// For the weapons with some limits: for each distance in turn, a plane of the cells from which
    /// one hits at that distance. Those without planes are not in use.
    by_limits: Vec<(Limits, Vec<u64>)>,
    front: Plane,
    next: Plane,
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
        let words = map.layout.words();
        for place in 0..self.by_limits.len() {
            let (limits, planes) = &self.by_limits[place];
            let limits = *limits;
            if limits.needs_sight || !map.layout.is_convex() || planes.is_empty() {
                for (distance, plane) in (0..).zip(planes.chunks(words)) {
                    all_ones(plane).for_each(|from| map.add_ring(from, distance, limits, targets));
                }
                continue;
            }
            self.hit.clear();
            self.hit.resize(words, 0);
            if limits.vertical.is_some() {
                for (height, cells) in map.by_height.iter() {
                    map.by_height
                        .select(|it| limits.reaches(height, it), &mut self.allowed);
                    self.spread(map, place, cells);
                }
            } else {
                map.by_terrain.select(|_| true, &mut self.allowed);
                self.spread(map, place, &map.within_bounds);
            }
            (self.hit.iter().enumerate()).for_each(|(word, &bits)| targets.insert_word(word, bits));
        }
    }

    /// Adds to `hit` the `allowed` cells that are in range of those strikers that are on `cells`.
    fn spread(&mut self, map: &Map, place: usize, cells: &[u64]) {
        let (layout, words) = (&map.layout, map.layout.words());
        let Self { front, next, .. } = self;
        next.reset(words, layout.margin());
        for direction in 0..layout.offsets().len() {
            let pair =
                [direction, layout.grid.next_direction(direction)].map(|it| layout.offsets[it]);
            let mut planes = self.by_limits[place].1.rchunks_exact(words);
            front.reset(words, layout.margin());
            add_masked(front, planes.next().unwrap_or_default(), cells);
            for joining in planes {
                front.step(pair, &map.within_bounds, [joining, cells], next);
                mem::swap(front, next);
            }
            add_masked(&mut self.hit, front, &self.allowed);
        }
    }
}
