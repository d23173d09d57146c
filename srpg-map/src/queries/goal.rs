//! Where a path is to end, as a game says it.

use crate::geometry::Cell;
use crate::rules::Range;

/// Where a path is to end. A [`Cell`] converts into one.
///
/// ```
/// use sortie_srpg_map::{Goal, Range};
///
/// let bow = Range::new(2..=3);
/// let enemy = (7, 4);
/// let close_in = Goal::within(bow, enemy).or_nearest();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Goal {
    pub(super) target: Cell,
    /// The distances from the target at which the path may end. With `None` it ends on the target.
    pub(super) range: Option<Range>,
    pub(super) or_nearest: bool,
}

impl Goal {
    /// On this cell. A large unit ends with its top-left cell there.
    pub fn at(cell: Cell) -> Self {
        Self {
            target: cell,
            range: None,
            or_nearest: false,
        }
    }

    /// On any cell from which a weapon with this range hits `target`. If a large object covers
    /// `target`, a hit on any of its cells counts.
    pub fn within(range: Range, target: Cell) -> Self {
        Self {
            range: Some(range),
            ..Self::at(target)
        }
    }

    /// If there is no such path, on the cell whose distance to the target is nearest to the one
    /// asked for. Of several, on the cheapest.
    pub fn or_nearest(mut self) -> Self {
        self.or_nearest = true;
        self
    }
}

impl From<Cell> for Goal {
    fn from(cell: Cell) -> Self {
        Self::at(cell)
    }
}
