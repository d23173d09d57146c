//! What a game says about how a unit moves.

use core::fmt;

use crate::{Cell, Terrain, Vision};

/// The cost of a step that cannot be taken. No unit can pay it.
pub(crate) const BARRED: u32 = u32::MAX;

/// What each terrain costs to enter, for one kind of unit.
#[derive(Clone, PartialEq, Eq)]
#[doc(alias = "MoveConsumption")]
pub struct MoveClass {
    pub(crate) costs: [u32; 256],
}

impl MoveClass {
    /// Makes a class from a table of costs. Terrain that is missing from it, or that has a cost
    /// of 0, cannot be entered.
    pub fn new(costs: impl IntoIterator<Item = (Terrain, u8)>) -> Self {
        let mut class = Self {
            costs: [BARRED; 256],
        };
        for (terrain, cost) in costs {
            class.costs[usize::from(terrain.0)] = if cost == 0 { BARRED } else { cost.into() };
        }
        class
    }

    /// The cost of entering `terrain`, or `None` if this class cannot.
    #[inline]
    pub fn cost(&self, terrain: Terrain) -> Option<u8> {
        self.costs[usize::from(terrain.0)].try_into().ok()
    }

    /// A mover of this class, with so many points to spend each turn.
    pub fn points(&self, points: u32) -> Mover<'_> {
        Mover {
            class: self,
            points,
            through_enemies: false,
            ignores_zones: false,
            fog: None,
            step_rule: None,
        }
    }

    pub(crate) fn table(&self) -> impl Iterator<Item = (Terrain, u8)> {
        (0..=u8::MAX)
            .map(Terrain)
            .filter_map(|terrain| Some((terrain, self.cost(terrain)?)))
    }
}

impl fmt::Debug for MoveClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.table()).finish()
    }
}

/// How a unit moves in one query. [`MoveClass::points`] makes one, at no cost.
#[derive(Clone, Copy)]
#[must_use]
pub struct Mover<'a> {
    pub(crate) class: &'a MoveClass,
    pub(crate) points: u32,
    pub(crate) through_enemies: bool,
    pub(crate) ignores_zones: bool,
    pub(crate) fog: Option<&'a Vision>,
    pub(crate) step_rule: Option<&'a dyn Fn(Cell, Cell) -> Option<u8>>,
}

impl<'a> Mover<'a> {
    /// Lets the unit pass through enemies as it does through allies. Obstacles still block.
    pub fn through_enemies(self) -> Self {
        Self {
            through_enemies: true,
            ..self
        }
    }

    /// Exempts the unit from zones of control.
    pub fn ignoring_zones(self) -> Self {
        Self {
            ignores_zones: true,
            ..self
        }
    }

    /// Makes the query with what one team sees. Units hidden from that team block nothing, have
    /// no zone of control and threaten nothing.
    pub fn in_fog(self, vision: &'a Vision) -> Self {
        Self {
            fog: Some(vision),
            ..self
        }
    }

    /// Adds the game's own rule for a step from one cell to its neighbour. `None` forbids the
    /// step, and `Some(extra)` adds to its cost. It is asked only about steps that terrain and
    /// objects allow.
    pub fn step_rule(self, rule: &'a dyn Fn(Cell, Cell) -> Option<u8>) -> Self {
        Self {
            step_rule: Some(rule),
            ..self
        }
    }
}

impl fmt::Debug for Mover<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mover")
            .field("class", self.class)
            .field("points", &self.points)
            .finish_non_exhaustive()
    }
}
