//! The rules of movement, for one unit on one map. Every query asks them here, with one exception:
//! `danger::masks` states the cost of terrain and the rule for corners again, for 64 cells at once.
//!
//! A unit's position is the index of its top-left cell. The rules are written for one cell, and a
//! large unit may do what each of its cells may do.

use core::ptr;

use crate::cell_layout::{ONE_CELL, Size};
use crate::mover::BARRED;
use crate::objects::Placed;
use crate::{CellStatus, Error, Map, Mover, Team};

/// The most that a step costs: the costliest terrain, doubled by a diagonal or with a link's
/// greatest extra cost, and with the most that a step rule can add.
pub(crate) const MAX_STEP: u32 = 3 * u8::MAX as u32;
/// Stands in for the direction of a step that follows a link.
pub(crate) const LINK: usize = 8;

/// What the objects on a cell let a unit do there, whatever its terrain costs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    End,
    Pass,
    Blocked,
}

#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub map: &'a Map,
    pub mover: Mover<'a>,
    /// The unit's id, or `None` if these rules serve several units at once.
    pub unit: Option<u64>,
    pub team: Team,
    pub size: Size,
    pub start: usize,
    /// Whether walls or heights may stop a step.
    pub has_barriers: bool,
}

/// Whether a step in a direction can cross the side of a cell that has these `step_blocks`, from
/// one height to another.
#[inline]
pub(crate) fn is_side_open(step_blocks: u8, direction: usize, heights: [u8; 2], jump: u8) -> bool {
    (step_blocks & 1 << direction == 0) & (heights[0].abs_diff(heights[1]) <= jump)
}

impl<'a> Rules<'a> {
    #[inline(always)]
    pub fn new(map: &'a Map, unit: u64, mover: &Mover<'a>) -> Result<Self, Error> {
        let placed = map.placed(unit)?;
        let mut rules = Self {
            map,
            mover: *mover,
            unit: Some(unit),
            team: placed.team.ok_or(Error::NotAUnit(unit))?,
            size: placed.size,
            start: placed.at as usize,
            has_barriers: map.wall_count > 0 || mover.class.jump < u8::MAX && !map.is_flat(),
        };
        if mover.fog.is_some_and(|vision| vision.team.is_none()) {
            return Err(Error::UnfilledVision);
        }
        if mover.without == Some(unit) || mover.fog.is_some() && rules.is_in_fog(placed) {
            return Err(Error::Hidden(unit));
        }
        if let Some(cell) = mover.start {
            rules.start = map.fit(cell, rules.size)?;
            let mut taken = rules.cells(rules.start).filter(|&at| rules.knows_of(at));
            taken.try_for_each(|at| map.check_vacant(at, None))?;
        }
        Ok(rules)
    }

    #[inline]
    pub fn is_large(&self) -> bool {
        self.size != ONE_CELL
    }

    #[inline]
    pub fn obeys_zones(&self) -> bool {
        self.map.zone_of_control && !self.mover.ignores_zones
    }

    /// Whether every step is to a neighbour, and what it costs depends only on the terrain of the
    /// one cell that it enters, and on whether it is diagonal.
    #[inline]
    pub fn pays_only_for_terrain(&self) -> bool {
        self.mover.step_rule.is_none() && !self.is_large() && !self.map.has_links()
    }

