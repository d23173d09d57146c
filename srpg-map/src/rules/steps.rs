//! What one step costs. A large unit pays for the costliest cell that it did not cover already.

use core::iter;

use super::movement::Rules;

/// The most that a step costs: the costliest terrain, doubled by a diagonal or with a link's
/// greatest extra cost, and with the most that a step rule can add.
pub(crate) const MAX_STEP: u32 = 3 * u8::MAX as u32;

/// How a step gets from one position to the next.
#[derive(Clone, Copy, Default)]
pub(crate) enum Way {
    /// To the neighbour in this direction.
    OnFoot(u8),
    #[default]
    ByLink,
}

impl Way {
    pub fn on_foot(direction: usize) -> Self {
        Self::OnFoot(direction as u8)
    }
}

impl Rules<'_> {
    /// The cost of the cheapest single step between two positions, if the unit can take one.
    #[inline]
    pub fn cheapest_step_between(&self, from: usize, to: usize) -> Option<u32> {
        let on_foot = match self.map.layout.direction(from, to) {
            Some(direction) => self.step_cost(from, to, Way::on_foot(direction)),
            None => None,
        };
        if self.map.links.is_empty() {
            return on_foot;
        }
        let by_link = self.step_cost(from, to, Way::ByLink);
        match (on_foot, by_link) {
            (Some(on_foot), Some(by_link)) => Some(on_foot.min(by_link)),
            _ => on_foot.or(by_link),
        }
    }

    /// The cost of a step, or `None` if the unit cannot take it even with a whole turn's points.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the danger-rules row")]
    pub fn step_cost(&self, from: usize, to: usize, way: Way) -> Option<u32> {
        let mut cost = match way {
            Way::OnFoot(direction) => self.walking_cost(from, to, direction.into())?,
            Way::ByLink => self.link_cost(from, to)?,
        };
        if self.has_barriers && self.is_large() && self.is_split_by_barrier(to) {
            return None;
        }
        // The game's rule comes last: it is promised only steps that all other rules allow.
        if let Some(rule) = self.mover.step_rule {
            let layout = &self.map.layout;
            let extra = rule(layout.cell(from), layout.cell(to))?;
            cost += u32::from(extra);
        }
        (cost <= self.mover.points).then_some(cost)
    }

    /// Each of the unit's cells needs a link of its own.
    fn link_cost(&self, from: usize, to: usize) -> Option<u32> {
        let mut highest = 0;
        for (start, end) in iter::zip(self.cells(from), self.cells(to)) {
            let extra = self.map.links.extra_cost(start, end)?;
            let terrain = if self.covers(from, end) {
                0
            } else {
                self.cell_cost(end)?
            };
            highest = highest.max(terrain + u32::from(extra));
        }
        Some(highest)
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the danger-rules row")]
    fn walking_cost(&self, from: usize, to: usize, direction: usize) -> Option<u32> {
        let cost = match self.map.grid().sides_of_diagonal(direction) {
            Some(sides) => self.diagonal_cost(from, to, sides)?,
            None => self.edge_cost(to, direction)?,
        };
        if self.has_barriers && !self.cells(from).all(|at| self.can_cross(at, direction)) {
            return None;
        }
        Some(cost)
    }

    /// The cost of a diagonal step that passes between two straight directions.
    #[inline]
    fn diagonal_cost(&self, from: usize, to: usize, [left, right]: [usize; 2]) -> Option<u32> {
        let layout = &self.map.layout;
        // The step may not cut a corner, so both straight steps must be possible.
        self.edge_cost(layout.step(from, left), left)?;
        self.edge_cost(layout.step(from, right), right)?;

        let left_edge = self.edge_cost(to, left)?;
        let right_edge = self.edge_cost(to, right)?;
        Some(layout.grid.diagonal_cost(left_edge.max(right_edge)))
    }

    /// The highest cost of the cells that a straight step enters on its way to a position.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the danger-rules row")]
    fn edge_cost(&self, to: usize, direction: usize) -> Option<u32> {
        if !self.is_large() {
            return self.cell_cost(to);
        }
        let layout = &self.map.layout;
        let edge = layout.leading_edge(self.size, direction);
        let mut highest = 0;
        for at in layout.footprint(to + edge.offset, edge.size) {
            highest = highest.max(self.cell_cost(at)?);
        }
        Some(highest)
    }
}
