//! What a search is for. The loop is compiled once for each purpose, so a search spends no time on
//! what only the others need.

use super::estimate::Estimate;
use crate::geometry::lattice;
use crate::queries::aim::Aim;
use crate::rules::Rules;

/// Is told now and then how many entries a search has made, and returns whether it should stop.
pub(crate) type ShouldStop<'a> = &'a mut dyn FnMut(usize) -> bool;

/// How far ahead a search looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Horizon {
    OneTurn,
    AnyTurns,
}

/// The default methods are those of a search that has no aim, and so goes everywhere.
pub(super) trait Purpose {
    const HORIZON: Horizon;
    /// Whether paths can be traced afterwards.
    const KEEPS_PATHS: bool;

    /// The estimate that makes the search A*.
    fn estimate(&self) -> Option<&Estimate> {
        None
    }

    /// Whether to take the entries of the first level one at a time, the newest first.
    fn starts_depth_first(&self) -> bool {
        false
    }

    /// Is told of each position that is taken from the queue with an estimate of 0. Only such a
    /// position can meet an aim.
    fn visit(&mut self, _rules: &Rules<'_>, _position: usize) {}

    /// Whether to end the search now, in the middle of a level.
    fn is_finished(&self) -> bool {
        false
    }

    /// Whether to end the search now that a level is done, given how many entries it has made.
    fn stops_after_level(&mut self, _entry_count: usize) -> bool {
        false
    }
}

/// The move range of one unit.
pub(super) struct MoveRange;

impl Purpose for MoveRange {
    const HORIZON: Horizon = Horizon::OneTurn;
    const KEEPS_PATHS: bool = true;
}

/// Where any of several units can go, for a danger zone.
pub(super) struct SharedRange;

impl Purpose for SharedRange {
    const HORIZON: Horizon = Horizon::OneTurn;
    const KEEPS_PATHS: bool = false;
}

/// The cheapest position that meets an aim.
pub(super) struct ToAim<'a> {
    aim: &'a Aim,
    estimate: Estimate,
    should_stop: ShouldStop<'a>,
    /// Whether a diagonal step costs no more than a straight one. A cheapest path can then zigzag.
    has_free_diagonals: bool,
    progress: Progress,
}

#[derive(Clone, Copy)]
enum Progress {
    Searching,
    /// This position meets the aim. The rest of its level may hold a straighter path to it.
    FinishingLevel(usize),
    /// This position meets the aim, and nothing is left to do.
    Finished(usize),
}

impl<'a> ToAim<'a> {
    pub fn new(rules: &Rules<'_>, aim: &'a Aim, should_stop: ShouldStop<'a>) -> Self {
        let estimate = Estimate::new(rules, aim);
        let has_free_diagonals = rules.map.grid().has_diagonals() && estimate.diagonal_extra == 0;
        Self {
            aim,
            estimate,
            should_stop,
            has_free_diagonals,
            progress: Progress::Searching,
        }
    }

    /// The cheapest position that meets the aim, if the search has come to one.
    pub fn found(&self) -> Option<usize> {
        match self.progress {
            Progress::Searching => None,
            Progress::FinishingLevel(end) | Progress::Finished(end) => Some(end),
        }
    }
}

impl Purpose for ToAim<'_> {
    const HORIZON: Horizon = Horizon::AnyTurns;
    const KEEPS_PATHS: bool = true;

    fn estimate(&self) -> Option<&Estimate> {
        Some(&self.estimate)
    }

    /// On open ground many paths are as cheap as the estimate. Following just one ends at once, and
    /// gives a natural path unless it can zigzag.
    fn starts_depth_first(&self) -> bool {
        !self.has_free_diagonals
    }

    fn visit(&mut self, rules: &Rules<'_>, position: usize) {
        if self.found().is_some() || !self.aim.is_met(rules, position) {
            return;
        }
        self.progress = if self.has_free_diagonals || is_in_line_with_start(rules, position) {
            Progress::FinishingLevel(position)
        } else {
            Progress::Finished(position)
        };
    }

    fn is_finished(&self) -> bool {
        matches!(self.progress, Progress::Finished(_))
    }

    fn stops_after_level(&mut self, entry_count: usize) -> bool {
        self.found().is_some() || (self.should_stop)(entry_count)
    }
}

/// Whether steps in one direction lead from the unit's start to a position.
fn is_in_line_with_start(rules: &Rules<'_>, position: usize) -> bool {
    let layout = &rules.map.layout;
    let vector = layout.vector(layout.neighbours, rules.start, position);
    lattice::steps(layout.neighbours)
        .iter()
        .any(|&step| vector.is_parallel_to(step))
}
