//! The cheapest way to a goal, split into turns.

mod goal;
mod planner;

use alloc::vec::Vec;
use core::{fmt, iter};

pub use self::goal::Goal;
pub(crate) use self::planner::Planner;
use crate::rules::Rules;
use crate::search::Search;
use crate::walk::Leg;
use crate::{Cell, Error, Map, Mover};

/// A way across the map. Keep it and pass it again, and it reuses its memory.
#[derive(Clone, Default)]
#[doc(alias = "NavMeshPath")]
pub struct Path {
    pub(crate) route: Route,
    pub(crate) planner: Planner,
}

/// A path without the search that found it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    pub steps: Vec<Cell>,
    cost: u32,
    /// How many steps are done when each turn ends.
    turn_ends: Vec<usize>,
}

impl Path {
    /// The cells entered, in order. The unit's own cell is not among them.
    pub fn steps(&self) -> &[Cell] {
        &self.route.steps
    }

    /// The sum of the steps' costs.
    pub fn cost(&self) -> u32 {
        self.route.cost
    }

    /// The steps of each turn. A turn ends where its points run out or a zone of control stops
    /// it, or on the last free cell before that.
    ///
    /// The turns stop short of the goal if units that no turn can pass stand on every way
    /// there. The unit then queues behind them.
    pub fn turns(&self) -> impl Iterator<Item = &[Cell]> {
        let ends = &self.route.turn_ends;
        let starts = iter::once(&0).chain(ends);
        iter::zip(starts, ends).map(|(&start, &end)| &self.route.steps[start..end])
    }

    /// Makes this a path of no steps, as for a new [arrow](Map::arrow).
    pub fn clear(&mut self) {
        self.route.clear();
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.route.fmt(f)
    }
}

impl Route {
    pub fn clear(&mut self) {
        self.steps.clear();
        self.set_one_turn(0);
    }

    /// Records that all the steps fit in one turn, at this cost.
    pub fn set_one_turn(&mut self, cost: u32) {
        self.cost = cost;
        self.turn_ends.clear();
        if !self.steps.is_empty() {
            self.turn_ends.push(self.steps.len());
        }
    }

    /// Becomes the path to a cell of a move range, or stays as it is if there is none.
    pub fn trace_one_turn(&mut self, search: &Search, cell: Cell) -> Result<(), Error> {
        let end = search.layout.index(cell).ok_or(Error::NoPath(cell))?;
        let cost = search.cost(end).ok_or(Error::NoPath(cell))?;
        search.trace(end, &mut self.steps);
        self.set_one_turn(cost);
        Ok(())
    }

    /// Splits the steps into turns. Returns whether those reach the end.
    fn split(&mut self, rules: &Rules<'_>) -> Result<bool, Error> {
        self.turn_ends.clear();
        let (mut done, mut from) = (0, rules.start);
        loop {
            let leg = Leg::along(rules, from, &self.steps[done..])?;
            if leg.end.steps == 0 {
                return Ok(done == self.steps.len());
            }
            (done, from) = (done + leg.end.steps, leg.end.at);
            self.turn_ends.push(done);
        }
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
        path.route.clear();
        let rules = Rules::new(self, unit, mover)?;
        path.planner.plan(&rules, &goal.into(), &mut path.route)
    }
}
