//! The search behind ranges and paths: Dijkstra's, or A*, on a ring of buckets.
//!
//! Each bucket lists the positions whose cost, plus its estimate, is one number. The search takes
//! a batch from the lowest bucket, offers a step from each to its neighbours, and files the offers
//! that are improvements in their buckets. Making offers has no branch that depends on the map.

mod aim;
mod by_turns;
mod estimate;
mod trace;

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::{array, fmt, mem};

pub(crate) use self::aim::Aim;
pub(crate) use self::by_turns::{Question, TurnSearch};
use self::estimate::Estimate;
use crate::cell_layout::CellLayout;
use crate::grid::directions;
use crate::mover::BARRED;
use crate::rules::{Access, LINK, MAX_STEP, Rules};
use crate::{CellSet, CellStatus, MAX_CELLS, MAX_SIDE};

/// No cost, with its estimate added, is above this.
const MAX_COST: u32 = MAX_STEP * (MAX_CELLS + 4 * MAX_SIDE) as u32;
/// A step raises the cost by at most `MAX_STEP` and the estimate by no more, so buckets this far
/// apart are never in use together.
const BUCKETS: usize = (2 * MAX_STEP as usize).next_power_of_two();
/// The most entries that are taken from a bucket before their offers are filed.
const BATCH: usize = 16;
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
pub(crate) type Watch<'a> = &'a mut dyn FnMut(usize) -> bool;

#[derive(Clone, Copy, Default)]
struct Entry {
    at: u32,
    cost: u32,
    /// The entry before this one in its bucket.
    next: u32,
}

