//! The positions that meet a goal, for one unit on one map.

use super::goal::Goal;
use crate::error::Error;
use crate::rules::{Access, Rules};
use crate::storage::{Area, Distances, Size};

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
        let target = if rules.knows_of(at) {
            rules.map.area_at(at)
        } else {
            Area::one_cell(at)
        };
        Ok(Self {
            goal,
            target,
            tolerance: None,
        })
    }

    /// Whether a path may end at a position.
    pub fn is_met(&self, rules: &Rules<'_>, position: usize) -> bool {
        self.is_near_enough(rules, position)
            && rules.can_be_at(position)
            && rules.access(position) == Access::End
    }

    fn is_near_enough(&self, rules: &Rules<'_>, position: usize) -> bool {
        if let Some(tolerance) = self.tolerance {
            return self.gap(rules, position) <= tolerance;
        }
        match &self.goal.range {
            // `can_be_at` comes first, for a line can be followed only from cells of the map.
            Some(range) => {
                rules.can_be_at(position)
                    && rules.map.hits(rules.area(position), self.target, range)
            }
            None => rules.map.layout.cell(position) == self.goal.target,
        }
    }

    /// The positions that meet this aim. Those that met it with less tolerance may be left out.
    pub fn positions(&self, rules: &Rules<'_>) -> impl Iterator<Item = usize> {
        let layout = &rules.map.layout;
        let size_slack = self.size_slack(rules);
        let radius = self.radius(rules).min(layout.span());
        (0..=radius)
            .filter(move |&distance| self.may_be_met_at(distance, size_slack))
            .flat_map(|distance| layout.grid.ring(distance).flatten())
            .filter_map(|line| layout.follow(self.target.at, line))
            .filter(|&position| self.is_met(rules, position))
    }

    /// Whether a position at this distance from the target's top-left cell can have just the gap
    /// that is tolerated.
    fn may_be_met_at(&self, distance: u32, size_slack: u32) -> bool {
        let gap = self.gap_of_distances(Distances {
            least: distance,
            greatest: distance,
        });
        gap.abs_diff(self.tolerance.unwrap_or(0)) <= size_slack
    }

    /// No position that meets this aim is further than this from the target's top-left cell.
    pub fn radius(&self, rules: &Rules<'_>) -> u32 {
        self.longest() + self.tolerance.unwrap_or(0) + self.size_slack(rules)
    }

    /// By how many steps a position is too far from the target, or too near.
    pub fn gap(&self, rules: &Rules<'_>, position: usize) -> u32 {
        let distances = rules
            .map
            .layout
            .distances(rules.area(position), self.target);
        self.gap_of_distances(distances)
    }

    /// The gap of a unit that has cells at all these distances from the target.
    fn gap_of_distances(&self, Distances { least, greatest }: Distances) -> u32 {
        let longest = self.longest();
        if least >= longest {
            return least - longest;
        }
        let Some(range) = &self.goal.range else {
            return 0;
        };
        let gap_to = |wanted: u32| wanted.abs_diff(wanted.clamp(least, greatest));
        range.distances.iter().map(gap_to).min().unwrap_or(0)
    }

    /// The greatest distance from the target that the goal asks for.
    fn longest(&self) -> u32 {
        self.goal.range.map_or(0, |range| range.longest())
    }

    /// The most that the sizes of the unit and the target change the distance between them.
    fn size_slack(&self, rules: &Rules<'_>) -> u32 {
        steps_across(rules.size) + steps_across(self.target.size)
    }
}

/// The number of straight steps from an object's top-left cell to its bottom-right one.
fn steps_across(size: Size) -> u32 {
    u32::from(size.width - 1) + u32::from(size.height - 1)
}
