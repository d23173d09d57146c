//! The cheapest way to a goal, split into turns.
//!
//! Nearly always, one A* search finds the end, the path is traced back from there, and it is walked
//! to find where each turn ends. Two things can go wrong:
//!
//! - The goal is walled in. When A* takes long, a `flood` from the goal finds that out. If the
//!   nearest position will do, the aim's tolerance then rises until some position can be reached.
//! - No turn can pass the units on the cheapest path. A search `by_turns` then looks for another.

mod by_turns;
mod flood;

use alloc::vec::Vec;
use core::{fmt, iter};

use self::by_turns::TurnSearch;
use self::flood::Flood;
use crate::goal::Aim;
use crate::rules::Rules;
use crate::search::Search;
use crate::{Cell, Error, Goal, Map, Mover, Walk};

/// A* makes this many entries, plus twice the square of the goal's distance, before the flood
/// starts.
const HEAD_START: usize = 128;
/// At this tolerance A* runs even if no position will do. It may be the unit that is walled in, and
/// then A* finds the nearest position far sooner than widening the aim step by step.
const TOLERANCE_TO_SEARCH_AT: u32 = 3;

/// A way across the map. Keep it and pass it again, and it reuses its memory.
#[derive(Clone, Default)]
#[doc(alias = "NavMeshPath")]
pub struct Path {
    pub(crate) steps: Vec<Cell>,
    cost: u32,
    /// How many steps are done when each turn ends.
    turn_ends: Vec<usize>,
    pub(crate) search: Search,
    by_turns: TurnSearch,
    flood: Flood,
}

impl Path {
    /// The cells entered, in order. The unit's own cell is not among them.
    pub fn steps(&self) -> &[Cell] {
        &self.steps
    }

    /// The sum of the steps' costs.
    pub fn cost(&self) -> u32 {
        self.cost
    }

    /// The steps of each turn. A turn ends where its points run out or a zone of control stops
    /// it, or on the last free cell before that.
    ///
    /// The turns stop short of the goal if units that no turn can pass stand on every way
    /// there. The unit then queues behind them.
    pub fn turns(&self) -> impl Iterator<Item = &[Cell]> {
        let ends = &self.turn_ends;
        let starts = iter::once(&0).chain(ends);
        iter::zip(starts, ends).map(|(&start, &end)| &self.steps[start..end])
    }

    /// Makes this a path of no steps, as for a new [arrow](Map::arrow).
    pub fn clear(&mut self) {
        self.steps.clear();
        self.set_one_turn(0);
    }

    /// Records that all the steps fit in one turn, at this cost.
    pub(crate) fn set_one_turn(&mut self, cost: u32) {
        self.cost = cost;
        self.turn_ends.clear();
        if !self.steps.is_empty() {
            self.turn_ends.push(self.steps.len());
        }
    }

    /// Finds where the cheapest path ends. If the nearest position will do, it gives `aim` the
    /// least tolerance with which there is a path.
    fn find_end(&mut self, rules: &Rules<'_>, aim: &mut Aim) -> Result<Cell, Error> {
        let (layout, flood) = (&rules.map.layout, &mut self.flood);
        let (distance, _) = layout.distances((rules.start, rules.size), aim.target);
        flood.reset(layout, false);
        let mut wasted_entries = 0;
        loop {
            // What the flood has found leads to an earlier aim, so it is out of reach. After a
            // search in vain, the flood gets as much time first. A step of it is worth 4 entries.
            let mut is_walled_in = aim.positions(rules).all(|at| flood.found.cells.has(at))
                || (0..wasted_entries / 4).any(|_| !flood.advance(rules, aim));
            is_walled_in &= aim.tolerance != Some(TOLERANCE_TO_SEARCH_AT);
            // The number of entries at which the flood next advances.
            let mut due = HEAD_START + 2 * (distance as usize).pow(2);
            if !is_walled_in {
                let should_stop = &mut |entries| {
                    while due < entries && !is_walled_in {
                        // The flood gets ever less of the time, as it grows less likely to help.
                        due += due.isqrt();
                        is_walled_in = !flood.advance(rules, aim);
                    }
                    is_walled_in
                };
                if let Some(end) = self.search.find_aim(rules, aim, should_stop) {
                    return Ok(layout.cell(end));
                }
                wasted_entries += self.search.count;
            }
            aim.tolerance = match is_walled_in {
                _ if !aim.goal.or_nearest => return Err(Error::NoPath(aim.goal.target)),
                // The flood has run out of positions.
                true => Some(aim.tolerance.map_or(0, |tolerance| tolerance + 1)),
                // The search has been everywhere that the unit can go.
                false => self.search.ends().map(|at| aim.gap(rules, at)).min(),
            };
        }
    }

    /// Splits the steps into turns. Returns whether those reach the end.
    fn split_into_turns(&mut self, rules: &Rules<'_>) -> Result<bool, Error> {
        self.turn_ends.clear();
        let (mut done, mut from) = (0, rules.map.layout.cell(rules.start));
        loop {
            let [turn, _] = Walk::along(rules, from, &self.steps[done..])?;
            if turn.steps == 0 {
                return Ok(done == self.steps.len());
            }
            (done, from) = (done + turn.steps, turn.end);
            self.turn_ends.push(done);
        }
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} at a cost of {}", self.steps, self.cost)
    }
}

impl Map {
    /// Finds a unit's cheapest path to a goal, however many turns it takes.
    ///
    /// The path ends on a free cell, and each turn gets from one free cell to another. So if any
    /// sequence of moves reaches the goal, a unit that asks for a path and walks it each turn
    /// arrives. If going round a zone of control gets the unit there in this turn, it goes round.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let (knight, foot) = (1, MoveClass::new([(Terrain(0), 1)]));
    /// map.place(knight, (0, 0), Team(0))?;
    /// let mut path = Path::default();
    /// map.path(knight, &foot.points(3), Goal::within(Range::new(1..=1), (8, 0)), &mut path)?;
    /// assert_eq!((path.cost(), path.turns().count()), (7, 3));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoPath`] if there is none, [`Error::OffMap`] if the goal is outside the map's
    /// bounds, or as for [`move_range`](Self::move_range). `path` is then empty.
    #[doc(alias = "SearchPath", alias = "CalculatePath")]
    pub fn path(
        &self,
        unit: u64,
        mover: &Mover<'_>,
        goal: impl Into<Goal>,
        path: &mut Path,
    ) -> Result<(), Error> {
        path.clear();
        let rules = &Rules::new(self, unit, mover)?;
        let mut aim = Aim::new(rules, goal.into())?;
        let end = path.find_end(rules, &mut aim)?;
        path.cost = path.search.trace(end, &mut path.steps)?;
        if !path.split_into_turns(rules)?
            && let Some(cost) = path.by_turns.find(rules, &aim, &mut path.steps)
        {
            path.cost = cost;
            path.split_into_turns(rules)?;
        }
        Ok(())
    }
}
