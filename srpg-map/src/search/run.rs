//! The search's loop.
//!
//! Each bucket lists the entries whose cost plus estimate is one number, the *level*. The loop
//! puts the new entries in their buckets, takes a batch from the lowest bucket, and steps from each
//! of those to its neighbours. A step is made in one of two ways:
//!
//! - If only terrain counts, its cost is read from the class's table.
//! - Otherwise the terrain's cost only picks the *candidates*, the steps that may be improvements.
//!   The rules are then asked about each of them.
//!
//! Branches that depend on the map are hard to predict. So each new entry or candidate is always
//! written, and is kept by raising a count.

use core::hint::select_unpredictable;
use core::{array, mem};

use super::estimate::Estimate;
use super::{Aim, BUCKETS, Entry, Horizon, MAX_COST, NONE, Search, ShouldStop, make_room};
use crate::CellStatus;
use crate::cell_layout::CellLayout;
use crate::grid::directions;
use crate::mover::BARRED;
use crate::rules::{Access, LINK, Rules};

/// The most entries that are taken from a bucket before the new ones are put in theirs.
const BATCH: usize = 16;

impl Search {
    /// The search itself, on a grid with `N` neighbours. Unless it `ASKS_RULES`, the terrain's cost
    /// is the whole cost of a step. Unless it `HAS_AIM`, it ignores `aim` and `should_stop`.
    #[inline(never)]
    pub(super) fn run<const N: usize, const ASKS_RULES: bool, const HAS_AIM: bool>(
        &mut self,
        rules: &Rules<'_>,
        horizon: Horizon,
        aim: &Aim,
        should_stop: ShouldStop<'_>,
    ) -> Option<usize> {
        // Copies and slices of known length stay in registers.
        let (layout, stamp, starts) = (&{ rules.map.layout }, self.stamp, self.count as u32);
        let tiles = &rules.map.tiles[..];
        let labels = &mut self.labels[..tiles.len()];
        let buckets = &mut self.buckets[..BUCKETS];
        let offsets: [isize; N] = array::from_fn(|direction| layout.offsets[direction] as isize);
        // A step costs at least the terrain of one cell that it enters: for a large unit, the
        // first of its leading edge.
        let edges: [usize; N] = array::from_fn(|direction| match ASKS_RULES {
            true => layout.leading_edge(rules.size, direction).0,
            false => 0,
        });
        let (costs, is_large) = (&rules.mover.class.costs, ASKS_RULES && rules.is_large());
        let links = if ASKS_RULES { rules.map.links.len() } else { 0 };
        let most_steps = BATCH * N + links * BATCH.min(self.count);
        // Every cost must be below this. A search that has an aim and asks no rules is always
        // endless, and is quicker for knowing so.
        let limit = u64::from(match horizon {
            Horizon::OneTurn if ASKS_RULES || !HAS_AIM => rules.mover.points.min(MAX_COST) + 1,
            _ => BARRED,
        });
        // A trace chooses among equally cheap ways, so those are candidates too.
        let ties = u64::from(ASKS_RULES && self.is_traceable);
        let estimate = HAS_AIM.then(|| Estimate::new(rules, aim));
        let rest = |at| estimate.as_ref().map_or(0, |it| it.from(layout, N, at));
        // On open ground many paths are as cheap as the estimate. Following just one, depth first,
        // ends at once and gives a natural path, unless free diagonals let it wander.
        let may_wander = N == 8 && estimate.as_ref().is_some_and(|it| it.diagonal_extra == 0);
        let mut batch = if HAS_AIM && !may_wander { 1 } else { BATCH };
        let (mut level, mut top_level) = (rest(rules.start), 0);
        let (mut queued, mut count) = (0, self.count);
        let (mut found, mut is_done) = (None, false);

        loop {
            // Queue the new entries. A step onto a hole or a blocking object is undone here.
            for (number, entry) in (queued as u32..).zip(&mut self.entries[queued..count]) {
                let at = entry.at as usize;
                if is_large || tiles[at].status & CellStatus::CONTENTS != CellStatus::TERRAIN_TILE {
                    match rules.access(at) {
                        Access::Blocked => {
                            labels[at] = 0;
                            continue;
                        }
                        Access::Pass => self.passed.insert(at),
                        Access::End => {}
                    }
                }
                let own_level = entry.cost + rest(at);
                top_level = top_level.max(own_level);
                entry.next = mem::replace(&mut buckets[own_level as usize % BUCKETS], number);
            }
            queued = count;
            while buckets[level as usize % BUCKETS] == NONE && !is_done {
                (level, batch) = (level + 1, BATCH);
                is_done = level > top_level || found.is_some() || HAS_AIM && should_stop(count);
            }
            if is_done {
                break;
            }

            // Step from a batch of the lowest bucket.
            make_room(&mut self.entries, count + most_steps);
            if ASKS_RULES {
                make_room(&mut self.candidates, most_steps);
            }
            let (entries, candidates) = (&mut self.entries[..], &mut self.candidates[..]);
            let (mut head, mut picked) = (buckets[level as usize % BUCKETS], 0);
            for _ in 0..batch {
                let Some(&Entry { at, cost, next }) = entries.get(head as usize) else {
                    break;
                };
                let (from, is_start) = (at as usize, head < starts);
                head = next;
                // An entry that a cheaper one has replaced improves nothing. Without rules, its
                // steps take less time than a branch to skip them.
                if ASKS_RULES && !is_start && labels[from] != stamp + cost {
                    continue;
                }
                if HAS_AIM && cost == level && found.is_none() && aim.is_met(rules, from) {
                    found = Some(from);
                    // Equally cheap paths lie in this bucket. Finish it if one may be straighter.
                    is_done = !may_wander && !is_in_line::<N>(layout, rules.start, from);
                }
                // To go on from a zone of control takes another turn, and a free cell to wait on.
                let cannot_wait = || horizon == Horizon::OneTurn || self.passed.has(from);
                if ASKS_RULES && !is_start && rules.controller(from).is_some() && cannot_wait() {
                    continue;
                }
                let (improved, mut taken) = (&mut entries[count..][..N], 0);
                for direction in 0..N {
                    let to = from.wrapping_add_signed(offsets[direction]);
                    // A label from an earlier search wraps round to more than any cost.
                    let (label, known) = (labels[to], u64::from(labels[to].wrapping_sub(stamp)));
                    let least = costs[usize::from(tiles[to + edges[direction]].terrain.0)];
                    let total = u64::from(cost) + u64::from(least);
                    let is_better = total < (known + ties).min(limit);
                    if ASKS_RULES {
                        candidates[picked] = [at, to as u32, direction as u32, cost];
                        picked += usize::from(is_better);
                    } else {
                        let lower = stamp.wrapping_add(total as u32);
                        labels[to] = select_unpredictable(is_better, lower, label);
                        (improved[taken].at, improved[taken].cost) = (to as u32, total as u32);
                        taken += usize::from(is_better);
                    }
                }
                count += taken;
                if links > 0 {
                    for to in rules.map.linked(from, false) {
                        candidates[picked] = [at, to as u32, LINK as u32, cost];
                        picked += 1;
                    }
                }
            }
            buckets[level as usize % BUCKETS] = head;

            // Ask the rules about the candidates.
            for &[from, to, direction, cost] in &candidates[..picked] {
                let (from, to, direction) = (from as usize, to as usize, direction as usize);
                let Some(step) = rules.step(from, to, direction) else {
                    continue;
                };
                let (label, total) = (labels[to], cost + step);
                let is_better = u64::from(total) < limit.min(label.wrapping_sub(stamp).into());
                labels[to] = select_unpredictable(is_better, stamp + total, label);
                (entries[count].at, entries[count].cost) = (to as u32, total);
                count += usize::from(is_better);
                if ties > 0 {
                    let way_in = (1_u32 << direction) as u8;
                    let tie = select_unpredictable(stamp + total == label, way_in, 0);
                    let ways_in = &mut self.ways_in[to];
                    *ways_in = select_unpredictable(is_better, way_in, *ways_in | tie);
                    if direction == LINK && is_better {
                        self.links_taken.push((to, from));
                    }
                }
            }
        }
        for unfinished in level..top_level + 1 {
            buckets[unfinished as usize % BUCKETS] = NONE;
        }
        (self.count, self.next_stamp) = (count, stamp + top_level + 1);
        found
    }
}

/// Whether steps in one direction lead from one index to another.
fn is_in_line<const N: usize>(layout: &CellLayout, from: usize, to: usize) -> bool {
    let (from, to) = (layout.point(N, from), layout.point(N, to));
    let is_parallel = |&(a, b): &(i64, i64)| a * (to.1 - from.1) == b * (to.0 - from.0);
    directions(N).iter().any(is_parallel)
}
