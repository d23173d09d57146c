//! Finding where the cheapest path ends: A* from the unit, taking turns with a flood from the goal.

use super::flood::{Flood, Runs, Verdict};
use crate::error::Error;
use crate::geometry::Cell;
use crate::queries::aim::Aim;
use crate::queries::search::Search;
use crate::rules::Rules;

/// A* makes this many entries, plus twice the square of the goal's distance, before the flood
/// starts.
const HEAD_START: usize = 128;

/// At this tolerance A* runs even if the flood has ruled out the aim. It may be the unit that is
/// walled in, and then A* finds the nearest position far sooner than widening the aim step by step.
const TOLERANCE_TO_SEARCH_AT: u32 = 3;

/// One step of the flood takes about as long as this many entries of A*.
const ENTRIES_PER_FLOOD_STEP: usize = 4;

/// How one try at an aim ended.
enum Outcome {
    /// This is the cheapest position that meets the aim.
    Found(usize),
    /// The flood from the aim ran out of positions before it met the unit.
    WalledIn,
    /// A* has been everywhere that the unit can go, and no position there meets the aim.
    Exhausted,
}

/// Finds where the cheapest path ends, and leaves `search` ready to trace it. If the nearest
/// position will do, it gives `aim` the least tolerance with which there is a path.
pub(super) fn find_end(
    rules: &Rules<'_>,
    aim: &mut Aim,
    search: &mut Search,
    flood: &mut Flood,
) -> Result<Cell, Error> {
    flood.reset(&rules.map.layout, Runs::AnyLength);
    let mut finder = EndFinder {
        rules,
        search,
        flood,
        wasted_entries: 0,
    };
    loop {
        match finder.try_aim(aim) {
            Outcome::Found(end) => return Ok(rules.map.layout.cell(end)),
            Outcome::WalledIn | Outcome::Exhausted if !aim.goal.or_nearest => {
                return Err(Error::NoPath(aim.goal.target));
            }
            Outcome::WalledIn => {
                let wider = aim.tolerance.map_or(0, |tolerance| tolerance + 1);
                aim.tolerance = Some(wider);
            }
            Outcome::Exhausted => {
                let gaps = finder.search.ends().map(|end| aim.gap(rules, end));
                aim.tolerance = gaps.min();
            }
        }
    }
}

/// What one try at an aim leaves for the next.
struct EndFinder<'a> {
    rules: &'a Rules<'a>,
    search: &'a mut Search,
    flood: &'a mut Flood,
    /// The entries of all the searches that found nothing.
    wasted_entries: usize,
}

impl EndFinder<'_> {
    fn try_aim(&mut self, aim: &Aim) -> Outcome {
        let verdict = self.flood_first(aim);
        let must_search = aim.tolerance == Some(TOLERANCE_TO_SEARCH_AT);
        if verdict == Verdict::WalledIn && !must_search {
            return Outcome::WalledIn;
        }
        self.search_with_flood(aim)
    }

    /// Lets the flood try to rule out the aim, with as much time as searches have wasted so far.
    fn flood_first(&mut self, aim: &Aim) -> Verdict {
        // What the flood has found leads to an earlier aim, and that was out of reach.
        if aim
            .positions(self.rules)
            .all(|position| self.flood.has_found(position))
        {
            return Verdict::WalledIn;
        }
        for _ in 0..self.wasted_entries / ENTRIES_PER_FLOOD_STEP {
            if self.flood.advance(self.rules, aim) == Verdict::WalledIn {
                return Verdict::WalledIn;
            }
        }
        Verdict::MayBeReachable
    }

    /// Runs A*, and lets the flood take a step now and then.
    fn search_with_flood(&mut self, aim: &Aim) -> Outcome {
        let rules = self.rules;
        let distance = rules
            .map
            .layout
            .distances(rules.area(rules.start), aim.target)
            .least;
        // The number of entries at which the flood takes its next step.
        let mut flood_due_at = HEAD_START + 2 * (distance as usize).pow(2);
        let mut verdict = Verdict::MayBeReachable;
        let mut should_stop = |entry_count| {
            while flood_due_at < entry_count && verdict == Verdict::MayBeReachable {
                // The flood gets ever less of the time, as it grows less likely to help.
                flood_due_at += flood_due_at.isqrt();
                verdict = self.flood.advance(rules, aim);
            }
            verdict == Verdict::WalledIn
        };

        if let Some(end) = self.search.find_aim(rules, aim, &mut should_stop) {
            return Outcome::Found(end);
        }
        self.wasted_entries += self.search.entry_count();
        match verdict {
            Verdict::WalledIn => Outcome::WalledIn,
            Verdict::MayBeReachable => Outcome::Exhausted,
        }
    }
}