    /// Whether objects, zones of control, walls and heights stop both units in the same places.
    #[inline]
    pub fn is_stopped_like(&self, other: &Rules<'_>) -> bool {
        let key = |Rules { team, mover, .. }: &Rules<'_>| {
            let passes = (mover.through_enemies, mover.over_obstacles);
            let knows = (mover.fog.map(ptr::from_ref), mover.without);
            (*team, passes, knows, mover.ignores_zones, mover.class.jump)
        };
        key(self) == key(other)
    }

    /// The costs of the terrains on the map that the unit can enter.
    pub fn terrain_costs(&self) -> impl Iterator<Item = u32> {
        let terrains = self.map.by_terrain.iter();
        let costs = terrains.map(|(terrain, _)| self.mover.class.costs[usize::from(terrain)]);
        costs.filter(|&cost| cost != BARRED)
    }

    /// The cells that the unit covers at a position.
    #[inline]
    pub fn cells(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        self.map.layout.footprint(at, self.size)
    }

    // Objects

    /// Whether a cell holds an object that the query takes into account.
    #[inline]
    pub fn knows_of(&self, at: usize) -> bool {
        let is_hidden = || self.map.placed_at(at).is_some_and(|it| self.is_in_fog(it));
        self.map.is_occupied(at)
            && ![self.unit, self.mover.without].contains(&Some(self.map.ids[at]))
            && !(self.mover.fog.is_some() && is_hidden())
    }

    fn is_in_fog(&self, object: Placed) -> bool {
        let Some(vision) = self.mover.fog else {
            return false;
        };
        let is_seen = |at| vision.cells.contains(self.map.layout.cell(at));
        (vision.team.zip(object.team)).is_some_and(|(viewer, team)| !self.map.allied(viewer, team))
            && !self.map.covered(object).any(is_seen)
    }

    /// What objects let the unit do at a position.
    #[inline(always)]
    pub fn access(&self, at: usize) -> Access {
        if self.is_large() {
            let accesses = self.cells(at).map(|at| self.cell_access(at));
            return accesses.fold(Access::End, Access::max);
        }
        self.cell_access(at)
    }

    #[inline(always)]
    fn cell_access(&self, at: usize) -> Access {
        match self.map.tiles[at].status & CellStatus::CONTENTS {
            CellStatus::TERRAIN_TILE => Access::End,
            CellStatus::CONTENTS => self.object_access(at),
            _ => Access::Blocked,
        }
    }

    /// What the object on a cell lets the unit do there.
    #[inline]
    pub fn object_access(&self, at: usize) -> Access {
        match self.map.teams[at] {
            _ if !self.knows_of(at) => Access::End,
            Some(team) if self.mover.through_enemies || self.map.allied(self.team, team) => {
                Access::Pass
            }
            None if self.mover.over_obstacles => Access::Pass,
            _ => Access::Blocked,
        }
    }

    /// Whether the unit could ever be at a position, as far as the cells there can tell.
    pub fn can_be_at(&self, at: usize) -> bool {
        let can_cover = |at| self.entry_cost(at, None).is_some() || self.covers(self.start, at);
        // The first cell past the right or the bottom edge is a hole, and ends the test.
        self.cells(at).all(can_cover)
    }

    // Zones of control

    /// Whether the cell at `at` holds an enemy whose zone of control reaches in a direction. A zone
    /// reaches as far as the unit itself could step from there.
    #[inline]
    pub fn controls(&self, at: usize, direction: usize) -> bool {
        self.map.is_occupied(at)
            && self.map.teams[at].is_some_and(|team| !self.map.allied(self.team, team))
            && self.knows_of(at)
            && self.can_cross(at, direction)
    }

    /// The index of an enemy whose zone of control ends a move that enters a position.
    #[inline(always)]
    pub fn controller(&self, at: usize) -> Option<usize> {
        if !self.obeys_zones() {
            return None;
        }
        self.find_controller(at)
    }

    fn find_controller(&self, at: usize) -> Option<usize> {
        let layout = &self.map.layout;
        self.cells(at).find_map(|at| {
            (0..layout.offsets().len()).find_map(|direction| {
                let beside = layout.step(at, direction);
                (self.controls(beside, layout.grid.opposite(direction))).then_some(beside)
            })
        })
    }

    // Steps

    /// The cost of the cheapest single step between two positions, if the unit can take one.
    #[inline]
    pub fn step_between(&self, from: usize, to: usize) -> Option<u32> {
        let direction = self.map.layout.direction(from, to);
        let on_foot = direction.and_then(|direction| self.step(from, to, direction));
        if !self.map.has_links() {
            return on_foot;
        }
        on_foot.into_iter().chain(self.step(from, to, LINK)).min()
    }

    /// The cost of a step in a direction or along a [`LINK`], or `None` if the unit cannot take it
    /// even with a whole turn's points.
    #[inline(always)]
    pub fn step(&self, from: usize, to: usize, direction: usize) -> Option<u32> {
        let mut cost = if self.is_large() {
            self.large_step(from, to, direction)?
        } else {
            self.cell_step(from, to, direction, None)?
        };
        if let Some(rule) = self.mover.step_rule {
            cost += u32::from(rule(self.map.layout.cell(from), self.map.layout.cell(to))?);
        }
        (cost <= self.mover.points).then_some(cost)
    }

    /// Every cell of a large unit takes the step, and the unit pays the highest of their costs.
    #[inline(always)]
    fn large_step(&self, from: usize, to: usize, direction: usize) -> Option<u32> {
        let (layout, mut cost) = (&self.map.layout, 0_u32);
        // In the usual case, only the cells that it enters make a difference.
        if direction != LINK && !self.has_barriers && !layout.grid.has_diagonals() {
            let (edge, size) = layout.leading_edge(self.size, direction);
            let mut entered = layout.footprint(to + edge, size);
            return entered.try_fold(cost, |cost, at| Some(cost.max(self.entry_cost(at, None)?)));
        }
        for at in self.cells(from) {
            cost = cost.max(self.cell_step(at, at + to - from, direction, Some(from))?);
        }
        (!self.has_barriers || !self.is_split_by_barrier(to)).then_some(cost)
    }

    /// One cell's step. If it is part of a large unit at a position, `large_at`, the cells that the
    /// unit covers there are free.
    #[inline(always)]
    fn cell_step(
        &self,
        from: usize,
        to: usize,
        direction: usize,
        large_at: Option<usize>,
    ) -> Option<u32> {
        let layout = &self.map.layout;
        if direction == LINK {
            return Some(u32::from(self.map.link(from, to)?) + self.entry_cost(to, large_at)?);
        }
        let mut cost = self.entry_cost(to, large_at)?;
        if let Some([left, right]) = layout.grid.sides_of_diagonal(direction) {
            self.entry_cost(layout.step(from, left), large_at)?;
            self.entry_cost(layout.step(from, right), large_at)?;
            cost = layout.grid.diagonal(cost);
        }
        self.can_cross(from, direction).then_some(cost)
    }

    #[inline(always)]
    fn entry_cost(&self, at: usize, large_at: Option<usize>) -> Option<u32> {
        if large_at.is_some_and(|position| self.covers(position, at)) {
            return Some(0);
        }
        let cost = self.mover.class.costs[usize::from(self.map.tiles[at].terrain.0)];
        (cost != BARRED && self.cell_access(at) != Access::Blocked).then_some(cost)
    }

    /// Whether the unit covers a cell when it is at a position.
    #[inline]
    fn covers(&self, position: usize, at: usize) -> bool {
        self.map.layout.is_in_footprint(position, self.size, at)
    }

    // Walls and heights

    /// Whether walls and heights allow a step from a cell. A diagonal step needs both ways round
    /// its corner to be open.
    #[inline(always)]
    fn can_cross(&self, from: usize, direction: usize) -> bool {
        let layout = &self.map.layout;
        let is_open_round = |first, second| {
            self.is_open(from, first) && self.is_open(layout.step(from, first), second)
        };
        !self.has_barriers
            || self.is_open(from, direction)
                && (layout.grid.sides_of_diagonal(direction))
                    .is_none_or(|[a, b]| is_open_round(a, b) && is_open_round(b, a))
    }

    #[inline]
    fn is_open(&self, from: usize, direction: usize) -> bool {
        let (map, jump) = (self.map, self.mover.class.jump);
        let heights = [from, map.layout.step(from, direction)].map(|at| map.heights[at]);
        is_side_open(map.step_blocks[from], direction, heights, jump)
    }

    /// Whether a wall or a cliff runs between two cells of the unit at a position.
    fn is_split_by_barrier(&self, position: usize) -> bool {
        let layout = &self.map.layout;
        let east_and_south = [0, layout.offsets().len() / 4];
        self.cells(position).any(|at| {
            east_and_south.into_iter().any(|direction| {
                let next = layout.step(at, direction);
                self.covers(position, next)
                    && !self.is_open(at, direction)
                    && !self.is_open(next, layout.grid.opposite(direction))
            })
        })
    }
}
