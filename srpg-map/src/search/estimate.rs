//! The heuristic for A*.

use super::Aim;
use crate::cell_layout::CellLayout;
use crate::grid::{Point, length};
use crate::rules::{MAX_STEP, Rules};

/// A lower bound on the cost from a position to an aim. No step lowers it by more than it costs.
#[derive(Clone, Default)]
pub(super) struct Estimate {
    target: Point,
    /// The least that a straight step costs.
    straight: u32,
    /// What a diagonal step costs on top of that.
    pub diagonal_extra: u32,
    /// The cost of the part of the way that the aim does not require.
    discount: u32,
    /// No estimate is higher, for a link may be just one step away.
    ceiling: u32,
}

impl Estimate {
    pub fn new(rules: &Rules<'_>, aim: &Aim) -> Self {
        let (layout, neighbours) = (&rules.map.layout, rules.map.layout.offsets().len());
        let straight = rules.terrain_costs().min().unwrap_or(1);
        let diagonal = layout.grid.diagonal(straight);
        let mut estimate = Self {
            target: layout.point(neighbours, aim.at),
            straight,
            diagonal_extra: diagonal - straight,
            discount: diagonal * aim.radius(rules),
            ceiling: u32::MAX,
        };
        for link in &rules.map.links {
            let onwards = estimate.from(layout, neighbours, link.to);
            // A large unit may cover the link's end already, and then pays its terrain or its
            // extra cost, not both.
            let least = straight.max(link.extra.into());
            // The limit keeps a link from raising the estimate past the ring of buckets.
            let by_link = (least + onwards).min(MAX_STEP);
            estimate.ceiling = estimate.ceiling.min(by_link);
        }
        estimate
    }

    #[inline(always)]
    pub fn from(&self, layout: &CellLayout, neighbours: usize, at: usize) -> u32 {
        let (a, b) = layout.point(neighbours, at);
        let (a, b) = (a - self.target.0, b - self.target.1);
        let diagonals = match neighbours {
            8 => a.abs().min(b.abs()),
            _ => 0,
        };
        let whole = self.straight * length(neighbours, (a, b)) as u32
            + self.diagonal_extra * diagonals as u32;
        whole.saturating_sub(self.discount).min(self.ceiling)
    }
}
