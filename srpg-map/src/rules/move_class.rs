//! What terrain costs, for one kind of unit.

use core::fmt;

use crate::board::Terrain;

/// The cost of a step that cannot be taken. No unit can pay it.
pub(crate) const BARRED: u32 = u32::MAX;

/// The jump of a class that heights never stop.
const ANY_JUMP: u8 = u8::MAX;

/// What each terrain costs to enter, and how high a step may be, for one kind of unit.
///
/// ```
/// use sortie_srpg_map::{MoveClass, Terrain};
///
/// let plain = Terrain(0);
/// let forest = Terrain(1);
/// let sea = Terrain(2);
/// let squire = MoveClass::new([(plain, 1), (forest, 2)]).jumping(3);
/// assert_eq!((squire.cost(forest), squire.cost(sea)), (Some(2), None));
/// ```
#[derive(Clone, PartialEq, Eq)]
#[doc(alias = "MoveConsumption")]
pub struct MoveClass {
    /// The cost of each terrain, or [`BARRED`].
    costs: [u32; 256],
    pub(crate) jump: u8,
}

impl MoveClass {
    /// Makes a class from a table of costs. Terrain that is missing from it, or that has a cost
    /// of 0, cannot be entered.
    pub fn new(table: impl IntoIterator<Item = (Terrain, u8)>) -> Self {
        let mut costs = [BARRED; 256];
        for (terrain, cost) in table {
            costs[usize::from(terrain.0)] = if cost == 0 { BARRED } else { cost.into() };
        }
        Self {
            costs,
            jump: ANY_JUMP,
        }
    }

    /// Limits the difference in [height](crate::Map::set_height) that one step can cross, up or
    /// down. Without this, there is no limit.
    #[must_use]
    pub fn jumping(self, jump: u8) -> Self {
        Self { jump, ..self }
    }

    /// The cost of entering `terrain`, or `None` if this class cannot.
    pub fn cost(&self, terrain: Terrain) -> Option<u8> {
        u8::try_from(self.cost_or_barred(terrain)).ok()
    }

    /// The cost of entering `terrain`, or [`BARRED`]. A search can add this without a branch.
    pub(crate) fn cost_or_barred(&self, terrain: Terrain) -> u32 {
        self.costs[usize::from(terrain.0)]
    }

    /// Whether some difference in height is too much for this class.
    pub(crate) fn has_jump_limit(&self) -> bool {
        self.jump != ANY_JUMP
    }

    /// Each terrain that this class can enter, with its cost.
    pub(crate) fn table(&self) -> impl Iterator<Item = (Terrain, u8)> {
        let terrains = (0..=u8::MAX).map(Terrain);
        terrains.filter_map(|terrain| Some((terrain, self.cost(terrain)?)))
    }
}

impl fmt::Debug for MoveClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.table()).finish()?;
        write!(f, " jumping {}", self.jump)
    }
}
