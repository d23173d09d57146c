//! The positions at which a search may end.

use crate::Range;
use crate::cell_layout::{ONE_CELL, Size};
use crate::grid::length;
use crate::rules::{Access, Rules};

/// A [`Goal`](crate::Goal), for one unit on one map.
#[derive(Clone, Copy)]
pub(crate) struct Aim {
    /// The index that the goal names.
    pub cell: usize,
    /// The top-left index and the size of the target: that cell, or the object that covers it.
    pub at: usize,
    pub size: Size,
    /// The range of the unit's weapon, or `None` if it is to stand on the cell.
    pub range: Option<Range>,
    /// Once the goal has proved impossible, the [gap](Self::gap) that is good enough.
    pub tolerance: Option<u32>,
}

impl Aim {
    /// To stand at an index.
    pub fn on(at: usize) -> Self {
        Self {
            cell: at,
            at,
            size: ONE_CELL,
            range: None,
            tolerance: None,
        }
    }

    pub fn is_met(&self, rules: &Rules<'_>, at: usize) -> bool {
        let place = |at, size| (rules.map.layout.cell(at), size);
        let hits =
            |range| (rules.map).hits(place(at, rules.size), place(self.at, self.size), range);
        let is_near_enough = match (self.tolerance, &self.range) {
            (Some(tolerance), _) => self.gap(rules, at) <= tolerance,
            (None, Some(range)) => hits(range),
            (None, None) => at == self.cell,
        };
        is_near_enough && rules.can_be_at(at) && rules.access(at) == Access::End
    }

    /// Accepts the positions that are next nearest.
    pub fn widen(&mut self) {
        self.tolerance = Some(self.tolerance.map_or(0, |tolerance| tolerance + 1));
    }

    /// The positions that meet this aim. Those that met it before it was last widened may be
    /// left out.
    pub fn positions(self, rules: &Rules<'_>) -> impl Iterator<Item = usize> {
        let (layout, size_slack) = (&rules.map.layout, self.size_slack(rules));
        let may_meet = move |&distance: &u32| {
            let gap = self.gap_of_distances(distance, distance);
            gap.abs_diff(self.tolerance.unwrap_or(0)) <= size_slack
        };
        let distances = (0..=self.radius(rules).min(layout.span())).filter(may_meet);
        let bearings = distances.flat_map(|distance| layout.grid.ring(distance).flatten());
        let positions = bearings.filter_map(move |it| layout.follow(layout.cell(self.at), it));
        positions.filter(move |&at| self.is_met(rules, at))
    }

    /// No position that meets this aim is further than this from the target's top-left cell.
    pub fn radius(&self, rules: &Rules<'_>) -> u32 {
        self.longest() + self.tolerance.unwrap_or(0) + self.size_slack(rules)
    }

    /// By how many steps a position is too far from the target, or too near.
    pub fn gap(&self, rules: &Rules<'_>, at: usize) -> u32 {
        let layout = &rules.map.layout;
        let (a, b) = layout.grid.vector(layout.cell(at), layout.cell(self.at));
        // Along one axis, the least and the greatest difference between their cells.
        let axis = |apart: i64, own: u8, other: u8| {
            let (low, high) = (apart + 1 - i64::from(own), apart + i64::from(other) - 1);
            [0.clamp(low, high), if -low > high { low } else { high }]
        };
        let a = axis(a, rules.size.0, self.size.0);
        let b = axis(b, rules.size.1, self.size.1);
        let distance = |end: usize| length(layout.offsets().len(), (a[end], b[end])) as u32;
        self.gap_of_distances(distance(0), distance(1))
    }

    /// The gap of a unit that has cells at every distance from `near` to `far`.
    fn gap_of_distances(&self, near: u32, far: u32) -> u32 {
        near.checked_sub(self.longest()).unwrap_or_else(|| {
            let wanted = self.range.iter().flat_map(|range| range.distances.iter());
            let gaps = wanted.map(|it| it.abs_diff(it.clamp(near, far)));
            gaps.min().unwrap_or(0)
        })
    }

    fn longest(&self) -> u32 {
        self.range.map_or(0, |range| range.distances.greatest())
    }

    /// The most that the sizes of the unit and the target change the distance between them.
    fn size_slack(&self, rules: &Rules<'_>) -> u32 {
        u32::from(rules.size.0 + rules.size.1 + self.size.0 + self.size.1) - 4
    }
}
