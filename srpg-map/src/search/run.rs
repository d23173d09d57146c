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

use super::{Aim, BUCKETS, Entry, Estimate, NONE, Search, ShouldStop, make_room};
use crate::CellStatus;
use crate::grid::directions;
use crate::mover::BARRED;
use crate::rules::{Access, LINK, Rules};

/// The most entries that are taken from a bucket before the new ones are put in theirs.
const BATCH: usize = 16;

impl Search {
    /// The search itself, on a grid with `N` neighbours.
    ///
    /// - Unless it `ASKS` the rules, the terrain's cost is the whole cost of a step.
    /// - If it `TRACES`, it keeps what [`trace`](Self::trace) needs.
    /// - If it `AIMS`, it stops at the cheapest position that meets the aim, and returns that.
    #[inline(never)]
    pub(super) fn run<const N: usize, const ASKS: bool, const TRACES: bool, const AIMS: bool>(
        &mut self,
        rules: &Rules<'_>,
        is_one_turn: bool,
        aim: Option<(&Aim, ShouldStop<'_>)>,
    ) -> Option<usize> {
        let (aim, mut should_stop) = AIMS.then(|| aim.expect("the search has an aim")).unzip();
        // Copies and slices of known length stay in registers.
        let (layout, starts) = (&{ rules.map.layout }, self.count as u32);
        let (tiles, terrain_costs) = (&rules.map.tiles[..], &rules.mover.class.costs);
        let costs = &mut self.costs[..tiles.len()];
        let buckets = &mut self.buckets[..BUCKETS];
        let is_large = (ASKS || !TRACES) && rules.is_large();
        let edges: [_; N] = array::from_fn(|it| layout.leading_edge(rules.size, it));
        let links = if ASKS { rules.map.links.len() } else { 0 };
        // Each link leaves one position. Only starts can share a position within a batch.
        let most_steps = BATCH * N + links * BATCH.min(self.count);
        make_room(&mut self.candidates, most_steps);
        // Every cost must be below this. A search that has an aim and asks no rules is never for
        // one turn, and is quicker for knowing so.
        let limit = u64::from(match is_one_turn && (ASKS || !AIMS) {
            true => rules.mover.points.saturating_add(1),
            false => BARRED,
        });
        // A trace chooses among equally cheap ways, so those are candidates too.
        let ties = u64::from(ASKS && TRACES);
        let estimate = aim.map(|aim| Estimate::new(rules, aim));
        // The estimate of the rest of the way from a position.
        let rest = |at| match &estimate {
            Some(estimate) if links > 0 => estimate.by_any_way(layout, at),
            Some(estimate) => estimate.on_foot(N, layout.point(N, at)),
            None => 0,
        };
        // On open ground many paths are as cheap as the estimate. Following just one, depth first,
        // ends at once and gives a natural path, unless free diagonals let it wander.
        let may_wander = N == 8 && estimate.as_ref().is_some_and(|it| it.diagonal_extra == 0);
        let mut batch = if AIMS && !may_wander { 1 } else { BATCH };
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
                            costs[at] = NONE;
                            continue;
                        }
                        Access::Pass => self.passed.insert(at),
                        Access::End => {}
                    }
                }
                let mut own_level = entry.cost + rest(at);
                if links > 0 {
                    // A link may lead far from the aim. Taking its entry too early does no harm.
                    own_level = own_level.min(level + BUCKETS as u32 - 1);
                }
                top_level = top_level.max(own_level);
                entry.next = mem::replace(&mut buckets[own_level as usize % BUCKETS], number);
            }
            queued = count;
            while buckets[level as usize % BUCKETS] == NONE && !is_done {
                (level, batch) = (level + 1, BATCH);
                is_done = level > top_level || found.is_some();
                is_done = is_done || should_stop.as_mut().is_some_and(|ask| ask(count));
            }
            if is_done {
                break;
            }

            // Step from a batch of the lowest bucket.
            make_room(&mut self.entries, count + most_steps);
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
                if ASKS && !is_start && costs[from] != cost {
                    continue;
                }
                let is_met = |aim: &Aim| cost == level && aim.is_met(rules, from);
                if found.is_none() && aim.is_some_and(is_met) {
                    found = Some(from);
                    // Equally cheap paths lie in this bucket. Finish it if one may be straighter.
                    let (a, b) = layout.vector(N, rules.start, from);
                    is_done = !may_wander && !directions(N).iter().any(|it| a * it.1 == b * it.0);
                }
                // To go on from a zone of control takes another turn, and a free cell to wait on.
                let cannot_wait = || is_one_turn || self.passed.has(from);
                if ASKS && !is_start && rules.controller(from).is_some() && cannot_wait() {
                    continue;
                }
                let (improved, mut taken) = (&mut entries[count..][..N], 0);
                for (direction, &(edge, size)) in edges.iter().enumerate() {
                    let to = layout.step(from, direction);
                    // A step costs at least the terrain that it enters.
                    let terrain = |at: usize| terrain_costs[usize::from(tiles[at].terrain.0)];
                    let (known, entered) = (costs[to], layout.footprint(to + edge, size));
                    let least = match is_large {
                        true => entered.map(terrain).fold(0, u32::max),
                        false => terrain(to),
                    };
                    let total = u64::from(cost) + u64::from(least);
                    let is_better = total < (u64::from(known) + ties).min(limit);
                    if ASKS {
                        candidates[picked] = [at, to as u32, direction as u32, cost];
                        picked += usize::from(is_better);
                    } else {
                        costs[to] = select_unpredictable(is_better, total as u32, known);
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
                let (known, total) = (costs[to], cost + step);
                let is_better = u64::from(total) < limit.min(known.into());
                costs[to] = select_unpredictable(is_better, total, known);
                (entries[count].at, entries[count].cost) = (to as u32, total);
                count += usize::from(is_better);
                if ties > 0 {
                    let is_link = direction == LINK;
                    let way_in = if is_link { from << 8 } else { 1 << direction } as u32;
                    let tie = select_unpredictable(total == known, way_in & 0xFF, 0);
                    let ways_in = &mut self.ways_in[to];
                    *ways_in = select_unpredictable(is_better, way_in, *ways_in | tie);
                }
            }
        }
        for unfinished in level..top_level + 1 {
            buckets[unfinished as usize % BUCKETS] = NONE;
        }
        (self.count, self.has_returned) = (count, true);
        found
    }
}
