//! Following a given path, step by step.

use core::iter;

use crate::rules::{Access, Rules};
use crate::{Cell, Error, Map, Mover, Path};

/// How a [`Map::walk`] went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl Walk {
    /// Follows `steps` for one turn. Returns the walk to the last cell on which the unit may end,
    /// and the walk as far as it gets.
    pub(crate) fn along(rules: &Rules<'_>, from: Cell, steps: &[Cell]) -> Result<[Self; 2], Error> {
        let (map, mut at) = (rules.map, rules.map.index(from)?);
        let mut furthest = Self {
            end: from,
            ..Self::default()
        };
        let mut last_stop = furthest;
        for &cell in steps {
            let to = map.index(cell)?;
            let step = rules.step_between(at, to);
            if step.is_none() && !map.neighbours(at, false).any(|it| it == to) {
                return Err(Error::NotNeighbours(furthest.end, cell));
            }
            let is_in_zone = furthest.steps > 0 && rules.controller(at).is_some();
            let cost = step.and_then(|step| furthest.cost.checked_add(step));
            let Some(cost) = cost.filter(|&cost| cost <= rules.mover.points && !is_in_zone) else {
                break;
            };
            (at, furthest.end, furthest.cost) = (to, cell, cost);
            furthest.steps += 1;
            if rules.access(to) == Access::End {
                last_stop = furthest;
            }
        }
        Ok([last_stop, furthest])
    }
}

/// The id of an object that `planned` did not know of, and that has kept a unit from ending its move
/// on a cell, or from going on to the `next`.
fn ambusher(planned: &Rules<'_>, real: &Rules<'_>, cell: Cell, next: Option<&Cell>) -> Option<u64> {
    let layout = &real.map.layout;
    let (at, next) = (layout.index(cell)?, next.and_then(|&it| layout.index(it)));
    let direction = next.and_then(|to| layout.direction(at, to));
    let sides = direction.and_then(|direction| layout.grid.sides_of_diagonal(direction));
    let corners = sides.iter().flatten().map(|&side| layout.step(at, side));
    let positions = iter::once(at).chain(next).chain(corners);
    let mut suspects = (positions.flat_map(|at| real.cells(at))).chain(real.controller(at));
    Some(real.map.ids[suspects.find(|&at| real.knows_of(at) && !planned.knows_of(at))?])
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
        let start = self.layout.cell(planned.start);
        let [plan, _] = Walk::along(&planned, start, steps)?;
        let [mut walk, furthest] = Walk::along(&real, start, &steps[..plan.steps])?;
        if walk.steps < plan.steps {
            let refused = steps[..plan.steps].get(furthest.steps);
            walk.ambush = ambusher(&planned, &real, furthest.end, refused);
        }
        self.move_to(unit, walk.end)?;
        Ok(walk)
    }

    /// Makes `arrow` follow the player's cursor. Call it whenever the cursor moves, or each frame.
    ///
    /// The arrow grows by a step while the unit can pay for it, and shortens when the cursor
    /// comes back onto it. Otherwise it becomes the cheapest path to the cursor.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..9, |_| Some(Terrain(0)))?;
    /// # let (knight, foot) = (1, MoveClass::new([(Terrain(0), 1)]));
    /// # map.place(knight, (0, 0), Team(0))?;
    /// let mut arrow = Path::default();
    /// for cursor in [(0, 1), (1, 1), (1, 0)] {
    ///     map.arrow(knight, &foot.points(3), cursor, &mut arrow)?;
    /// }
    /// assert_eq!(arrow.steps(), [(0, 1), (1, 1), (1, 0)]); // as drawn, and not the cheapest way
    /// # Ok::<(), Error>(())
    /// ```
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
        let (steps, search) = (&mut arrow.steps, &mut arrow.search);
        let (start, before) = (self.layout.cell(rules.start), steps.len());
        let known = iter::once(&start)
            .chain(&*steps)
            .position(|&it| it == cursor);
        steps.extend(known.is_none().then_some(cursor));
        let wanted = known.unwrap_or(steps.len());
        // The whole arrow is checked again, for the unit or the map may have changed.
        let cost = match Walk::along(&rules, start, &steps[..wanted]) {
            Ok([_, furthest]) if furthest.steps == wanted => {
                steps.truncate(wanted);
                furthest.cost
            }
            _ => {
                steps.truncate(before);
                search.find_range(&rules);
                search.trace(cursor, steps)?
            }
        };
        arrow.set_one_turn(cost);
        Ok(())
    }
}
