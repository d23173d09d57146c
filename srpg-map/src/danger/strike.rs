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

use alloc::vec::Vec;
use core::mem;

use super::plane::Plane;
use crate::bits::{add, add_masked, bit, ones, window};
use crate::range::Limits;
use crate::{CellSet, Map, Range};

/// Weapons with a vertical reach are spread once for each height on the map, up to this many.
const MAX_HEIGHTS: usize = 32;

/// The cells that units may attack from.
#[derive(Clone, Default)]
pub(super) struct Attackers {
    /// For the weapons with some limits: for each distance in turn, a plane of the cells from which
    /// one hits at that distance. Those without planes are not in use.
    by_limits: Vec<(Limits, Vec<u64>)>,
    fronts: [Plane; 2],
    /// The cells that may be hit.
    allowed: Vec<u64>,
    hit: Vec<u64>,
    /// The numbers of the words of one plane that are not 0.
    used: Vec<usize>,
}

impl Attackers {
    pub fn clear(&mut self) {
        self.by_limits.iter_mut().for_each(|it| it.1.clear());
    }

    /// Adds attackers with one range, on the cells of a plane.
    pub fn add_plane(&mut self, map: &Map, range: &Range, cells: &[u64]) {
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
            add(&mut planes[distance * words..], cells);
        }
    }

    /// Adds attackers with one range, at some indices.
    pub fn add_cells(&mut self, map: &Map, range: &Range, cells: impl Iterator<Item = usize>) {
        // `hit` is not in use until the strike, so it lends its memory.
        let mut plane = mem::take(&mut self.hit);
        plane.clear();
        plane.resize(map.layout.words(), 0);
        cells.for_each(|at| plane[at / 64] |= bit(at));
        self.add_plane(map, range, &plane);
        self.hit = plane;
    }

    /// Adds the cells that the attackers can hit.
    pub fn strike(&mut self, map: &Map, targets: &mut CellSet) {
        let (allowed, hit) = (&mut self.allowed, &mut self.hit);
        for (limits, planes) in self.by_limits.iter().filter(|it| !it.1.is_empty()) {
            hit.clear();
            hit.resize(map.layout.words(), 0);
            map.by_terrain.select(|_| true, allowed);
            let heights = limits.vertical.map_or(1, |_| map.by_height.len());
            if limits.needs_sight || heights > MAX_HEIGHTS || !map.layout.is_convex() {
                strike_one_by_one(map, *limits, planes, &mut self.used, [allowed, hit]);
            } else if heights == 1 {
                spread(map, planes, [allowed, allowed], &mut self.fronts, hit);
            } else {
                for (height, cells) in map.by_height.iter() {
                    let is_reached = |other| limits.reaches(height, other);
                    map.by_height.select(is_reached, allowed);
                    spread(map, planes, [cells, allowed], &mut self.fronts, hit);
                }
            }
            (hit.iter().enumerate()).for_each(|(word, &bits)| targets.insert_word(word, bits));
        }
    }
}

/// Adds to `hit` the cells of `to` that are in range of the attackers on the cells of `from`.
fn spread(
    map: &Map,
    planes: &[u64],
    [from, to]: [&[u64]; 2],
    [front, next]: &mut [Plane; 2],
    hit: &mut [u64],
) {
    let (layout, words) = (&map.layout, map.layout.words());
    next.reset(layout);
    for pair in layout.grid.direction_pairs() {
        let mut planes = planes.rchunks_exact(words);
        front.reset(layout);
        add_masked(front, planes.next().unwrap_or_default(), from);
        for joining in planes {
            let offsets = pair.map(|it| layout.offsets[it]);
            front.step(offsets, &map.within_bounds, [joining, from], next);
            mem::swap(front, next);
        }
        add_masked(hit, front, to);
    }
}

/// Tests each attack by itself, the shortest first, but only on cells that are still `allowed`.
/// A cell that is hit is taken out of those.
fn strike_one_by_one(
    map: &Map,
    limits: Limits,
    planes: &[u64],
    used: &mut Vec<usize>,
    [allowed, hit]: [&mut [u64]; 2],
) {
    let layout = &map.layout;
    for (distance, plane) in (0..).zip(planes.chunks(layout.words())) {
        used.clear();
        used.extend((0..plane.len()).filter(|&word| plane[word] != 0));
        for bearing in layout.grid.ring(distance).flatten() {
            let offset = layout.offset(bearing);
            for &word in &*used {
                let aimed_at = window(allowed, 64 * word as isize + offset);
                for from in ones(word, plane[word] & aimed_at) {
                    // The offset may have led off one side of the map, and into another row.
                    if let Some(to) = layout.follow(layout.cell(from), bearing) {
                        let bit = u64::from(map.meets(limits, from, to, bearing)) << (to % 64);
                        allowed[to / 64] &= !bit;
                        hit[to / 64] |= bit;
                    }
                }
            }
        }
    }
}
