//! What many units threaten together.

use alloc::vec::Vec;
use core::ptr;

use smallvec::SmallVec;

use crate::rules::Rules;
use crate::search::Search;
use crate::wave::{Member, Wave};
use crate::{Cell, CellSet, Error, Map, Mover, Range};

/// How many kinds of mover are collected at a time. Their rules borrow, so they wait on the stack.
const KINDS: usize = 16;

/// A unit that may move and then attack.
#[derive(Clone, Copy, Debug)]
pub struct Threat<'a> {
    /// The unit's id.
    pub unit: u64,
    /// How it moves. Give 0 points to artillery that cannot move and fire.
    pub mover: Mover<'a>,
    /// Its weapon's range.
    pub range: Range,
}

/// A danger zone. Keep it and pass it again, and it reuses its memory.
#[derive(Clone, Debug, Default)]
pub struct Danger {
    cells: CellSet,
    search: Search,
    wave: Wave,
    /// The units of each kind of mover, until their waves are sent.
    kinds: [Vec<Member>; KINDS],
}

impl Danger {
    /// The cells that at least one of the threats can hit.
    pub fn cells(&self) -> &CellSet {
        &self.cells
    }
}

/// How many units threaten each cell. Keep it and pass it again, and it reuses its memory.
#[derive(Clone, Debug, Default)]
pub struct DangerCounts {
    cells: CellSet,
    /// Means something only at the indices in `cells`.
    counts: Vec<u32>,
    search: Search,
    targets: CellSet,
}

impl DangerCounts {
    /// The cells that at least one of the threats can hit.
    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    /// How many of the threats can hit `cell`.
    pub fn count(&self, cell: Cell) -> u32 {
        let at = self
            .cells
            .frame()
            .index(cell)
            .filter(|&at| self.cells.has(at));
        at.map_or(0, |at| self.counts[at])
    }
}

impl Map {
    /// Finds the cells that any of the threats can hit in their next turn: the union of their
    /// attack ranges. A threat whose mover's fog hides it is left out.
    ///
    /// It is quickest when many units share one [`MoveClass`](crate::MoveClass) value.
    ///
    /// # Errors
    /// A threat is not a unit on the map. The zone is then empty.
    pub fn danger_zone<'a>(
        &'a self,
        threats: impl IntoIterator<Item = Threat<'a>>,
        danger: &mut Danger,
    ) -> Result<(), Error> {
        danger.cells.reset(&self.frame);
        // A panic in the game's iterator or step rule may have left some.
        danger.kinds.iter_mut().for_each(Vec::clear);
        let mut kinds = SmallVec::<[Rules<'a>; KINDS]>::new();
        let outcome =
            self.each_threat(threats, |rules, range| danger.add(&mut kinds, rules, range));
        danger.send_waves(&kinds);
        outcome.inspect_err(|_| danger.cells.reset(&self.frame))
    }

    /// Like [`danger_zone`](Self::danger_zone), but also counts the threats to each cell, which
    /// takes longer.
    ///
    /// # Errors
    /// A threat is not a unit on the map. All counts are then 0.
    pub fn danger_counts<'a>(
        &'a self,
        threats: impl IntoIterator<Item = Threat<'a>>,
        danger: &mut DangerCounts,
    ) -> Result<(), Error> {
        danger.cells.reset(&self.frame);
        danger.counts.resize(self.frame.slots(), 0);
        self.each_threat(threats, |rules, range| danger.add(rules, range))
            .inspect_err(|_| danger.cells.reset(&self.frame))
    }

    /// Finds each threat's unit, and leaves out those that fog hides.
    fn each_threat<'a>(
        &'a self,
        threats: impl IntoIterator<Item = Threat<'a>>,
        mut visit: impl FnMut(&Rules<'a>, &Range),
    ) -> Result<(), Error> {
        for Threat { unit, mover, range } in threats {
            match Rules::new(self, unit, &mover) {
                Ok(rules) => visit(&rules, &range),
                Err(Error::Hidden(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl Danger {
    /// Sorts a unit in with those that move like it, or searches from it if no wave can carry it.
    #[inline]
    fn add<'a>(
        &mut self,
        kinds: &mut SmallVec<[Rules<'a>; KINDS]>,
        rules: &Rules<'a>,
        range: &Range,
    ) {
        if !Wave::can_carry(rules, range) {
            return add_targets(rules, range, &mut self.search, &mut self.cells);
        }
        let is_alike = |kind: &Rules<'_>| {
            ptr::eq(kind.mover.class, rules.mover.class) && kind.treats_objects_like(rules)
        };
        let kind = kinds.iter().position(is_alike).unwrap_or_else(|| {
            if kinds.len() == KINDS {
                self.send_waves(kinds);
                kinds.clear();
            }
            kinds.push(*rules);
            kinds.len() - 1
        });
        self.kinds[kind].push(Member {
            at: rules.start,
            points: rules.mover.points,
            range: *range,
        });
    }

    /// Moves each kind by waves, or by a search from each unit where that is quicker.
    fn send_waves(&mut self, kinds: &[Rules<'_>]) {
        let mut before = None;
        for (rules, members) in kinds.iter().zip(&mut self.kinds) {
            if Wave::pays(rules, members) {
                self.wave.send(rules, members, before.replace(rules));
            } else {
                for member in &*members {
                    let rules = &member.rules(rules);
                    add_targets(rules, &member.range, &mut self.search, &mut self.cells);
                }
            }
            members.clear();
        }
        if let Some(rules) = before {
            self.wave.strike(rules.map, &mut self.cells);
        }
    }
}

impl DangerCounts {
    fn add(&mut self, rules: &Rules<'_>, range: &Range) {
        self.targets.reset(&rules.map.frame);
        add_targets(rules, range, &mut self.search, &mut self.targets);
        for at in self.targets.indices() {
            self.counts[at] = if self.cells.has(at) {
                self.counts[at] + 1
            } else {
                1
            };
            self.cells.insert(at);
        }
    }
}

/// Adds one unit's attack range to `targets`.
fn add_targets(rules: &Rules<'_>, range: &Range, search: &mut Search, targets: &mut CellSet) {
    search.flood(rules);
    let ends = search.ends().map(|at| search.frame.cell(at));
    rules.map.add_in_range(ends, *range, targets);
}
