//! Where a path is to end.

use crate::rules::Rules;
use crate::search::Aim;
use crate::{Cell, Error, Range};

/// Where a path is to end. A [`Cell`] converts into one.
///
/// ```
/// use sortie_srpg_map::{Goal, Range};
///
/// let (bow, enemy) = (Range::new(2..=3), (7, 4));
/// let close_in = Goal::within(bow, enemy).or_nearest();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Goal {
    pub(super) target: Cell,
    range: Option<Range>,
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

    pub(super) fn aim(&self, rules: &Rules<'_>) -> Result<Aim, Error> {
        let mut aim = Aim::on(rules.map.index_in_bounds(self.target)?);
        aim.range = self.range;
        let object = rules.map.placed_at(aim.cell);
        if let Some(object) = object.filter(|_| rules.knows_of(aim.cell)) {
            (aim.at, aim.size) = (object.at as usize, object.size);
        }
        Ok(aim)
    }
}

impl From<Cell> for Goal {
    fn from(cell: Cell) -> Self {
        Self::at(cell)
    }
}
