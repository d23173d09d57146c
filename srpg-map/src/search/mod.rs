//! The search behind ranges and paths: Dijkstra's, or A*, on a ring of buckets.

mod aim;
mod by_turns;
mod estimate;
mod run;
mod trace;

use alloc::vec::Vec;
use core::{fmt, mem};

pub(crate) use self::aim::Aim;
pub(crate) use self::by_turns::{Mode, TurnSearch};
use crate::cell_layout::CellLayout;
use crate::rules::{MAX_STEP, Rules};
use crate::{CellSet, MAX_CELLS, MAX_SIDE};

/// No cost, with its estimate added, is above this.
const MAX_COST: u32 = MAX_STEP * (MAX_CELLS + 4 * MAX_SIDE) as u32;
/// A step raises the cost by at most `MAX_STEP` and the estimate by no more, so buckets this far
/// apart are never in use together.
const BUCKETS: usize = (2 * MAX_STEP as usize).next_power_of_two();
/// The end of a bucket's list.
const NONE: u32 = u32::MAX;

/// How far a search goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Horizon {
    /// As far as one turn's points and the zones of control allow.
    OneTurn,
    /// As far as any number of turns allow.
    Endless,
}

/// Is told now and then how many entries a search has made, and returns whether it should stop.
pub(crate) type ShouldStop<'a> = &'a mut dyn FnMut(usize) -> bool;

/// A position to search from, and its cost.
type Start = (usize, u32);

/// A way to a position that was the cheapest when it was found.
#[derive(Clone, Copy, Default)]
struct Entry {
    at: u32,
    cost: u32,
    /// The entry before this one in its bucket.
    next: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Search {
    pub layout: CellLayout,
    /// `stamp` plus the cost, for each index that the last search reached. Earlier searches left
    /// only lower numbers, so nothing is cleared between them.
    labels: Vec<u32>,
    stamp: u32,
    /// The stamp for the next search. It is 0, which clears everything, until a search has run
    /// to its end, for a step rule may panic in the middle of one.
    next_stamp: u32,
    /// Whether the last search kept what [`trace`](Self::trace) needs.
    is_traceable: bool,
    /// A bit for each direction in which a cheapest path enters each index, or 0 if the only one is
    /// through a link. Kept only if `is_traceable` and `asks_rules`.
    ways_in: Vec<u8>,
    /// The `to` and `from` of each link that improved a cost, in order.
    links_taken: Vec<(usize, usize)>,
    /// Steps that may be improvements, and that the rules have not been asked about. Each has its
    /// `from`, its `to`, its direction and the cost at `from`.
    candidates: Vec<[u32; 4]>,
    /// Whether the last search had to ask the rules about each step. If not, a step's cost
    /// depended only on the cell entered.
    asks_rules: bool,
    /// The first `count` are the last search's. The rest is room to write without a branch.
    entries: Vec<Entry>,
    count: usize,
    buckets: Vec<u32>,
    /// The cells reached on which the unit may not end.
    passed: CellSet,
}

impl Search {
    /// Finds the cost of every position within one turn.
    pub fn flood(&mut self, rules: &Rules<'_>) {
        self.prepare(&rules.map.layout, [(rules.start, 0)], true);
        self.dispatch::<false>(rules, Horizon::OneTurn, &Aim::on(0), &mut |_| false);
    }

    /// The same for several units at once, but no path can be traced afterwards. Each has a
    /// position, and a cost to start with that is below `MAX_STEP`.
    pub fn flood_from(&mut self, rules: &Rules<'_>, starts: impl IntoIterator<Item = Start>) {
        self.prepare(&rules.map.layout, starts, false);
        self.dispatch::<false>(rules, Horizon::OneTurn, &Aim::on(0), &mut |_| false);
    }

    /// Finds the position at which the cheapest path ends. If there is none, and `should_stop`
    /// never said so, the search has found the cost of every position within its horizon.
    pub fn seek(
        &mut self,
        rules: &Rules<'_>,
        horizon: Horizon,
        aim: &Aim,
        should_stop: ShouldStop<'_>,
    ) -> Option<usize> {
        self.prepare(&rules.map.layout, [(rules.start, 0)], true);
        self.dispatch::<true>(rules, horizon, aim, should_stop)
    }

