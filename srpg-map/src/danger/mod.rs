//! What many units threaten together.
//!
//! A danger zone is found in two stages, and each handles many units at once:
//!
//! 1. Units that move by the same rules, a *group*, find where they may end their moves. They do so
//!    in a `wave`, unless the map has links or the game has a step rule. They then share a search.
//! 2. `strike` finds what can be hit from all those cells, the *attackers*.
//!
//! Both work on *planes*, which have a bit for each index of the map. Where a few units stand on a
//! large map, passes over a plane would take longer than the units' own cells. Those units are
//! searched, and their targets are found cell by cell.

mod counts;
mod masks;
mod shift;
mod strike;
mod wave;

use alloc::vec::Vec;
use core::{cmp::Reverse, fmt, mem};

use smallvec::SmallVec;

pub use self::counts::DangerCounts;
use self::strike::{Attackers, Strike};
use self::wave::Wave;
use crate::bits::{add, insert, refill};
use crate::rules::{MAX_STEP, Rules};
use crate::search::Search;
use crate::{CellSet, Error, Map, Mover, Range};

/// The most groups. Their rules borrow, so they are kept on the stack. Further units move alone.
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
    strike: Strike,
    /// The units of each group, until they have moved.
    members: [Vec<Member>; GROUPS],
    /// The cells that the units of the last search may attack from.
    ends: Vec<u64>,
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
        danger.attackers.reset(self.layout.words());
        let mut groups = SmallVec::<[Rules<'a>; GROUPS]>::new();
        for Threat { unit, mover, range } in threats {
            let mut rules = match Rules::new(self, unit, &mover) {
                Err(Error::Hidden(_)) => continue,
                outcome => outcome.inspect_err(|_| danger.cells.reset(&self.layout))?,
            };
            let (at, points) = (rules.start, mover.points);
            let member = Member { at, points, range };
            let group = groups.iter().position(|it| it.moves_like(&rules));
            let group = group.unwrap_or(groups.len());
            // A unit that is large or starts elsewhere may end on cells that it occupies now. No
            // other unit may, so it moves alone.
            if rules.is_large() || mover.start.is_some() || group == GROUPS {
                danger.search_from(&rules, &[member]);
                continue;
            }
            if group == groups.len() {
                // The group's rules take the cell of every member for an ally's.
                rules.unit = None;
                groups.push(rules);
            }
            danger.members[group].push(member);
        }
        danger.move_groups(&groups);
        (danger.strike).add_targets(self, &danger.attackers, &mut danger.cells);
        danger.cells.sort();
        Ok(())
    }
}

impl Danger {
    /// The cells that at least one of the threats can hit.
    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    /// Adds the members of each group to the attackers, wherever they may end their moves.
    fn move_groups(&mut self, groups: &[Rules<'_>]) {
        let mut last_wave = None;
        for (group, rules) in groups.iter().enumerate() {
            let mut members = mem::take(&mut self.members[group]);
            members.sort_unstable_by_key(|it| (it.range.limits, Reverse(it.points)));
            for members in members.chunk_by_mut(|a, b| a.range.limits == b.range.limits) {
                if Wave::is_best_for(rules, members) {
                    self.wave.masks.update(rules, last_wave.replace(rules));
                    self.wave.move_units(rules, members, &mut self.attackers);
                    continue;
                }
                // The units of a search have one range, and about the same points.
                let key = |it: &Member| (it.range.distances, it.points / MAX_STEP);
                members.sort_unstable_by_key(|it| (it.range.distances, Reverse(it.points)));
                for members in members.chunk_by(|a, b| key(a) == key(b)) {
                    self.search_from(rules, members);
                }
            }
            self.members[group] = members;
        }
    }

    /// Moves units of one group that have one range, in one search. The first has the most points.
    fn search_from(&mut self, rules: &Rules<'_>, members: &[Member]) {
        let (map, range, mut rules) = (rules.map, &members[0].range, *rules);
        rules.mover.points = members[0].points;
        // A unit with fewer points starts as if it had spent the difference.
        let start = |it: &Member| (it.at, rules.mover.points - it.points);
        self.search.find_ranges(&rules, members.iter().map(start));
        // To the search, a member's own cell was an ally's. But each may stay where it is.
        let ends = self.search.ends().chain(members.iter().map(|it| it.at));
        let cells = ends.flat_map(|at| rules.cells(at));
        let passes = u64::from(range.distances.greatest()) + 1;
        if !are_planes_quicker(map, passes, self.search.count as u64 * passes * passes) {
            return cells.for_each(|from| map.add_targets(from, range, &mut self.cells));
        }
        refill(&mut self.ends, map.layout.words(), 0);
        cells.for_each(|at| insert(&mut self.ends, at));
        for distance in range.distances.iter() {
            add(self.attackers.get_mut((range.limits, distance)), &self.ends);
        }
    }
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
