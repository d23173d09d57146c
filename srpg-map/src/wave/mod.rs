//! The danger zone, 64 cells at a time.
//!
//! Shifting a plane by a direction's offset moves every cell in it one step, so one wave finds
//! the joint move range of a whole group of units.

mod ground;
mod plane;

use alloc::vec::Vec;
use core::{fmt, mem, ops};

use self::ground::Ground;
use self::plane::{Plane, add, add_masked};
use crate::frame::Frame;
use crate::rules::Rules;
use crate::{CellSet, Grid, Map, Range};

/// The most words that a wave's planes may take. Longer moves on larger maps use the search.
const MAX_WORDS: u64 = 1 << 20;
/// About how many words a wave handles in the time that the search takes for one cell.
const WORDS_PER_CELL: u64 = 8;

/// A unit among others that move by the same rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub at: usize,
    pub points: u32,
    pub range: Range,
}

impl Member {
    /// The rules of its `kind`, for this one unit.
    pub fn rules<'a>(&self, kind: &Rules<'a>) -> Rules<'a> {
        let mut rules = *kind;
        (rules.start, rules.mover.points) = (self.at, self.points);
        rules
    }
}

/// The distances at which any of them hits.
fn distances(members: &[Member]) -> Range {
    members
        .iter()
        .fold(Range::default(), |all, member| all.union(&member.range))
}

#[derive(Clone, Default)]
pub(crate) struct Wave {
    ground: Ground,
    /// The index and the points of each unit in the current wave.
    units: Vec<(usize, usize)>,
    /// The most points that one of them has.
    points: usize,
    /// The cells that a unit can have entered, and may go on from.
    front: Plane,
    next: Plane,
    /// For each number of points spent in turn, the cells beside the front.
    beside: Vec<u64>,
    /// For each distance in turn, the cells where a unit that hits at that distance may end.
    strikers: Vec<u64>,
}

impl Wave {
    /// Whether all that counts for a unit can be said with planes.
    #[inline]
    pub fn can_carry(rules: &Rules<'_>, range: &Range) -> bool {
        rules.map.frame.offsets().len() < 8
            && rules.map.frame.is_convex()
            && rules.mover.step_rule.is_none()
            && (!range.needs_sight || rules.map.opaque.is_empty())
    }

    /// Whether waves are quicker than a search from each of these units.
    pub fn pays(rules: &Rules<'_>, members: &[Member]) -> bool {
        let frame = &rules.map.frame;
        let points = u64::from(members.iter().map(|it| it.points).max().unwrap_or(0));
        let longest = u64::from(distances(members).longest());
        let steps = points / u64::from(rules.terrain_costs().min().unwrap_or(1));
        let radius = (steps + longest).min(frame.span().into());
        let cells = members.len() as u64 * radius * radius;
        (points + longest + 1) * frame.words() as u64 <= MAX_WORDS.min(cells * WORDS_PER_CELL)
    }

    /// Moves units that differ only in cell, points and range. `before` has the rules of the last
    /// ones that were sent on this map.
    ///
    /// Each distance needs a wave of the units that hit at it, but distances that the same units
    /// have share one.
    pub fn send(&mut self, rules: &Rules<'_>, members: &[Member], before: Option<&Rules<'_>>) {
        self.ground.survey(rules, before);
        let mut left = distances(members);
        while let Some(distance) = { left.distances().next() } {
            let mut shared = left;
            self.units.clear();
            for member in members {
                if member.range.contains(distance) {
                    self.units.push((member.at, member.points as usize));
                    shared = shared.intersection(&member.range);
                } else {
                    shared = shared.difference(&member.range);
                }
            }
            self.send_units(&rules.map.frame, &shared);
            left = left.difference(&shared);
        }
    }

