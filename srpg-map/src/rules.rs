//! The rules of movement, for one unit on one map. Every query asks them here, with two
//! exceptions. Where only terrain counts, `search` reads its cost from the class's table. And
//! `danger::masks` states the cost of terrain and the rule for corners again, for 64 cells at once.
//!
//! A unit's position is the index of its top-left cell. A large unit may do what each of its cells
//! may do, and pays for the costliest cell that it did not cover already.

use core::{iter, ptr};

use crate::cell_layout::{ONE_CELL, Size};
use crate::mover::BARRED;
use crate::{Error, Map, Mover, Team};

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
            start: placed.at,
            has_barriers: map.wall_count > 0 || mover.class.jump < u8::MAX && !map.is_flat(),
        };
        if mover.fog.is_some_and(|vision| vision.team.is_none()) {
            return Err(Error::UnfilledVision);
        }
        if mover.without == Some(unit) || mover.fog.is_some_and(|it| it.hides(map, rules.start)) {
            return Err(Error::Hidden(unit));
        }
        if let Some(cell) = mover.start {
            rules.start = map.fit(cell, rules.size)?;
            let mut taken = rules.cells(rules.start).filter(|&at| rules.knows_of(at));
            taken.try_for_each(|at| map.check_vacant(at, None))?;
        }
        Ok(rules)
    }

    pub fn is_large(&self) -> bool {
        self.size != ONE_CELL
    }

    pub fn obeys_zones(&self) -> bool {
        self.map.zone_of_control && !self.mover.ignores_zones
    }

    /// Whether every step is to a neighbour, and what it costs depends only on the terrain that it
    /// enters, and on whether it is diagonal.
    pub fn pays_only_for_terrain(&self) -> bool {
        self.mover.step_rule.is_none() && self.map.links.is_empty()
    }

    /// Whether objects, zones of control, walls and heights stop both units in the same places.
    pub fn is_stopped_like(&self, other: &Rules<'_>) -> bool {
        let key = |Rules { team, mover, .. }: &Rules<'_>| {
            let passes = (mover.through_enemies, mover.over_obstacles);
            let knows = (mover.fog.map(ptr::from_ref), mover.without);
            (*team, passes, knows, mover.ignores_zones, mover.class.jump)
        };
        key(self) == key(other)
    }

    /// Whether the two units have the same rules, but for their points, sizes and starts.
    pub fn moves_like(&self, other: &Rules<'a>) -> bool {
        ptr::eq(self.mover.class, other.mover.class)
            && self.mover.step_rule.map(ptr::from_ref) == other.mover.step_rule.map(ptr::from_ref)
            && self.is_stopped_like(other)
    }

    /// The costs of the terrains on the map that the unit can enter.
    pub fn terrain_costs(&self) -> impl Iterator<Item = u32> {
        let terrains = self.map.by_terrain.iter();
        let costs = terrains.map(|(terrain, _)| self.mover.class.costs[usize::from(terrain)]);
        costs.filter(|&cost| cost != BARRED)
    }

    /// The cells that the unit covers at a position.
    pub fn cells(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        self.map.layout.footprint(at, self.size)
    }

    // Objects

    /// Whether a cell holds an object that the query takes into account.
    pub fn knows_of(&self, at: usize) -> bool {
        self.map.is_occupied(at)
            && ![self.unit, self.mover.without].contains(&Some(self.map.ids[at]))
            && !self.mover.fog.is_some_and(|fog| fog.hides(self.map, at))
    }

    /// What objects let the unit do at a position.
    #[inline(always)]
    pub fn access(&self, at: usize) -> Access {
        let mut access = Access::End;
        for at in self.cells(at) {
            access = access.max(self.cell_access(at));
        }
        access
    }

    /// The same for one cell. A hole blocks the unit.
    #[inline(always)]
    pub fn cell_access(&self, at: usize) -> Access {
        match self.map.teams[at] {
            _ if !self.map.has_terrain(at) => Access::Blocked,
            _ if !self.map.is_occupied(at) || !self.knows_of(at) => Access::End,
            Some(team) if self.mover.through_enemies || self.map.allied(self.team, team) => {
                Access::Pass
            }
            None if self.mover.over_obstacles => Access::Pass,
            _ => Access::Blocked,
        }
    }

    /// Whether the unit could ever be at a position, as far as the cells there can tell.
    pub fn can_be_at(&self, at: usize) -> bool {
        let can_cover = |at| self.cell_cost(at).is_some() || self.covers(self.start, at);
        // The first cell past the right or the bottom edge is a hole, and ends the test.
        self.cells(at).all(can_cover)
    }

    /// A *run* is what a unit has spent since it could last end a turn. Given its run on arriving
    /// at a position, returns its run on leaving, or `None` if no turn can end or pass there.
    pub fn run_at(&self, at: usize, run: u32) -> Option<u32> {
        match self.access(at) {
            _ if run > self.mover.points => None,
            Access::End => Some(0),
            _ => self.controller(at).is_none().then_some(run),
        }
    }

    // Zones of control

    /// Whether the cell at `at` holds an enemy whose zone of control reaches in a direction. A zone
    /// reaches as far as the unit itself could step from there.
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
        let layout = &self.map.layout;
        self.cells(at).find_map(|at| {
            (0..layout.neighbours).find_map(|direction| {
                let beside = layout.step(at, direction);
                (self.controls(beside, layout.grid.opposite(direction))).then_some(beside)
            })
        })
    }

    // Steps

    /// The cost of the cheapest single step between two positions, if the unit can take one.
    #[inline(always)]
    pub fn step_between(&self, from: usize, to: usize) -> Option<u32> {
        let direction = self.map.layout.direction(from, to);
        let on_foot = direction.and_then(|direction| self.step(from, to, direction));
        let by_link = (!self.map.links.is_empty()).then(|| self.step(from, to, LINK));
        on_foot.into_iter().chain(by_link.flatten()).min()
    }

    /// The cost of a step in a direction or along a [`LINK`], or `None` if the unit cannot take it
    /// even with a whole turn's points.
    #[inline(always)]
    pub fn step(&self, from: usize, to: usize, direction: usize) -> Option<u32> {
        let mut cost = match direction {
            LINK => self.link_cost(from, to)?,
            _ => self.walking_cost(from, to, direction)?,
        };
        if self.has_barriers && self.is_large() && self.is_split_by_barrier(to) {
            return None;
        }
        if let Some(rule) = self.mover.step_rule {
            cost += u32::from(rule(self.map.layout.cell(from), self.map.layout.cell(to))?);
        }
        (cost <= self.mover.points).then_some(cost)
    }

    /// Each of the unit's cells needs a link of its own.
    fn link_cost(&self, from: usize, to: usize) -> Option<u32> {
        iter::zip(self.cells(from), self.cells(to)).try_fold(0, |highest: u32, (start, end)| {
            let extra = u32::from(self.map.link(start, end)?);
            let is_free = self.covers(from, end);
            let cost = if is_free { 0 } else { self.cell_cost(end)? };
            Some(highest.max(cost + extra))
        })
    }

    #[inline(always)]
    fn walking_cost(&self, from: usize, to: usize, direction: usize) -> Option<u32> {
        let layout = &self.map.layout;
        let cost = match layout.grid.sides_of_diagonal(direction) {
            None => self.edge_cost(to, direction)?,
            Some([a, b]) => {
                self.edge_cost(layout.step(from, a), a)?;
                self.edge_cost(layout.step(from, b), b)?;
                (layout.grid).diagonal(self.edge_cost(to, a)?.max(self.edge_cost(to, b)?))
            }
        };
        let can_cross = |at| self.can_cross(at, direction);
        (!self.has_barriers || self.cells(from).all(can_cross)).then_some(cost)
    }

    /// The highest cost of the cells that a straight step enters on its way to a position.
    #[inline(always)]
    fn edge_cost(&self, to: usize, direction: usize) -> Option<u32> {
        if !self.is_large() {
            return self.cell_cost(to);
        }
        let (edge, size) = self.map.layout.leading_edge(self.size, direction);
        let mut highest = 0;
        for at in self.map.layout.footprint(to + edge, size) {
            highest = self.cell_cost(at)?.max(highest);
        }
        Some(highest)
    }

    fn cell_cost(&self, at: usize) -> Option<u32> {
        let cost = self.mover.class.costs[usize::from(self.map.tiles[at].terrain.0)];
        (cost != BARRED && self.cell_access(at) != Access::Blocked).then_some(cost)
    }

    /// Whether the unit covers a cell when it is at a position.
    fn covers(&self, position: usize, at: usize) -> bool {
        self.cells(position).any(|own| own == at)
    }

    // Walls and heights

    /// Whether walls and heights allow a step from a cell. A diagonal step needs both ways round
    /// its corner to be open.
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

    fn is_open(&self, from: usize, direction: usize) -> bool {
        let (map, jump) = (self.map, self.mover.class.jump);
        let heights = [from, map.layout.step(from, direction)].map(|at| map.heights[at]);
        is_side_open(map.step_blocks[from], direction, heights, jump)
    }

    /// Whether a wall or a cliff runs between two cells of the unit at a position.
    fn is_split_by_barrier(&self, position: usize) -> bool {
        let (layout, (width, height)) = (&self.map.layout, self.size);
        let is_split = |direction, size| {
            let back = layout.grid.opposite(direction);
            let can_return = |at| self.is_open(layout.step(at, direction), back);
            let is_shut = |at| !self.is_open(at, direction) && !can_return(at);
            layout.footprint(position, size).any(is_shut)
        };
        let (east, south) = (0, layout.neighbours / 4);
        is_split(east, (width - 1, height)) || is_split(south, (width, height - 1))
    }
}
