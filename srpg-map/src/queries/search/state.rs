//! The memory that a search works in, and the costs that it leaves there.

use alloc::vec::Vec;
use core::fmt;

use super::queue::{BUCKETS, Entry, NO_ENTRY};
use crate::geometry::Cell;
use crate::rules::Way;
use crate::storage::{CellLayout, IndexSet, refill};

/// The cost of a position that was not reached.
pub(super) const UNREACHED: u32 = u32::MAX;

/// How a search learns what a step costs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Stepping {
    /// A step costs just the terrain that it enters, which is read from the class's table.
    #[default]
    ByTerrain,
    /// The rules are asked about each step that may be an improvement.
    ByRules,
}

/// A step that may be an improvement, and that the rules have not been asked about.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidate {
    pub from: u32,
    pub to: u32,
    pub way: Way,
    /// The cost of getting to `from`.
    pub cost_so_far: u32,
}

/// The ways in which the cheapest paths enter one position.
///
/// The low byte has a bit for each direction of such a step on foot. If it is 0, the only way is a
/// link, and the higher bytes hold the index of the link's start.
#[derive(Clone, Copy, Default)]
pub(super) struct WaysIn(u32);

impl WaysIn {
    pub const NONE: Self = Self(0);
    const DIRECTION_BITS: u32 = 0xFF;

    /// Just one step, from an index.
    pub fn one(from: usize, way: Way) -> Self {
        match way {
            Way::OnFoot(direction) => Self(1 << direction),
            Way::ByLink => Self((from as u32) << 8),
        }
    }

    /// Adds the ways on foot of `other`, which are just as cheap.
    pub fn with_ties(self, other: Self) -> Self {
        Self(self.0 | (other.0 & Self::DIRECTION_BITS))
    }

    pub fn has_direction(self, direction: usize) -> bool {
        self.0 & (1 << direction) != 0
    }

    /// The start of the link, if there is no way on foot.
    pub fn only_link(self) -> Option<usize> {
        let has_way_on_foot = self.0 & Self::DIRECTION_BITS != 0;
        (!has_way_on_foot).then_some(self.0 as usize >> 8)
    }
}

/// The result of the last search, and the memory that the next one reuses.
#[derive(Clone, Default)]
pub(crate) struct Search {
    pub(super) layout: CellLayout,
    /// The least cost found for each index, or [`UNREACHED`].
    pub(super) costs: Vec<u32>,
    /// The first `entry_count` are the last search's, and its starts come first. The rest is room
    /// to write without a branch.
    pub(super) entries: Vec<Entry>,
    pub(super) entry_count: usize,
    /// The memory of the queue. All buckets are empty between searches.
    pub(super) buckets: Vec<u32>,
    /// The positions reached at which the unit may not end.
    pub(super) pass_only: IndexSet,
    /// Room for the candidates of one batch.
    pub(super) candidates: Vec<Candidate>,
    /// How the last search made its steps.
    pub(super) stepping: Stepping,
    /// The cheapest ways into each index reached. Only a search that steps by the rules and keeps
    /// paths fills this.
    pub(super) ways_in: Vec<WaysIn>,
    /// Whether a search has started and not ended. Between searches, this means that the game's
    /// step rule panicked.
    pub(super) is_running: bool,
}

impl Search {
    /// Forgets the last search.
    pub fn clear(&mut self) {
        if self.entry_count == 0 {
            return;
        }
        for entry in &self.entries[..self.entry_count] {
            self.costs[entry.at as usize] = UNREACHED;
        }
        self.entry_count = 0;
        self.layout = CellLayout::default();
    }

    /// Forgets the last search, and gets ready for one on a map.
    pub(super) fn begin(&mut self, layout: &CellLayout) {
        self.clear();
        // A search that panicked has left costs and buckets that `clear` does not know of.
        if self.is_running || self.costs.len() < layout.slots() {
            refill(&mut self.costs, layout.slots(), UNREACHED);
            refill(&mut self.ways_in, layout.slots(), WaysIn::NONE);
            refill(&mut self.buckets, BUCKETS, NO_ENTRY);
        }
        self.is_running = true;
        self.layout = *layout;
        self.pass_only.reset(layout);
    }

    /// Adds a position to start from.
    pub(super) fn add_start(&mut self, at: usize, cost: u32) {
        self.costs[at] = self.costs[at].min(cost);
        make_room(&mut self.entries, self.entry_count + 1);
        self.entries[self.entry_count].set(at, cost);
        self.entry_count += 1;
    }

    /// How many entries the last search made, which is a measure of its work.
    pub fn entry_count(&self) -> usize {
        self.entry_count
    }

    /// A cell's index on the map that was searched.
    pub fn index(&self, cell: Cell) -> Option<usize> {
        self.layout.index(cell)
    }

    /// The cell at an index of the map that was searched.
    #[inline]
    pub fn cell(&self, at: usize) -> Cell {
        self.layout.cell(at)
    }

    pub fn cost(&self, at: usize) -> Option<u32> {
        let cost = self.costs[at];
        (cost != UNREACHED).then_some(cost)
    }

    /// Whether an index was reached, and the unit may end there.
    pub fn can_end(&self, at: usize) -> bool {
        self.cost(at).is_some() && !self.pass_only.contains(at)
    }

    /// Each index reached and its cost, the start first.
    pub fn reached(&self) -> impl Iterator<Item = (usize, u32)> {
        // An entry with another cost was blocked, or was replaced by a cheaper one.
        self.entries[..self.entry_count]
            .iter()
            .map(|entry| (entry.at as usize, entry.cost))
            .filter(|&(at, cost)| self.costs[at] == cost)
    }

    /// Each index reached on which the unit may end.
    pub fn ends(&self) -> impl Iterator<Item = usize> {
        self.reached()
            .map(|(at, _)| at)
            .filter(|&at| !self.pass_only.contains(at))
    }
}

/// Makes `items` at least `length` long. When it must grow, it grows by enough for many more calls.
pub(super) fn make_room<T: Clone + Default>(items: &mut Vec<T>, length: usize) {
    if items.len() < length {
        items.resize(2 * length, T::default());
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let costs = self.reached().map(|(at, cost)| (self.cell(at), cost));
        f.debug_map().entries(costs).finish()
    }
}
