//! The search behind ranges and paths: Dijkstra's, or A*, on a ring of buckets.
//!
//! `run` is the loop, `estimate` is A*'s heuristic, and `trace` reads a path out of the costs.

mod estimate;
mod run;
mod trace;

use alloc::vec::Vec;
use core::{fmt, mem};

pub(crate) use self::estimate::Estimate;
use crate::CellSet;
use crate::bits::refill;
use crate::cell_layout::CellLayout;
use crate::goal::Aim;
use crate::rules::{MAX_STEP, Rules};

/// A step raises the cost by at most `MAX_STEP`, and on foot the estimate by no more, so buckets
/// this far apart are never in use together.
const BUCKETS: usize = (2 * MAX_STEP as usize).next_power_of_two();
/// The end of a bucket's list, and the cost of a position that was not reached.
const NONE: u32 = u32::MAX;

/// Is told now and then how many entries a search has made, and returns whether it should stop.
type ShouldStop<'a> = &'a mut dyn FnMut(usize) -> bool;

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
    /// The least cost found for each index.
    costs: Vec<u32>,
    /// The first `count` are the last search's. The rest is room to write without a branch.
    entries: Vec<Entry>,
    pub count: usize,
    /// The last entry put into each bucket. All are empty between searches.
    buckets: Vec<u32>,
    /// The positions reached at which the unit may not end.
    pub passed: CellSet,
    /// Steps that may be improvements, and that the rules have not been asked about. Each has its
    /// `from`, its `to`, its direction and the cost at `from`.
    candidates: Vec<[u32; 4]>,
    /// Whether the last search had to ask the rules about each step. If not, a step's cost
    /// depended only on the terrain entered.
    asks_rules: bool,
    /// The low byte has a bit for each direction in which a cheapest path enters each index. If it
    /// is 0, the only one is through a link, and the higher bytes hold the index of the link's
    /// start. Kept only if `asks_rules`, and not by `find_ranges`.
    ways_in: Vec<u32>,
    /// Whether the last search returned. A step rule may have panicked in the middle of it.
    has_returned: bool,
}

impl Search {
    /// Finds the cost of every position within one turn.
    pub fn find_range(&mut self, rules: &Rules<'_>) {
        self.start::<true, false>(rules, [(rules.start, 0)], true, None);
    }

    /// The same for several units at once, but no path can be traced afterwards. Each has a
    /// position, and a cost to start with that is below `MAX_STEP`.
    pub fn find_ranges(&mut self, rules: &Rules<'_>, starts: impl Iterator<Item = (usize, u32)>) {
        self.start::<false, false>(rules, starts, true, None);
    }

    /// Finds the cheapest position that meets `aim` in this turn, or else in any number. If there
    /// is none, and `stop` never said so, the search has found the cost of every position.
    pub fn find_aim(&mut self, rules: &Rules<'_>, aim: &Aim, stop: ShouldStop) -> Option<usize> {
        let mut seek = |is_one_turn| {
            self.start::<true, true>(rules, [(rules.start, 0)], is_one_turn, Some((aim, stop)))
        };
        // Without zones of control, the cheapest of all is also the cheapest in this turn.
        let this_turn = rules.obeys_zones().then(|| seek(true));
        this_turn.flatten().or_else(|| seek(false))
    }

    /// Forgets the last search.
    pub fn clear(&mut self) {
        for entry in &self.entries[..self.count] {
            self.costs[entry.at as usize] = NONE;
        }
        (self.layout, self.count) = Default::default();
    }

    pub fn cost(&self, at: usize) -> Option<u32> {
        Some(self.costs[at]).filter(|&cost| cost != NONE)
    }

    /// Each index reached and its cost, the start first.
    pub fn reached(&self) -> impl Iterator<Item = (usize, u32)> {
        let entries = self.entries[..self.count].iter();
        let costs = entries.map(|entry| (entry.at as usize, entry.cost));
        costs.filter(|&(at, cost)| self.costs[at] == cost)
    }

    /// Each index reached on which the unit may end.
    pub fn ends(&self) -> impl Iterator<Item = usize> {
        let reached = self.reached().map(|(at, _)| at);
        reached.filter(|&at| !self.passed.has(at))
    }

    /// Undoes the last search, makes an entry for each position to start from, and picks the
    /// version of [`run`](Self::run) that fits the rules.
    fn start<const TRACES: bool, const AIMS: bool>(
        &mut self,
        rules: &Rules<'_>,
        starts: impl IntoIterator<Item = (usize, u32)>,
        is_one_turn: bool,
        aim: Option<(&Aim, ShouldStop<'_>)>,
    ) -> Option<usize> {
        let layout = &rules.map.layout;
        self.clear();
        if !mem::take(&mut self.has_returned) || self.costs.len() < layout.slots() {
            refill(&mut self.costs, layout.slots(), NONE);
            refill(&mut self.ways_in, layout.slots(), 0);
            refill(&mut self.buckets, BUCKETS, NONE);
        }
        self.layout = *layout;
        self.passed.reset(layout);
        for (at, cost) in starts {
            self.costs[at] = self.costs[at].min(cost);
            make_room(&mut self.entries, self.count + 1);
            (self.entries[self.count].at, self.entries[self.count].cost) = (at as u32, cost);
            self.count += 1;
        }
        // An aim sets no limit on the cost, so only the rules refuse a step that no turn can pay.
        self.asks_rules = !rules.pays_only_for_terrain()
            || rules.map.grid().has_diagonals()
            || TRACES && rules.is_large()
            || rules.has_barriers
            || rules.obeys_zones()
            || AIMS && rules.terrain_costs().any(|cost| cost > rules.mover.points);
        match (rules.map.layout.neighbours, self.asks_rules) {
            (4, false) => self.run::<4, false, TRACES, AIMS>(rules, is_one_turn, aim),
            (4, true) => self.run::<4, true, TRACES, AIMS>(rules, is_one_turn, aim),
            (6, false) => self.run::<6, false, TRACES, AIMS>(rules, is_one_turn, aim),
            (6, true) => self.run::<6, true, TRACES, AIMS>(rules, is_one_turn, aim),
            _ => self.run::<8, true, TRACES, AIMS>(rules, is_one_turn, aim),
        }
    }
}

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
    fn a_search_leaves_no_cost_for_the_next() {
        let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0))).unwrap();
        map.place(0, (0, 0), Team(0)).unwrap();
        let class = MoveClass::new([(Terrain(0), 1)]);
        let mut search = Search::default();
        for points in (0..=8).rev() {
            search.find_range(&Rules::new(&map, 0, &class.points(points)).unwrap());
            for x in 0..9 {
                let cost = search.cost(map.index((x as i32, 0)).unwrap());
                assert_eq!(cost, (x <= points).then_some(x));
            }
        }
    }
}
