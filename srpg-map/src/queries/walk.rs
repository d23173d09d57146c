//! Following a given path, step by step.

use crate::board::Map;
use crate::error::Error;
use crate::geometry::Cell;
use crate::rules::{Access, Mover, Rules};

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

/// How far a unit gets along some steps in one turn.
pub(super) struct Turn {
    /// The walk to the last cell on which the unit may end.
    pub last_stop: Walk,
    /// The walk as far as the unit gets, even if it may not end there.
    pub furthest: Walk,
}

impl Turn {
    /// Follows `steps` from a cell, for one turn. The unit does not move.
    pub fn follow(rules: &Rules<'_>, from: Cell, steps: &[Cell]) -> Result<Self, Error> {
        let map = rules.map;
        let mut at = map.index(from)?;
        let mut furthest = Walk {
            end: from,
            ..Walk::default()
        };
        let mut last_stop = furthest;

        for &cell in steps {
            let to = map.index(cell)?;
            let Some(step_cost) = rules.cheapest_step_between(at, to) else {
                if map.successors(at).any(|next| next == to) {
                    break;
                }
                return Err(Error::NotNeighbours(furthest.end, cell));
            };
            // A unit may leave the zone of control that it starts in.
            let is_stopped_by_zone = furthest.steps > 0 && rules.controller(at).is_some();
            let points_left = rules.mover.points - furthest.cost;
            if is_stopped_by_zone || step_cost > points_left {
                break;
            }

            at = to;
            furthest.end = cell;
            furthest.cost += step_cost;
            furthest.steps += 1;
            if rules.access(to) == Access::End {
                last_stop = furthest;
            }
        }
        Ok(Self {
            last_stop,
            furthest,
        })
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
    /// # let knight = 1;
    /// # let foot = MoveClass::new([(Terrain(0), 1)]);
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
        let mover = Mover {
            start: None,
            ..*mover
        };
        // The unit plans with what it knows, and then meets what is really there.
        let planned = Rules::new(self, unit, &mover)?;
        let mut real = planned;
        real.mover.fog = None;
        real.mover.without = None;

        let start = self.layout.cell(planned.start);
        let plan = Turn::follow(&planned, start, steps)?.last_stop;
        let planned_steps = &steps[..plan.steps];
        let turn = Turn::follow(&real, start, planned_steps)?;

        let mut walk = turn.last_stop;
        if walk.steps < plan.steps {
            let refused_step = planned_steps.get(turn.furthest.steps).copied();
            walk.ambush = find_ambusher(&planned, &real, turn.furthest.end, refused_step);
        }
        self.move_to(unit, walk.end)?;
        Ok(walk)
    }
}

/// The id of an object that `planned` did not know of, and that has kept a unit from ending its move
/// on a cell, or from going on to the `next`.
fn find_ambusher(
    planned: &Rules<'_>,
    real: &Rules<'_>,
    cell: Cell,
    next: Option<Cell>,
) -> Option<u64> {
    let layout = &real.map.layout;
    let at = layout.index(cell)?;
    let next = next.and_then(|next| layout.index(next));
    let corners = next.and_then(|to| corners_of_step(real.map, at, to));

    // It stands in the unit's way, or else it holds the unit in its zone of control.
    let positions = [at]
        .into_iter()
        .chain(next)
        .chain(corners.into_iter().flatten());
    let in_the_way = positions.flat_map(|position| real.cells(position));
    let mut suspects = in_the_way.chain(real.controller(at));
    let ambusher =
        suspects.find(|&suspect| real.knows_of(suspect) && !planned.knows_of(suspect))?;
    Some(real.map.ids[ambusher])
}

/// The two positions that a step passes between, if it is diagonal.
fn corners_of_step(map: &Map, from: usize, to: usize) -> Option<[usize; 2]> {
    let direction = map.layout.direction(from, to)?;
    let sides = map.grid().sides_of_diagonal(direction)?;
    Some(sides.map(|side| map.layout.step(from, side)))
}
