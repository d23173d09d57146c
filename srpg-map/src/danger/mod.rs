//! What many units threaten together.
//!
//! A danger zone is found in two stages, and each handles many units at once:
//!
//! 1. Units that move by the same rules, a *group*, find where they may end their moves. They do so
//!    in one `wave` if their steps are simple, and otherwise in one search.
//! 2. `strike` finds what can be hit from all those cells.

mod counts;
mod masks;
mod plane;
mod strike;
mod wave;

use alloc::vec::Vec;
use core::{fmt, mem, ptr};

use smallvec::SmallVec;

pub use self::counts::DangerCounts;
use self::strike::Attackers;
use self::wave::Wave;
use crate::rules::{MAX_STEP, Rules};
use crate::search::Search;
use crate::{CellSet, Error, Map, Mover, Range};

/// How many groups are collected at a time. Their rules borrow, so they are kept on the stack.
const GROUPS: usize = 16;
/// The most words that the planes of a wave or a strike may take.
const MAX_WORDS: u64 = 1 << 20;
/// About how many words a pass over a plane handles in the time that a search takes for one cell.
const WORDS_PER_CELL: u64 = 8;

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

/// A unit in a group.
#[derive(Clone, Copy)]
struct Member {
    at: usize,
    points: u32,
    range: Range,
}

/// A danger zone. Keep it and pass it again, and it reuses its memory.
#[derive(Clone, Default)]
pub struct Danger {
    cells: CellSet,
    search: Search,
    wave: Wave,
    attackers: Attackers,
    /// The units of each group, until they have moved.
    members: [Vec<Member>; GROUPS],
}

impl Map {
    /// Finds the cells that any of the threats can hit in their next turn: the union of their
    /// attack ranges. A threat that its mover hides is left out.
    ///
    /// It is quickest when many units share one [`MoveClass`](crate::MoveClass) value, and one
    /// step rule if they have any.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let (bandit, foot) = (1, MoveClass::new([(Terrain(0), 1)]));
    /// map.place(bandit, (0, 0), Team(1))?;
    /// let threat = Threat { unit: bandit, mover: foot.points(3), range: Range::new(1..=1) };
    /// let mut danger = Danger::default();
    /// map.danger_zone([threat], &mut danger)?;
    /// assert!(danger.cells().contains((4, 0)) && !danger.cells().contains((5, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// A threat is not a unit on the map, its mover starts it where it cannot be put, or its
    /// mover's fog was never filled. The zone is then empty.
    pub fn danger_zone<'a>(
        &'a self,
        threats: impl IntoIterator<Item = Threat<'a>>,
        danger: &mut Danger,
    ) -> Result<(), Error> {
        danger.cells.reset(&self.layout);
        // An error, or a panic in the game's code, may have left units from the last call.
        danger.members.iter_mut().for_each(Vec::clear);
        danger.attackers.clear();
        let mut groups = SmallVec::new();
        let add = |rules: &Rules<'a>, range: &Range| danger.add(&mut groups, rules, range);
        self.each_threat(threats, add)
            .inspect_err(|_| danger.cells.reset(&self.layout))?;
        danger.move_all(&groups);
        danger.attackers.strike(self, &mut danger.cells);
        danger.cells.sort();
        Ok(())
    }

    /// Finds each threat's unit, and leaves out those that are hidden.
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
    /// The cells that at least one of the threats can hit.
    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    /// Adds a unit to its group.
    #[inline]
    fn add<'a>(
        &mut self,
        groups: &mut SmallVec<[Rules<'a>; GROUPS]>,
        rules: &Rules<'a>,
        range: &Range,
    ) {
        // Such a unit may end on cells that it occupies now, and no other may, so it moves alone.
        let is_alone = rules.is_large() || rules.mover.start.is_some();
        let step_rule = |rules: &Rules<'a>| rules.mover.step_rule.map(ptr::from_ref);
        let is_alike = |group: &Rules<'a>| {
            ptr::eq(group.mover.class, rules.mover.class)
                && !is_alone
                && group.unit.is_none()
                && step_rule(group) == step_rule(rules)
                && group.is_stopped_like(rules)
        };
        let group = groups.iter().position(is_alike).unwrap_or_else(|| {
            if groups.len() == GROUPS {
                self.move_all(groups);
                groups.clear();
            }
            let unit = rules.unit.filter(|_| is_alone);
            groups.push(Rules { unit, ..*rules });
            groups.len() - 1
        });
        let (at, points, range) = (rules.start, rules.mover.points, *range);
        self.members[group].push(Member { at, points, range });
    }

    fn move_all(&mut self, groups: &[Rules<'_>]) {
        let mut last_wave = None;
        for (group, rules) in groups.iter().enumerate() {
            let mut members = mem::take(&mut self.members[group]);
            // The members of a wave or a search have the same limits, and about the same points.
            let key = |it: &Member| (it.range.limits, it.points / MAX_STEP);
            members.sort_unstable_by_key(key);
            for members in members.chunk_by_mut(|a, b| key(a) == key(b)) {
                if Wave::is_best_for(rules, members) {
                    let (last, attackers) = (last_wave.replace(rules), &mut self.attackers);
                    self.wave.move_units(rules, members, last, attackers);
                    continue;
                }
                members.sort_unstable_by_key(|it| it.range.distances);
                for members in members.chunk_by(|a, b| a.range == b.range) {
                    self.search_from(rules, members);
                }
            }
            members.clear();
            self.members[group] = members;
        }
    }

    /// Moves units of one group that have one range, in one search.
    fn search_from(&mut self, rules: &Rules<'_>, members: &[Member]) {
        let (map, range, mut rules) = (rules.map, &members[0].range, *rules);
        rules.mover.points = most_points(members);
        // A unit with fewer points starts as if it had spent the difference.
        let start = |it: &Member| (it.at, rules.mover.points - it.points);
        self.search.flood_from(&rules, members.iter().map(start));
        let ends = self.search.ends().chain(members.iter().map(|it| it.at));
        let cells = ends.flat_map(|at| rules.cells(at));
        let passes = u64::from(range.distances.greatest()) + 1;
        if are_planes_quicker(map, passes, self.search.len() as u64 * passes * passes) {
            self.attackers.add_cells(map, range, cells);
        } else {
            map.add_targets(cells, range, &mut self.cells);
        }
    }
}

fn most_points(members: &[Member]) -> u32 {
    members.iter().map(|it| it.points).max().unwrap_or(0)
}

/// Whether so many `passes` over the whole map are quicker than visiting so many `cells`.
fn are_planes_quicker(map: &Map, passes: u64, cells: u64) -> bool {
    passes * map.layout.words() as u64 <= MAX_WORDS.min(cells * WORDS_PER_CELL)
}

impl fmt::Debug for Danger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells.fmt(f)
    }
}