    fn send_units(&mut self, frame: &Frame, range: &Range) {
        self.points = self
            .units
            .iter()
            .map(|&(_, points)| points)
            .max()
            .unwrap_or(0);
        let stretch = self.stretch(frame);
        self.advance(frame, stretch.clone());
        self.next.fill(0);
        add_masked(
            &mut self.next,
            &self.front,
            &self.ground.can_end[stretch.start..],
        );
        self.units
            .iter()
            .for_each(|&(at, _)| self.next.insert(at - 64 * stretch.start));
        let words = frame.words();
        for distance in range.distances().map(|distance| distance as usize) {
            self.strikers
                .resize(self.strikers.len().max((distance + 1) * words), 0);
            add(
                &mut self.strikers[distance * words + stretch.start..],
                &self.next,
            );
        }
    }

    /// Adds the cells that the groups sent so far can hit, and forgets those groups.
    ///
    /// Any `n` steps in two neighbouring directions end at a distance of exactly `n`. So for each
    /// such pair the furthest strikers set out first, and the others join as the distance falls.
    pub fn strike(&mut self, map: &Map, targets: &mut CellSet) {
        let (offsets, words) = (map.frame.offsets(), map.frame.words());
        let Some((hit, further)) = self.strikers.split_at_mut_checked(words) else {
            return;
        };
        self.front.reset(words, map.frame.margin());
        self.next.reset(words, map.frame.margin());
        for (way, &offset) in offsets.iter().enumerate() {
            for strikers in further.rchunks_exact(words) {
                add(&mut self.front, strikers);
                let pair = [offset, offsets[(way + 1) % offsets.len()]];
                self.front.step(pair, &map.bounds_bits, &mut self.next);
                mem::swap(&mut self.front, &mut self.next);
            }
            add(hit, &self.front);
            self.front.fill(0);
        }
        map.terrain_bits
            .iter()
            .for_each(|(_, cells)| add_masked(&mut self.front, hit, cells));
        self.front
            .iter()
            .enumerate()
            .for_each(|(word, &bits)| targets.insert_word(word, bits));
        self.strikers.clear();
    }

    /// The words that the group cannot move out of, in whole vectors.
    fn stretch(&self, frame: &Frame) -> ops::Range<usize> {
        let reach = self.points * frame.longest_offset();
        let indices = self.units.iter().map(|&(at, _)| at);
        let (first, last) = (
            indices.clone().min().unwrap_or(0),
            indices.max().unwrap_or(0),
        );
        first.saturating_sub(reach) / 256 * 4..frame.words().min((last + reach) / 256 * 4 + 4)
    }

    /// Leaves in `front` the cells of `stretch` that the group can enter.
    fn advance(&mut self, frame: &Frame, stretch: ops::Range<usize>) {
        let Self {
            ground,
            units,
            front,
            next,
            beside,
            points,
            ..
        } = self;
        let (first, words) = (stretch.start, stretch.len());
        let grow = match frame.grid {
            Grid::Hex(_) => Plane::grow::<true, 2>,
            Grid::Staggered(_) => Plane::grow::<false, 2>,
            _ => Plane::grow::<true, 1>,
        };
        front.reset(words, frame.margin());
        next.reset(words, frame.margin());
        beside.resize(beside.len().max(*points * frame.words()), 0);
        for spent in 0..*points {
            // A unit with fewer points sets out later, so that all run out together.
            for &(at, _) in units.iter().filter(|&&(_, own)| own == *points - spent) {
                front.insert(at - 64 * first);
            }
            for (place, cost) in ground.costs.iter().enumerate().skip(1) {
                if let Some(before) = (spent + 1).checked_sub(*cost) {
                    let cells = &ground.cells[place * frame.words() + first..];
                    add_masked(next, &beside[before * words..], cells);
                }
            }
            // Each pass finds again all that earlier ones did, so the last can let zones be.
            let kept = if spent + 1 < *points {
                &ground.can_leave
            } else {
                &ground.can_enter
            };
            let masks = [&ground.cells[first..], &kept[first..]];
            grow(
                front,
                &frame.offsets[1..],
                masks,
                &mut beside[spent * words..],
                next,
            );
            mem::swap(front, next);
        }
    }
}

impl fmt::Debug for Wave {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wave").finish_non_exhaustive()
    }
}
