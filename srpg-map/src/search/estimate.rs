//! The heuristic for A*.

use smallvec::SmallVec;

use crate::cell_layout::CellLayout;
use crate::goal::Aim;
use crate::grid::{Point, length};
use crate::rules::Rules;

/// The most links that an estimate follows one by one.
const SHORTCUTS: usize = 8;
/// Finding each of those takes a pass over all links. It reads no more than this many in all.
const MAX_LINKS_READ: usize = 1024;

/// A lower bound on the cost from a position to an aim. No step lowers it by more than it costs.
pub(crate) struct Estimate {
    target: Point,
    /// The least that a straight step costs.
    straight: u32,
    /// What a diagonal step costs on top of that.
    pub diagonal_extra: u32,
    /// The cost of the part of the way that the aim does not require.
    discount: u32,
    /// Where each link that shortens the way starts, and the estimate from there.
    shortcuts: SmallVec<[(Point, u32); SHORTCUTS]>,
    /// No estimate is higher, for one of the other links may be just one step away.
    ceiling: u32,
}

impl Estimate {
    pub fn new(rules: &Rules<'_>, aim: &Aim) -> Self {
        let (layout, links) = (&rules.map.layout, &rules.map.links);
        let point = |at| layout.point(layout.neighbours, at);
        let straight = rules.terrain_costs().min().unwrap_or(1);
        let diagonal = layout.grid.diagonal(straight);
        let mut estimate = Self {
            target: point(aim.target.0),
            straight,
            diagonal_extra: diagonal - straight,
            discount: diagonal * aim.radius(rules),
            shortcuts: SmallVec::new(),
            ceiling: u32::MAX,
        };
        // Of the links that lower the estimate by more than they cost, take the nearest to the aim.
        loop {
            let rest = |at| estimate.by_any_way(layout, at);
            // A large unit may cover the link's end already, and then pays its terrain or its
            // extra cost, not both.
            let cost = |to, extra: u8| straight.max(extra.into()) + rest(to);
            let costs = (links.iter()).map(|&((from, to), extra)| (cost(to, extra), from));
            let Some((cost, from)) = costs.filter(|&(cost, from)| cost < rest(from)).min() else {
                return estimate;
            };
            let most = SHORTCUTS.min(MAX_LINKS_READ / links.len());
            if cost < rest(rules.start) && estimate.shortcuts.len() < most {
                estimate.shortcuts.push((point(from), cost));
            } else {
                estimate.ceiling = cost;
            }
        }
    }

    /// The estimate at an index, on foot or through links.
    pub fn by_any_way(&self, layout: &CellLayout, at: usize) -> u32 {
        let (neighbours, from) = (layout.neighbours, layout.point(layout.neighbours, at));
        let by_link = |&(start, rest)| self.between(neighbours, from, start) + rest;
        let on_foot = self.on_foot(neighbours, from).min(self.ceiling);
        self.shortcuts.iter().map(by_link).fold(on_foot, u32::min)
    }

    /// The estimate on a map that has no links.
    pub fn on_foot(&self, neighbours: usize, from: Point) -> u32 {
        (self.between(neighbours, from, self.target)).saturating_sub(self.discount)
    }

    fn between(&self, neighbours: usize, from: Point, to: Point) -> u32 {
        let (a, b) = (to.0 - from.0, to.1 - from.1);
        let diagonals = u32::from(neighbours == 8) * a.abs().min(b.abs()) as u32;
        self.straight * length(neighbours, (a, b)) as u32 + self.diagonal_extra * diagonals
    }
}
