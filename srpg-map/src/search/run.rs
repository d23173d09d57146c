//! The search's loop.
//!
//! Each bucket lists the positions whose cost, plus its estimate, is one number, the *level*. The
//! loop has three parts:
//!
//! 1. File the new entries in their buckets.
//! 2. Take a batch from the lowest bucket, and offer a step from each to its neighbours. This has
//!    no branch that depends on the map, so it looks only at the cost of the terrain.
//! 3. If there are more rules than that, ask them about the offers that may be improvements.

use core::hint::select_unpredictable;
use core::{array, mem};

use super::estimate::Estimate;
use super::{Aim, BUCKETS, Entry, Horizon, MAX_COST, NONE, Search, Watch, make_room};
use crate::CellStatus;
use crate::cell_layout::CellLayout;
use crate::grid::directions;
use crate::mover::BARRED;
use crate::rules::{Access, LINK, Rules};

/// The most entries that are taken from a bucket before their offers are filed.
const BATCH: usize = 16;

impl Search {
    /// The search itself, on a grid with `N` neighbours. Unless it is `RULED`, the terrain's cost
    /// is the whole cost of a step. Unless it is `AIMED`, it ignores `aim` and `watch`.
    #[inline(never)]
    pub(super) fn run<const N: usize, const RULED: bool, const AIMED: bool>(
        &mut self,
        rules: &Rules<'_>,
        horizon: Horizon,
        aim: &Aim,
        watch: Watch<'_>,
    ) -> Option<usize> {
        // Copies and slices of known length stay in registers.
        let (layout, stamp, starts) = (&{ rules.map.layout }, self.stamp, self.count as u32);
        let tiles = &rules.map.tiles[..];
        // The least that a step onto each terrain costs. A large unit may cover that cell already.
        let least_costs = if RULED && rules.is_large() {
            &[1; 256]
        } else {
            &rules.mover.class.costs
        };
        let labels = &mut self.labels[..tiles.len()];
        let buckets = &mut self.buckets[..BUCKETS];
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
        let estimate = AIMED.then(|| Estimate::new(rules, aim));
        let rest = |at| estimate.as_ref().map_or(0, |it| it.from(layout, N, at));
        // On open ground a whole field of paths is as cheap as the estimate. Following just one,
        // depth first, ends at once and gives a natural path, unless free diagonals let it wander.
        let may_wander = N == 8 && estimate.as_ref().is_some_and(|it| it.diagonal_extra == 0);
        let mut batch = if AIMED && !may_wander { 1 } else { BATCH };
        let (mut level, mut top) = (rest(rules.start), 0);
        let (mut filed, mut count, mut found, mut is_done) = (0, self.count, None, false);

        loop {
            // 1. File. A step onto a hole or a blocking object is taken back here.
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

            // 2. Offer.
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
                    let least = least_costs[usize::from(tiles[to].terrain.0)];
                    let total = u64::from(cost) + u64::from(least);
                    let is_better = total < (known + ties).min(too_dear);
                    if RULED {
                        offers[offered] = [at, to as u32, direction, cost];
                        offered += usize::from(is_better);
                    } else {
                        let lower = stamp.wrapping_add(total as u32);
                        labels[to] = select_unpredictable(is_better, lower, label);
                        (improved[taken].at, improved[taken].cost) = (to as u32, total as u32);
                        taken += usize::from(is_better);
                    }
                }
                count += taken;
                if RULED && rules.map.has_links() {
                    for to in rules.map.linked(from, false) {
                        offers[offered] = [at, to as u32, LINK as u32, cost];
                        offered += 1;
                    }
                }
            }
            buckets[level as usize % BUCKETS] = head;

            // 3. Ask the rules.
            for &[from, to, direction, cost] in &offers[..offered] {
                let (from, to, direction) = (from as usize, to as usize, direction as usize);
                let Some(step) = rules.step(from, to, direction) else {
                    continue;
                };
                let (label, total) = (labels[to], cost + step);
                let is_better = u64::from(total) < too_dear.min(label.wrapping_sub(stamp).into());
                labels[to] = select_unpredictable(is_better, stamp + total, label);
                let way_in = (1_u32 << direction) as u8;
                let as_cheap =
                    self.ways_in[to] | select_unpredictable(stamp + total == label, way_in, 0);
                self.ways_in[to] = select_unpredictable(is_better, way_in, as_cheap);
                (entries[count].at, entries[count].cost) = (to as u32, total);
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

/// Whether steps in one direction lead from one index to another.
fn is_in_line<const N: usize>(layout: &CellLayout, from: usize, to: usize) -> bool {
    let (from, to) = (layout.point(N, from), layout.point(N, to));
    directions(N)
        .iter()
        .any(|&(a, b)| a * (to.1 - from.1) == b * (to.0 - from.0))
}