/// A step that may be an improvement, and that the rules have not been asked about.
#[derive(Clone, Copy, Default)]
struct Offer {
    from: u32,
    to: u32,
    /// The cost at `from`.
    cost: u32,
    direction: u32,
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
    /// A bit for each direction in which a cheapest path enters each index, or 0 if the only one is
    /// through a link. Kept only if `ruled`.
    ways_in: Vec<u8>,
    /// The `to` and `from` of each link that improved a cost, in order.
    links_taken: Vec<(usize, usize)>,
    offers: Vec<Offer>,
    /// Whether the last search had to ask the rules about each step. If not, a step's cost
    /// depended only on the cell entered.
    ruled: bool,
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
        self.flood_from(rules, [(rules.start, 0)]);
    }

    /// The same for several units at once. Each has a position, and a cost to start with that is
    /// below `MAX_STEP`.
    pub fn flood_from(
        &mut self,
        rules: &Rules<'_>,
        starts: impl IntoIterator<Item = (usize, u32)>,
    ) {
        self.prepare(&rules.map.layout, starts);
        self.dispatch::<false>(rules, Horizon::OneTurn, &Aim::on(0), &mut |_| false);
    }

    /// Finds the position at which the cheapest path ends. If there is none, and `watch` has not
    /// stopped the search, it has found the cost of every position within its horizon.
    pub fn seek(
        &mut self,
        rules: &Rules<'_>,
        horizon: Horizon,
        aim: &Aim,
        watch: Watch<'_>,
    ) -> Option<usize> {
        self.prepare(&rules.map.layout, [(rules.start, 0)]);
        self.dispatch::<true>(rules, horizon, aim, watch)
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
        let entries = self.entries[..self.count]
            .iter()
            .map(|entry| (entry.at as usize, entry.cost));
        entries.filter(|&(at, cost)| self.labels[at] == self.stamp + cost)
    }

    /// Each index reached on which the unit may end.
    #[inline]
    pub fn ends(&self) -> impl Iterator<Item = usize> {
        self.reached()
            .map(|(at, _)| at)
            .filter(|&at| self.can_end(at))
    }

    #[inline]
    fn prepare(&mut self, layout: &CellLayout, starts: impl IntoIterator<Item = (usize, u32)>) {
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
        (self.layout, self.count) = (*layout, 0);
        self.passed.reset(layout);
        self.links_taken.clear();
        for (at, cost) in starts {
            self.labels[at] = self.stamp + self.cost(at).map_or(cost, |known| known.min(cost));
            make_room(&mut self.entries, self.count + 1);
            (self.entries[self.count].at, self.entries[self.count].cost) = (at as u32, cost);
            self.count += 1;
        }
    }

    fn dispatch<const AIMED: bool>(
        &mut self,
        rules: &Rules<'_>,
        horizon: Horizon,
        aim: &Aim,
        watch: Watch<'_>,
    ) -> Option<usize> {
        self.ruled = !rules.pays_only_for_terrain()
            || rules.map.grid().has_diagonals()
            || rules.has_barriers
            || rules.heeds_zones()
            || horizon == Horizon::Endless
                && rules.terrain_costs().any(|cost| cost > rules.mover.points);
        let run = match (rules.map.layout.offsets().len(), self.ruled) {
            (4, false) => Self::run::<4, false, AIMED>,
            (4, true) => Self::run::<4, true, AIMED>,
            (6, false) => Self::run::<6, false, AIMED>,
            (6, true) => Self::run::<6, true, AIMED>,
            _ => Self::run::<8, true, AIMED>,
        };
        run(self, rules, horizon, aim, watch)
    }

    /// The search itself, on a grid with `N` neighbours. Unless it is `RULED`, the terrain's cost
    /// is the whole cost of a step.
    #[inline(never)]
    fn run<const N: usize, const RULED: bool, const AIMED: bool>(
        &mut self,
        rules: &Rules<'_>,
        horizon: Horizon,
        aim: &Aim,
        watch: Watch<'_>,
    ) -> Option<usize> {
        // Copies and slices of known length stay in registers.
        let (layout, stamp, starts) = (&{ rules.map.layout }, self.stamp, self.count as u32);
        let tiles = &rules.map.tiles[..];
        // The least that a step onto each terrain costs. A large unit may not enter its new position.
        let least_costs = if RULED && rules.is_large() {
            &[1; 256]
        } else {
            &rules.mover.class.costs
        };
        let (labels, buckets) = (
            &mut self.labels[..tiles.len()],
            &mut self.buckets[..BUCKETS],
        );
        let offsets: [isize; N] = array::from_fn(|way| layout.offsets[way] as isize);
        let links = if RULED { rules.map.links[0].len() } else { 0 };
        let most_offers = BATCH * N + links * BATCH.min(self.count);
        // A plain search with an aim is always endless, and is quicker for knowing so.
        let too_dear = u64::from(match horizon {
            Horizon::OneTurn if RULED || !AIMED => rules.mover.points.min(MAX_COST) + 1,
            _ => BARRED,
        });
        // Only one unit's search is traced, and needs to know of ways that are equally cheap.
        let ties = u64::from(RULED && starts == 1);
        let estimate = if AIMED {
            Estimate::new(rules, aim)
        } else {
            Estimate::default()
        };
        let rest = |at| {
            if AIMED {
                estimate.from(layout, N, at)
            } else {
                0
            }
        };
        // On open ground a whole field of paths is as cheap as the estimate. Following just one,
        // depth first, ends at once and gives a natural path, unless free diagonals let it wander.
        let may_wander = N == 8 && estimate.diagonal_extra == 0;
        let mut batch = if AIMED && !may_wander { 1 } else { BATCH };
        let (mut level, mut top) = (rest(rules.start), 0);
        let (mut filed, mut count, mut found, mut is_done) = (0, self.count, None, false);

        loop {
            for (number, entry) in (filed as u32..).zip(&mut self.entries[filed..count]) {
                let at = entry.at as usize;
                if RULED && rules.is_large()
                    || tiles[at].status & CellStatus::CONTENTS != CellStatus::TERRAIN_TILE
                {
                    match rules.access(at) {
                        Access::Blocked => {
                            labels[at] = 0;
                            continue;
                        }
                        Access::Pass => self.passed.insert(at),
                        Access::End => {}
                    }
                }
                let due = entry.cost + rest(at);
                top = top.max(due);
                entry.next = mem::replace(&mut buckets[due as usize % BUCKETS], number);
            }
            filed = count;
            while buckets[level as usize % BUCKETS] == NONE && !is_done {
                (level, batch) = (level + 1, BATCH);
                is_done = level > top || found.is_some() || AIMED && watch(count);
            }
            if is_done {
                break;
            }

            make_room(&mut self.entries, count + most_offers);
            if RULED {
                make_room(&mut self.offers, most_offers);
            }
            let (entries, offers) = (&mut self.entries[..], &mut self.offers[..]);
            let (mut head, mut offered) = (buckets[level as usize % BUCKETS], 0);
            for _ in 0..batch {
                let Some(&Entry { at, cost, next }) = entries.get(head as usize) else {
                    break;
                };
                let (from, is_start) = (at as usize, mem::replace(&mut head, next) < starts);
                // An entry that a cheaper one has replaced offers nothing new, and plain steps take
                // less time than a branch to skip them.
                if RULED && !is_start && labels[from] != stamp + cost {
                    continue;
                }
                if AIMED && cost == level && found.is_none() && aim.is_met(rules, from) {
                    found = Some(from);
                    // Paths as cheap lie in this bucket. Finish it if one may be straighter.
                    is_done = !may_wander && !is_in_line::<N>(layout, rules.start, from);
                }
                let is_stopped = || horizon == Horizon::OneTurn || self.passed.has(from);
                if RULED && !is_start && rules.controller(from).is_some() && is_stopped() {
                    continue;
                }
                let (improved, mut taken) = (&mut entries[count..][..N], 0);
                for (direction, offset) in (0..).zip(offsets) {
                    let to = from.wrapping_add_signed(offset);
                    // A label from an earlier search wraps round to more than any cost.
                    let (label, known) = (labels[to], u64::from(labels[to].wrapping_sub(stamp)));
                    let total =
                        u64::from(cost) + u64::from(least_costs[usize::from(tiles[to].terrain.0)]);
                    let is_better = total < (known + ties).min(too_dear);
                    if RULED {
                        offers[offered] = Offer {
                            from: at,
                            to: to as u32,
                            cost,
                            direction,
                        };
                        offered += usize::from(is_better);
                    } else {
                        labels[to] = select_unpredictable(
                            is_better,
                            stamp.wrapping_add(total as u32),
                            label,
                        );
                        (improved[taken].at, improved[taken].cost) = (to as u32, total as u32);
                        taken += usize::from(is_better);
                    }
                }
                count += taken;
                if RULED && rules.map.has_links() {
                    for to in rules.map.linked(from, false) {
                        offers[offered] = Offer {
                            from: at,
                            to: to as u32,
                            cost,
                            direction: LINK as u32,
                        };
                        offered += 1;
                    }
                }
            }
            buckets[level as usize % BUCKETS] = head;

            for offer in &offers[..offered] {
                let [from, to, direction] =
                    [offer.from, offer.to, offer.direction].map(|it| it as usize);
                let Some(step) = rules.step(from, to, direction) else {
                    continue;
                };
                let (label, total) = (labels[to], offer.cost + step);
                let is_better = u64::from(total) < too_dear.min(label.wrapping_sub(stamp).into());
                labels[to] = select_unpredictable(is_better, stamp + total, label);
                let way_in = (1_u32 << direction) as u8;
                let as_cheap =
                    self.ways_in[to] | select_unpredictable(stamp + total == label, way_in, 0);
                self.ways_in[to] = select_unpredictable(is_better, way_in, as_cheap);
                (entries[count].at, entries[count].cost) = (offer.to, total);
                count += usize::from(is_better);
                if direction == LINK && is_better {
                    self.links_taken.push((to, from));
                }
            }
        }
        for unfinished in level..top + 1 {
            buckets[unfinished as usize % BUCKETS] = NONE;
        }
        (self.count, self.next_stamp) = (count, stamp + top + 1);
        found
    }
}

#[inline]
fn make_room<T: Clone + Default>(items: &mut Vec<T>, length: usize) {
    if items.len() < length {
        items.resize(2 * length, T::default());
    }
}

/// Whether steps in one direction lead from one index to another.
fn is_in_line<const N: usize>(layout: &CellLayout, from: usize, to: usize) -> bool {
    let (from, to) = (layout.point(N, from), layout.point(N, to));
    directions(N)
        .iter()
        .any(|&(a, b)| a * (to.1 - from.1) == b * (to.0 - from.0))
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(
                self.reached()
                    .map(|(at, cost)| (self.layout.cell(at), cost)),
            )
            .finish()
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