    /// Forgets the last search.
    pub fn clear(&mut self) {
        (self.layout, self.count) = Default::default();
    }

    /// About how many positions the last search reached.
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn cost(&self, at: usize) -> Option<u32> {
        self.labels[at].checked_sub(self.stamp)
    }

    #[inline]
    pub fn can_end(&self, at: usize) -> bool {
        !self.passed.has(at)
    }

    /// Each index reached and its cost, the start first.
    #[inline]
    pub fn reached(&self) -> impl Iterator<Item = (usize, u32)> {
        let entries = self.entries[..self.count].iter();
        let costs = entries.map(|entry| (entry.at as usize, entry.cost));
        costs.filter(|&(at, cost)| self.labels[at] == self.stamp + cost)
    }

    /// Each index reached on which the unit may end.
    #[inline]
    pub fn ends(&self) -> impl Iterator<Item = usize> {
        self.reached()
            .map(|(at, _)| at)
            .filter(|&at| self.can_end(at))
    }

    #[inline]
    fn prepare(
        &mut self,
        layout: &CellLayout,
        starts: impl IntoIterator<Item = Start>,
        trace: bool,
    ) {
        self.stamp = mem::take(&mut self.next_stamp);
        if !(1..u32::MAX - MAX_COST).contains(&self.stamp) {
            self.stamp = 1;
            self.labels.fill(0);
            self.buckets.clear();
            self.buckets.resize(BUCKETS, NONE);
        }
        if self.labels.len() < layout.slots() {
            self.labels.resize(layout.slots(), 0);
            self.ways_in.resize(layout.slots(), 0);
        }
        (self.layout, self.count, self.is_traceable) = (*layout, 0, trace);
        self.passed.reset(layout);
        self.links_taken.clear();
        for (at, cost) in starts {
            self.labels[at] = self.stamp + self.cost(at).map_or(cost, |known| known.min(cost));
            make_room(&mut self.entries, self.count + 1);
            (self.entries[self.count].at, self.entries[self.count].cost) = (at as u32, cost);
            self.count += 1;
        }
    }

    fn dispatch<const HAS_AIM: bool>(
        &mut self,
        rules: &Rules<'_>,
        horizon: Horizon,
        aim: &Aim,
        should_stop: ShouldStop<'_>,
    ) -> Option<usize> {
        self.asks_rules = !rules.pays_only_for_terrain()
            || rules.map.grid().has_diagonals()
            || rules.has_barriers
            || rules.obeys_zones()
            || horizon == Horizon::Endless
                && rules.terrain_costs().any(|cost| cost > rules.mover.points);
        let run = match (rules.map.layout.offsets().len(), self.asks_rules) {
            (4, false) => Self::run::<4, false, HAS_AIM>,
            (4, true) => Self::run::<4, true, HAS_AIM>,
            (6, false) => Self::run::<6, false, HAS_AIM>,
            (6, true) => Self::run::<6, true, HAS_AIM>,
            _ => Self::run::<8, true, HAS_AIM>,
        };
        run(self, rules, horizon, aim, should_stop)
    }
}

#[inline]
fn make_room<T: Clone + Default>(items: &mut Vec<T>, length: usize) {
    if items.len() < length {
        items.resize(2 * length, T::default());
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let costs = self.reached().map(|it| (self.layout.cell(it.0), it.1));
        f.debug_map().entries(costs).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Grid, Map, MoveClass, Team, Terrain};

    #[test]
    fn costs_stay_right_while_the_stamp_wraps() {
        let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0))).unwrap();
        map.place(0, (0, 0), Team(0)).unwrap();
        let class = MoveClass::new([(Terrain(0), 1)]);
        let mut search = Search::default();
        search.flood(&Rules::new(&map, 0, &class.points(8)).unwrap());
        search.next_stamp = u32::MAX - MAX_COST - 12;
        for points in (0..=8).rev() {
            search.flood(&Rules::new(&map, 0, &class.points(points)).unwrap());
            for x in 0..9 {
                let cost = search.cost(map.index((x as i32, 0)).unwrap());
                assert_eq!(cost, (x <= points).then_some(x));
            }
        }
        assert!(search.stamp < 100, "the stamp did not wrap");
    }
}
