//! The rows on the danger zone: every cell that some red unit could attack after its move.

use std::hint::black_box;

use fastrand::Rng;
use harness::srpg_map::{Army, JUMPS, WEAPONS, add_heights_and_walls, climb, height};
use harness::{Row, Work, over};
use sortie_srpg_map::{Cell, Danger, Grid, Map, Range, Wall};

use crate::board::{Rule, no_rule};
use crate::danger_peers::{Battle, Library, Peer, REDS};
use crate::layout::{Layout, Node};
use crate::maps::battlefields;

const BLUES: u64 = 20;
const SIDES: [i32; 2] = [32, 64];

/// The values of the constant `HAS_HEIGHTS`.
const FLAT: bool = false;
const WITH_HEIGHTS: bool = true;

pub fn plain(row: &Row) {
    for side in SIDES {
        let layout = Layout { side };
        case::<4, FLAT, _>(row, "square", layout, &Army::plain(), |_, _| no_rule);
    }
}

pub fn with_rules(row: &Row) {
    for side in SIDES {
        with_step_rule(row, Layout { side });
        with_heights_and_walls(row, Layout { side });
        with_diagonals(row, Layout { side });
    }
}

/// Everyone calls the game's own function for each step.
fn with_step_rule(row: &Row, layout: Layout<4>) {
    /// How far east and south each direction goes.
    const STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

    let mut army = Army::plain();
    army.step_rule = Some(&climb);
    case::<4, FLAT, _>(row, "step rule", layout, &army, |map, _class| {
        let cells = layout.table(map, |cell| cell);
        move |node: Node, direction: usize| {
            let (x, y) = cells[node as usize];
            let (east, south) = STEPS[direction];
            climb((x, y), (x + east, y + south))
        }
    });
}

/// The peers get each class's open sides ready-made.
fn with_heights_and_walls(row: &Row, layout: Layout<4>) {
    let army = Army::plain().heeding_heights();
    case::<4, WITH_HEIGHTS, _>(row, "heights and walls", layout, &army, |map, class| {
        let is_open = layout.table(map, |cell| open_sides(map, cell, JUMPS[class]));
        move |node: Node, direction: usize| is_open[node as usize][direction].then_some(0)
    });
}

/// For each direction, whether the walls and heights let a unit leave `from` that way.
fn open_sides(map: &Map, from: Cell, jump: u8) -> [bool; 4] {
    std::array::from_fn(|direction| {
        let to = Grid::Square.step(from, direction);
        let is_passable = matches!(map.wall(from, to), None | Some(Wall::LedgeDown));
        is_passable && height(from).abs_diff(height(to)) <= jump
    })
}

/// Every unit has artillery, on a grid with eight neighbours.
fn with_diagonals(row: &Row, layout: Layout<8>) {
    let mut army = Army::plain();
    army.weapons = [Range::new(3..=12); WEAPONS];
    case::<8, FLAT, _>(row, "8 neighbours", layout, &army, |_, _| no_rule);
}

/// `peer_rule` makes the peers' step rule for a map and the index of a class. `HAS_HEIGHTS` is a
/// constant, so that the peers pay nothing for heights on a flat map.
fn case<const N: usize, const HAS_HEIGHTS: bool, R: Rule>(
    row: &Row,
    name: &str,
    layout: Layout<N>,
    army: &Army,
    peer_rule: impl Fn(&Map, usize) -> R,
) {
    let rng = &mut Rng::with_seed(3);
    let mut maps = battlefields(Layout::<N>::GRID, layout.side, REDS, BLUES, rng);
    if HAS_HEIGHTS {
        for map in &mut maps {
            add_heights_and_walls(map, rng);
        }
    }
    let battles = maps
        .iter()
        .map(|map| Battle::new(layout, map, army, &peer_rule))
        .collect();
    let heights = layout.table(&maps[0], height);
    let setup = Setup::<N, HAS_HEIGHTS, R> {
        layout,
        army,
        maps: &maps,
        battles,
        heights,
    };

    let mut danger = Danger::default();
    let pathfinding = setup.checked_peer(Library::Pathfinding, &mut danger);
    let bracket = setup.checked_peer(Library::Bracket, &mut danger);
    let ours = over(&maps, |map| {
        map.danger_zone(army.threats(REDS), black_box(&mut danger))
            .unwrap();
    });
    row.case(format!("{name} {}²", layout.side), ours)
        .per(maps.len())
        .peer("pathfinding", pathfinding)
        .peer("bracket-pathfinding", bracket)
        .run();
}

/// What the peers of one case are given.
struct Setup<'a, const N: usize, const HAS_HEIGHTS: bool, R> {
    layout: Layout<N>,
    army: &'a Army,
    maps: &'a [Map],
    /// Each of the maps, as the peers see it.
    battles: Vec<Battle<N, R>>,
    /// The height of each node, which is the same on every map.
    heights: Vec<u8>,
}

impl<'a, const N: usize, const HAS_HEIGHTS: bool, R: Rule> Setup<'a, N, HAS_HEIGHTS, R> {
    /// Checks a peer's zone on every map against ours, which is found in `danger`. The work is to
    /// find the peer's zones again.
    fn checked_peer<'s>(
        &'s self,
        library: Library,
        danger: &mut Danger,
    ) -> impl Work + use<'s, 'a, N, HAS_HEIGHTS, R> {
        let mut peer = Peer::<HAS_HEIGHTS>::new(library, &self.battles[0], &self.heights);
        let mut zone = vec![false; self.layout.node_count()];

        for (map, battle) in self.maps.iter().zip(&self.battles) {
            map.danger_zone(self.army.threats(REDS), danger).unwrap();
            peer.find_zone(battle, &mut zone);
            for (cell, _) in map.cells() {
                let node = self.layout.node(cell);
                assert_eq!(zone[node as usize], danger.cells().contains(cell));
            }
        }

        over(&self.battles, move |battle| {
            peer.find_zone(battle, black_box(&mut zone));
        })
    }
}
