//! How the peers find a danger zone.
//!
//! They find move ranges, and the targets of each cell in them are then marked from a table of
//! offsets. `hexx` is not among them, since it has no square grid.

use std::array;

use bracket_pathfinding::prelude::DijkstraMap;
use harness::srpg_map::{Army, CLASSES, VERTICAL_RANGES, VerticalRange, WEAPONS};
use sortie_srpg_map::{Map, Range};

use crate::board::{Board, Rule};
use crate::layout::{Layout, Node};

/// How many units threaten on each map.
pub const REDS: u64 = 50;

/// No weapon reaches further than this.
const LONGEST_RANGE: i32 = 12;

/// The units of one map that share a class and a weapon.
struct Group<const N: usize, R> {
    board: Board<N, R>,
    points: u32,
    /// The node of each unit.
    starts: Vec<usize>,
    /// What to add to a node for each cell that the weapon reaches from there.
    target_offsets: Vec<i32>,
    vertical_range: VerticalRange,
}

/// One map, as the peers see it.
pub struct Battle<const N: usize, R> {
    /// Like the army's units, the groups take the classes in turn and the weapons in turn.
    groups: Vec<Group<N, R>>,
    is_occupied: Vec<bool>,
}

impl<const N: usize, R: Rule> Battle<N, R> {
    /// `rule` makes the step rule for a map and the index of a class.
    pub fn new(layout: Layout<N>, map: &Map, army: &Army, rule: impl Fn(&Map, usize) -> R) -> Self {
        let all_have_one_weapon = army.weapons.iter().all(|&weapon| weapon == army.weapons[0]);
        let group_count = if all_have_one_weapon {
            CLASSES
        } else {
            CLASSES * WEAPONS
        };

        let mut groups = Vec::with_capacity(group_count);
        for index in 0..group_count {
            let class = &army.classes[index % CLASSES];
            let reds = map.objects().take(REDS as usize);
            let members = reds.skip(index).step_by(group_count);
            groups.push(Group {
                board: Board::new(layout, map, &class.movement, rule(map, index % CLASSES)),
                points: class.points,
                starts: members
                    .map(|unit| layout.node(unit.cell) as usize)
                    .collect(),
                target_offsets: target_offsets(layout, army.weapons[index % WEAPONS]),
                vertical_range: VERTICAL_RANGES[index % WEAPONS],
            });
        }
        Self {
            groups,
            is_occupied: layout.table(map, |cell| map.object_at(cell).is_some()),
        }
    }
}

fn target_offsets<const N: usize>(layout: Layout<N>, weapon: Range) -> Vec<i32> {
    let mut offsets = Vec::new();
    for y in -LONGEST_RANGE..=LONGEST_RANGE {
        for x in -LONGEST_RANGE..=LONGEST_RANGE {
            let distance = Layout::<N>::GRID.distance((0, 0), (x, y));
            if weapon.contains(distance) {
                offsets.push(y * layout.stride() + x);
            }
        }
    }
    offsets
}

#[derive(Clone, Copy)]
pub enum Library {
    /// It searches from each unit.
    Pathfinding,
    /// It searches from a whole group at once.
    Bracket,
}

/// A library, with what it keeps from one zone to the next.
pub struct Peer<'a, const HAS_HEIGHTS: bool> {
    library: Library,
    /// One for each class.
    bracket_maps: [DijkstraMap; CLASSES],
    /// The height of each node.
    heights: &'a [u8],
}

impl<'a, const HAS_HEIGHTS: bool> Peer<'a, HAS_HEIGHTS> {
    /// A peer for battles that have the size and the army of `sample`.
    pub fn new<const N: usize, R: Rule>(
        library: Library,
        sample: &Battle<N, R>,
        heights: &'a [u8],
    ) -> Self {
        let bracket_maps = array::from_fn(|class| {
            let group = &sample.groups[class];
            group.board.bracket_map(group.points)
        });
        Self {
            library,
            bracket_maps,
            heights,
        }
    }

    /// Sets `zone` to say, for each node, whether it is in danger.
    #[inline]
    pub fn find_zone<const N: usize, R: Rule>(&mut self, battle: &Battle<N, R>, zone: &mut [bool]) {
        let heights = self.heights;
        zone.fill(false);

        for (index, group) in battle.groups.iter().enumerate() {
            let mut attack_from = |node: Node, cost: u32| {
                // A unit may stay on its own cell, but not stop on another's.
                if cost == 0 || !battle.is_occupied[node as usize] {
                    Self::mark_targets(group, node, heights, zone);
                }
            };
            let board = &group.board;
            match self.library {
                Library::Pathfinding => {
                    for &start in &group.starts {
                        board.pathfinding_range(start as Node, group.points, &mut attack_from);
                    }
                }
                Library::Bracket => {
                    let costs = &mut self.bracket_maps[index % CLASSES];
                    board.bracket_range(&group.starts, group.points, costs, attack_from);
                }
            }
        }
    }

    /// Adds to `zone` the nodes that the group's weapon reaches from `node`.
    #[inline]
    fn mark_targets<const N: usize, R>(
        group: &Group<N, R>,
        node: Node,
        heights: &[u8],
        zone: &mut [bool],
    ) {
        let own_height = heights[node as usize];
        let lowest = own_height.saturating_sub(group.vertical_range.down);
        let highest = own_height.saturating_add(group.vertical_range.up);

        for offset in &group.target_offsets {
            let target = (node + offset) as usize;
            if HAS_HEIGHTS {
                zone[target] |= (lowest..=highest).contains(&heights[target]);
            } else {
                zone[target] = true;
            }
        }
    }
}
