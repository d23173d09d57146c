//! Following a given path, step by step.

use crate::rules::{Access, Rules};
use crate::{Cell, Error, Map, Mover, Path};

/// How a [`Map::walk`] went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Walk {
    /// Where the unit is now.
    pub end: Cell,
    /// How many of the steps it took to get there.
    pub steps: usize,
    /// What those steps cost.
    pub cost: u32,
    /// The object that cut the walk short, which the mover's fog hid or the mover was without.
    pub ambush: Option<u64>,
}

/// A place along a path.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub at: usize,
    pub steps: usize,
    pub cost: u32,
}

/// One turn's way along a path.
pub(crate) struct Leg {
    /// As far as the unit gets.
    pub now: Progress,
    /// The last place up to there where it may end.
    pub end: Progress,
    /// The index of the step after `now`, if the path has one.
    refused: Option<usize>,
}

impl Leg {
    pub fn along(rules: &Rules<'_>, at: usize, steps: &[Cell]) -> Result<Self, Error> {
        let layout = &rules.map.layout;
        let mut now = Progress {
            at,
            steps: 0,
            cost: 0,
        };
        let (mut end, mut refused) = (now, None);
        for &cell in steps {
            let to = rules.map.index(cell)?;
            let step = rules.step_between(now.at, to);
            let is_leap =
                || layout.direction(now.at, to).is_none() && rules.map.link(now.at, to).is_none();
            if step.is_none() && is_leap() {
                return Err(Error::NotNeighbours(layout.cell(now.at), cell));
            }
            let is_in_zone = now.steps > 0 && rules.controller(now.at).is_some();
            let cost = step.and_then(|step| now.cost.checked_add(step));
            let Some(cost) = cost.filter(|&cost| cost <= rules.mover.points && !is_in_zone) else {
                refused = Some(to);
                break;
            };
            (now.at, now.steps, now.cost) = (to, now.steps + 1, cost);
            if rules.access(to) == Access::End {
                end = now;
            }
        }
        Ok(Self { now, end, refused })
    }

    /// The index of an object that `planned` did not know of, and that has changed this leg.
    fn ambusher(&self, planned: &Rules<'_>, real: &Rules<'_>) -> Option<usize> {
        let (layout, at) = (&real.map.layout, self.now.at);
        let direction = self.refused.and_then(|to| layout.direction(at, to));
        let sides = direction.and_then(|direction| layout.grid.sides_of_diagonal(direction));
        let corners = sides.iter().flatten().map(|&side| layout.step(at, side));
        let positions = [at].into_iter().chain(self.refused).chain(corners);
        let cells = positions.flat_map(|at| real.cells(at));
        let mut suspects = cells.chain(real.controller(at));
        suspects.find(|&at| real.knows_of(at) && !planned.knows_of(at))
    }
}

impl Map {
    /// Moves a unit along `steps`, as far as the rules let it in one turn.
    ///
    /// Units that the mover's fog hides count here. The unit stops before one that blocks it, or
    /// in its zone of control, and goes back to the last cell on which it may end.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let (knight, foot) = (1, MoveClass::new([(Terrain(0), 1)]));
    /// map.place(knight, (0, 0), Team(0))?;
    /// let walk = map.walk(knight, &foot.points(2), &[(1, 0), (2, 0), (3, 0)])?;
    /// assert_eq!((walk.end, walk.cost), ((2, 0), 2));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// The unit comes to a step that is off the map, or is neither to a neighbour nor along a link.
    /// Otherwise as for [`move_range`](Self::move_range). The unit has then not moved.
    pub fn walk(&mut self, unit: u64, mover: &Mover<'_>, steps: &[Cell]) -> Result<Walk, Error> {
        let mut mover = *mover;
        mover.start = None;
        let planned = Rules::new(self, unit, &mover)?;
        let mut real = planned;
        (real.mover.fog, real.mover.without) = (None, None);
        let plan = Leg::along(&planned, planned.start, steps)?;
        let leg = Leg::along(&real, real.start, &steps[..plan.end.steps])?;
        let is_cut_short = leg.end.steps < plan.end.steps;
        let ambusher = leg.ambusher(&planned, &real).filter(|_| is_cut_short);
        let walk = Walk {
            end: self.layout.cell(leg.end.at),
            steps: leg.end.steps,
            cost: leg.end.cost,
            ambush: ambusher.map(|at| self.ids[at]),
        };
        self.move_to(unit, walk.end)?;
        Ok(walk)
    }

    /// Makes `arrow` follow the player's cursor. Call it whenever the cursor moves, or each frame.
    ///
    /// The arrow grows by a step while the unit can pay for it, and shortens when the cursor
    /// comes back onto it. Otherwise it becomes the cheapest path to the cursor.
    ///
    /// # Errors
    /// [`Error::NoPath`] if the cursor is out of the unit's move range. Otherwise as for
    /// [`move_range`](Self::move_range). The arrow then stays as it was.
    pub fn arrow(
        &self,
        unit: u64,
        mover: &Mover<'_>,
        cursor: Cell,
        arrow: &mut Path,
    ) -> Result<(), Error> {
        let rules = Rules::new(self, unit, mover)?;
        let (route, search) = (&mut arrow.route, &mut arrow.planner.search);
        let before = route.steps.len();
        let wanted = if cursor == self.layout.cell(rules.start) {
            0
        } else if let Some(step) = route.steps.iter().position(|&cell| cell == cursor) {
            step + 1
        } else {
            route.steps.push(cursor);
            before + 1
        };
        // The whole arrow is checked again, for the unit or the map may have changed.
        match Leg::along(&rules, rules.start, &route.steps[..wanted]) {
            Ok(leg) if leg.refused.is_none() => {
                route.steps.truncate(wanted);
                route.set_one_turn(leg.now.cost);
                Ok(())
            }
            _ => {
                route.steps.truncate(before);
                search.flood(&rules);
                route.trace_one_turn(search, cursor)
            }
        }
    }
}
