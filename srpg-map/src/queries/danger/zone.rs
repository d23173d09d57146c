//! Sorting threats into groups, and moving each group in the quickest way.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::{fmt, mem};

use smallvec::SmallVec;

use super::budget::are_planes_quicker;
use super::strike::{Attack, Attackers, Strike};
use super::threat::{Member, Threat};
use super::wave::Wave;
use crate::board::Map;
use crate::error::Error;
use crate::queries::search::{Search, Start};
use crate::rules::{MAX_STEP, Rules};
use crate::storage::{CellSet, bits, refill};

/// The most groups. Their rules borrow, so they are kept on the stack. Further units move alone.
const MAX_GROUPS: usize = 16;

/// The rules of each group.
type Groups<'a> = SmallVec<[Rules<'a>; MAX_GROUPS]>;

/// A danger zone. Keep it and pass it again, and it reuses its memory.
#[derive(Clone, Default)]
pub struct Danger {
    cells: CellSet,

    // The memory that finding a zone works in.
    search: Search,
    wave: Wave,
    attackers: Attackers,
    strike: Strike,
    /// The units of each group.
    members: [Vec<Member>; MAX_GROUPS],
    /// A plane of the cells that the units of the last search may attack from.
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
    /// # let bandit = 1;
    /// # let foot = MoveClass::new([(Terrain(0), 1)]);
    /// map.place(bandit, (0, 0), Team(1))?;
    /// let threat = Threat::new(bandit, foot.points(3), Range::new(1..=1));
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
        danger.reset(self);
        let mut groups = Groups::new();
        for threat in threats {
            match Rules::new(self, threat.unit, &threat.mover) {
                Ok(rules) => {
                    let member = Member {
                        at: rules.start,
                        points: threat.mover.points,
                        range: threat.range,
                    };
                    danger.add_unit(&rules, member, &mut groups);
                }
                Err(Error::Hidden(_)) => {}
                Err(error) => {
                    danger.reset(self);
                    return Err(error);
                }
            }
        }

        danger.move_groups(&groups);
        danger
            .strike
            .add_targets(self, &danger.attackers, &mut danger.cells.indices);
        danger.cells.indices.sort();
        Ok(())
    }
}

impl Danger {
    /// The cells that at least one of the threats can hit.
    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    fn reset(&mut self, map: &Map) {
        self.cells.reset(&map.layout);
        self.attackers.reset(map.layout.words());
        for members in &mut self.members {
            members.clear();
        }
    }

    /// Puts a unit into the group that moves like it. A unit that can join none moves now, alone.
    #[inline]
    fn add_unit<'a>(&mut self, rules: &Rules<'a>, member: Member, groups: &mut Groups<'a>) {
        // A unit that is large or starts elsewhere may end on cells that it occupies now. No other
        // unit may, so it cannot share their rules.
        if rules.is_large() || rules.mover.start.is_some() {
            self.move_by_search(rules, &[member]);
        } else if let Some(group) = groups.iter().position(|group| group.moves_like(rules)) {
            self.members[group].push(member);
        } else if groups.len() < MAX_GROUPS {
            self.members[groups.len()].push(member);
            // With no unit of their own, the rules take the cell of every member for an ally's.
            groups.push(Rules {
                unit: None,
                ..*rules
            });
        } else {
            self.move_by_search(rules, &[member]);
        }
    }

    /// Adds the members of each group to the attackers, wherever they may end their moves.
    fn move_groups(&mut self, groups: &[Rules<'_>]) {
        let mut rules_of_last_wave = None;
        for (group, rules) in groups.iter().enumerate() {
            // The list is put back below, so that its memory is kept.
            let mut members = mem::take(&mut self.members[group]);
            members.sort_unstable_by_key(|member| (member.range.limits, Reverse(member.points)));

            for same_limits in members.chunk_by_mut(|a, b| a.range.limits == b.range.limits) {
                if Wave::is_best_for(rules, same_limits) {
                    self.wave.masks.update(rules, rules_of_last_wave);
                    rules_of_last_wave = Some(rules);
                    self.wave
                        .move_units(rules, same_limits, &mut self.attackers);
                } else {
                    self.move_by_searches(rules, same_limits);
                }
            }
            self.members[group] = members;
        }
    }

    /// Moves units of one group whose weapons have the same limits, in as few searches as it can.
    fn move_by_searches(&mut self, rules: &Rules<'_>, members: &mut [Member]) {
        members.sort_unstable_by_key(|member| (member.range.distances, Reverse(member.points)));
        for sharers in members.chunk_by(can_share_search) {
            self.move_by_search(rules, sharers);
        }
    }

    /// Moves units of one group that have one range, in one search. The first has the most points.
    fn move_by_search(&mut self, rules: &Rules<'_>, members: &[Member]) {
        let map = rules.map;
        let range = &members[0].range;
        let most_points = members[0].points;
        let mut rules = *rules;
        rules.mover.points = most_points;

        // A unit with fewer points starts as if it had spent the difference.
        let starts = members.iter().map(|member| Start {
            at: member.at,
            cost: most_points - member.points,
        });
        self.search.find_ranges(&rules, starts);

        // To the search, a member's own cell was an ally's. But each may stay where it is.
        let own_positions = members.iter().map(|member| member.at);
        let end_positions = self.search.ends().chain(own_positions);

        let passes = u64::from(range.longest()) + 1;
        let targets_to_visit = self.search.entry_count() as u64 * passes * passes;
        if are_planes_quicker(map, passes, targets_to_visit) {
            refill(&mut self.ends, map.layout.words(), 0);
            for position in end_positions {
                for at in rules.cells(position) {
                    bits::insert(&mut self.ends, at);
                }
            }
            for distance in range.distances.iter() {
                let attack = Attack {
                    limits: range.limits,
                    distance,
                };
                bits::add(self.attackers.get_mut(attack), &self.ends);
            }
        } else {
            for position in end_positions {
                for from in rules.cells(position) {
                    map.add_targets(from, range, &mut self.cells.indices);
                }
            }
        }
    }
}

/// The units of one search need the same range, and points that differ by less than `MAX_STEP`.
fn can_share_search(a: &Member, b: &Member) -> bool {
    a.range.distances == b.range.distances && a.points / MAX_STEP == b.points / MAX_STEP
}

impl fmt::Debug for Danger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells.fmt(f)
    }
}
