//! The cheapest way to a goal, split into turns.

use alloc::vec::Vec;
use core::{fmt, iter};

use crate::rules::{Access, Rules};
use crate::search::{Aim, Horizon, Search};
use crate::walk::Leg;
use crate::{Cell, Error, Map, Mover, Range};

/// Where a path is to end. A [`Cell`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Goal {
    target: Cell,
    range: Range,
    or_nearest: bool,
}

impl Goal {
    const HERE: Range = Range::new(0..=0);

    /// On this cell.
    pub fn at(cell: Cell) -> Self {
        Self::within(Self::HERE, cell)
    }

    /// On any cell from which a weapon with this range hits `target`.
    pub fn within(range: Range, target: Cell) -> Self {
        Self {
            target,
            range,
            or_nearest: false,
        }
    }

    /// If there is no such path, on the cell whose distance to the target is nearest to the one
    /// asked for. Of several, on the cheapest.
    pub fn or_nearest(self) -> Self {
        Self {
            or_nearest: true,
            ..self
        }
    }

    /// The nearest cell that a search which ran to its end has found, and by how much it misses.
    fn nearest(&self, search: &Search) -> Option<(usize, Option<u32>)> {
        let longest = self.range.longest();
        let ranked = search.ends().map(|at| {
            let (x, y) = search.frame.cell(at);
            let distance = search.frame.grid.distance((x, y), self.target);
            let gap = distance.checked_sub(longest).or_else(|| {
                self.range
                    .distances()
                    .map(|wanted| wanted.abs_diff(distance))
                    .min()
            });
            (gap, search.cost(at), y, x, at)
        });
        ranked.min().map(|(gap, .., at)| (at, gap))
    }
}

impl From<Cell> for Goal {
    fn from(cell: Cell) -> Self {
        Self::at(cell)
    }
}

/// A way across the map. Keep it and pass it again, and it reuses its memory.
#[derive(Clone, Default)]
#[doc(alias = "NavMeshPath")]
pub struct Path {
    pub(crate) route: Route,
    pub(crate) search: Search,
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
    /// The turns stop short of the goal where units that no turn can pass stand in the way, and
    /// no path is clear of units.
    pub fn turns(&self) -> impl Iterator<Item = &[Cell]> {
        let Route {
            steps, turn_ends, ..
        } = &self.route;
        iter::once(&0)
            .chain(turn_ends)
            .zip(turn_ends)
            .map(|(&from, &to)| &steps[from..to])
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
        self.turn_ends
            .extend(Some(self.steps.len()).filter(|&steps| steps > 0));
    }

    /// Becomes the path to a cell of a move range, or stays as it is if there is none.
    pub fn trace_one_turn(&mut self, search: &Search, cell: Cell) -> Result<(), Error> {
        let reached = search
            .frame
            .index(cell)
            .and_then(|at| Some((at, search.cost(at)?)));
        let (end, cost) = reached.ok_or(Error::NoPath(cell))?;
        search.trace(end, &mut self.steps);
        self.set_one_turn(cost);
        Ok(())
    }

    /// Becomes the path to `end`, which `search` has found. False if its turns stop short of that.
    fn trace_turns(
        &mut self,
        search: &Search,
        end: usize,
        rules: &Rules<'_>,
    ) -> Result<bool, Error> {
        self.clear();
        search.trace(end, &mut self.steps);
        self.cost = search.cost(end).expect("the search reached it");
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
    /// The path ends on a free cell, and has no step that costs more than a turn's points. If
    /// going round a zone of control gets the unit there in this turn, it goes round. If no turn's
    /// points would get it past a unit on the cheapest path, it takes the cheapest that is clear of
    /// all units, where there is one.
    ///
    /// # Errors
    /// [`Error::NoPath`] if there is none. Also if the goal is outside the map's bounds, `unit` is
    /// not a unit on the map, or the mover's fog hides it. `path` is then empty.
    #[doc(alias = "SearchPath", alias = "CalculatePath")]
    pub fn path(
        &self,
        unit: u64,
        mover: &Mover<'_>,
        goal: impl Into<Goal>,
        path: &mut Path,
    ) -> Result<(), Error> {
        self.path_to_goal(unit, mover, goal.into(), path)
    }

    fn path_to_goal(
        &self,
        unit: u64,
        mover: &Mover<'_>,
        goal: Goal,
        Path { route, search }: &mut Path,
    ) -> Result<(), Error> {
        route.clear();
        let rules = Rules::new(self, unit, mover)?;
        let target = self
            .frame
            .index(goal.target)
            .ok_or(Error::OffMap(goal.target))?;
        let no_path = Error::NoPath(goal.target);
        // Searching would learn this only after it had covered the map.
        let is_closed = rules.access(target) != Access::End
            || target != rules.start && mover.class.cost(self.tiles[target].terrain).is_none();
        if goal == Goal::at(goal.target) && is_closed {
            return Err(no_path);
        }
        let aim = Aim {
            at: target,
            range: goal.range,
        };
        let mut seek = |horizon| search.seek(&rules, horizon, &aim);
        let this_turn = rules.heeds_zones().then(|| seek(Horizon::OneTurn));
        let (end, missed_by) = match this_turn.flatten().or_else(|| seek(Horizon::Endless)) {
            Some(end) => (end, None),
            None if goal.or_nearest => {
                let (end, gap) = goal.nearest(search).ok_or(no_path)?;
                (end, Some(gap))
            }
            None => return Err(no_path),
        };
        if !route.trace_turns(search, end, &rules)? {
            let keeping_clear = Rules {
                keeps_clear: true,
                ..rules
            };
            let clear = search.seek(&keeping_clear, Horizon::Endless, &aim);
            let as_near = || {
                let missed_by = missed_by?;
                let (end, gap) = goal.nearest(search)?;
                (gap == missed_by).then_some(end)
            };
            if let Some(end) = clear.or_else(as_near) {
                route.trace_turns(search, end, &rules)?;
            }
        }
        Ok(())
    }
}
