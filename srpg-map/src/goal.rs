//! Where a path is to end, and the positions that meet such a goal.

use crate::cell_layout::{Area, ONE_CELL};
use crate::rules::{Access, Rules};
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
    pub(crate) target: Cell,
    range: Option<Range>,
    pub(crate) or_nearest: bool,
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

/// A [`Goal`], for one unit on one map.
pub(crate) struct Aim {
    pub goal: Goal,
    /// The goal's cell, or the object that covers it.
    pub target: Area,
    /// Once the goal has proved impossible, the [gap](Self::gap) that is good enough.
    pub tolerance: Option<u32>,
}

impl Aim {
    pub fn new(rules: &Rules<'_>, goal: Goal) -> Result<Self, Error> {
        let at = rules.map.index_in_bounds(goal.target)?;
        let object = rules.knows_of(at).then(|| rules.map.area_at(at));
        let target = object.unwrap_or((at, ONE_CELL));
        Ok(Self {
            goal,
            target,
            tolerance: None,
        })
    }

    pub fn is_met(&self, rules: &Rules<'_>, at: usize) -> bool {
        let hits = |range| rules.map.hits((at, rules.size), self.target, range);
        let is_near_enough = match (self.tolerance, &self.goal.range) {
            (Some(tolerance), _) => self.gap(rules, at) <= tolerance,
            // A line can be followed only from cells of the map.
            (None, Some(range)) => rules.can_be_at(at) && hits(range),
            (None, None) => rules.map.layout.cell(at) == self.goal.target,
        };
        is_near_enough && rules.can_be_at(at) && rules.access(at) == Access::End
    }

    /// The positions that meet this aim. Those that met it with less tolerance may be left out.
    pub fn positions(&self, rules: &Rules<'_>) -> impl Iterator<Item = usize> {
        let (layout, size_slack) = (&rules.map.layout, self.size_slack(rules));
        let may_meet = move |&distance: &u32| {
            let gap = self.gap_of_distances((distance, distance));
            gap.abs_diff(self.tolerance.unwrap_or(0)) <= size_slack
        };
        let distances = (0..=self.radius(rules).min(layout.span())).filter(may_meet);
        let lines = distances.flat_map(|distance| layout.grid.ring(distance).flatten());
        let positions = lines.filter_map(|line| layout.follow(self.target.0, line));
        positions.filter(|&at| self.is_met(rules, at))
    }

    /// No position that meets this aim is further than this from the target's top-left cell.
    pub fn radius(&self, rules: &Rules<'_>) -> u32 {
        self.longest() + self.tolerance.unwrap_or(0) + self.size_slack(rules)
    }

    /// By how many steps a position is too far from the target, or too near.
    pub fn gap(&self, rules: &Rules<'_>, at: usize) -> u32 {
        self.gap_of_distances((rules.map.layout).distances((at, rules.size), self.target))
    }

    /// The gap of a unit that has cells at every distance from `near` to `far`.
    fn gap_of_distances(&self, (near, far): (u32, u32)) -> u32 {
        near.checked_sub(self.longest()).unwrap_or_else(|| {
            let wanted = self.goal.range.iter().flat_map(|it| it.distances.iter());
            let gaps = wanted.map(|it| it.abs_diff(it.clamp(near, far)));
            gaps.min().unwrap_or(0)
        })
    }

    fn longest(&self) -> u32 {
        (self.goal.range).map_or(0, |range| range.distances.greatest())
    }

    /// The most that the sizes of the unit and the target change the distance between them.
    fn size_slack(&self, rules: &Rules<'_>) -> u32 {
        u32::from(rules.size.0 + rules.size.1 + self.target.1.0 + self.target.1.1) - 4
    }
}
