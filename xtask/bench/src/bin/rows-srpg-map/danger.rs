//! The danger zone. The peers find move ranges, and each cell's targets are then marked from a
//! table of offsets. `hexx` has no square grid.

use std::hint::black_box;

use fastrand::Rng;
use harness::srpg_map::*;
use harness::{Row, over};
use sortie_srpg_map::{Danger, Grid, Map, Range, Wall};

use crate::peers::{Board, Layout, Rule, no_rule};

const UNITS: u64 = 50;

pub fn plain(row: &Row) {
    for side in [32, 64] {
        let layout = Layout::<4>(side);
        case::<_, false, _>(row, "square", layout, &Army::plain(), |_, _| no_rule);
    }
}

pub fn with_rules(row: &Row) {
    for layout in [32, 64].map(Layout::<4>) {
        let mut army = Army::plain();
        army.step_rule = Some(&climb);
        case::<_, false, _>(row, "step rule", layout, &army, |map, _| {
            let cells = layout.table(map, |cell| cell);
            move |node, way| {
                let (x, y) = cells[node as usize];
                let (east, south) = [(1, 0), (0, 1), (-1, 0), (0, -1)][way];
                climb((x, y), (x + east, y + south))
            }
        });
        // The peers get each class's open sides ready-made.
        let army = Army::plain().heeding_heights();
        case::<_, true, _>(row, "heights and walls", layout, &army, |map, class| {
            let is_open = |from, to| {
                matches!(map.wall(from, to), None | Some(Wall::LedgeDown))
                    && height(from).abs_diff(height(to)) <= JUMPS[class]
            };
            let sides = |from| [0, 1, 2, 3].map(|way| is_open(from, Grid::Square.step(from, way)));
            let open = layout.table(map, sides);
            move |node, way| open[node as usize][way].then_some(0)
        });
        let mut army = Army::plain();
        army.weapons = [Range::new(3..=12); 4];
        case::<8, false, _>(row, "8 neighbours", Layout(layout.0), &army, |_, _| no_rule);
    }
}

/// The units of one map that share a class and a weapon, as the peers see them.
struct Group<const N: usize, R> {
    board: Board<N, R>,
    points: u32,
    starts: Vec<usize>,
    /// What to add to a node for each cell in range.
    targets: Vec<i32>,
    vertical: (u8, u8),
}

fn case<const N: usize, const HEIGHTS: bool, R: Rule>(
    row: &Row,
    name: &str,
    layout: Layout<N>,
    army: &Army,
    rule: impl Fn(&Map, usize) -> R,
) {
    let grid = if N == 8 { EIGHT } else { Grid::Square };
    let rng = &mut Rng::with_seed(3);
    let mut maps = [(); 16].map(|()| field(grid, layout.0, UNITS, 20, rng));
    for map in maps.iter_mut().filter(|_| HEIGHTS) {
        add_heights_and_walls(map, rng);
    }
    // Where all have one weapon, each class is one group.
    let kinds = if N == 8 { 3 } else { 12 };
    let battles = maps.each_ref().map(|map| {
        let groups = Vec::from_iter((0..kinds).map(|kind| {
            let ((class, points), weapon) = (&army.classes[kind % 3], army.weapons[kind % 4]);
            let units = map.objects().take(UNITS as usize).skip(kind).step_by(kinds);
            let around = (-12..=12).flat_map(|y| (-12..=12).map(move |x| (x, y)));
            let targets = around.filter(|&it| weapon.contains(grid.distance((0, 0), it)));
            Group {
                board: Board::new(map, class, rule(map, kind % 3)),
                points: *points,
                starts: units.map(|it| layout.node(it.cell) as usize).collect(),
                targets: targets.map(|(x, y)| y * layout.stride() + x).collect(),
                vertical: VERTICAL[kind % 4],
            }
        }));
        let is_occupied = layout.table(map, |cell| map.object_at(cell).is_some());
        (groups, is_occupied)
    });
    let heights = &layout.table(&maps[0], height);
    // `pathfinding` searches from each unit, and `bracket-pathfinding` from a whole group at once.
    let peer = |is_bracket: bool| {
        let depths = |class: usize| battles[0].0[class].board.bracket_map(army.classes[class].1);
        let mut depths = [0, 1, 2].map(depths);
        move |(groups, is_occupied): &(Vec<Group<N, R>>, Vec<bool>), zone: &mut [bool]| {
            zone.fill(false);
            for (kind, group) in groups.iter().enumerate() {
                let mut mark = |node: i32, cost| {
                    if cost == 0 || !is_occupied[node as usize] {
                        let (own, (up, down)) = (heights[node as usize], group.vertical);
                        let reached = own.saturating_sub(down)..=own.saturating_add(up);
                        for at in group.targets.iter().map(|offset| (node + offset) as usize) {
                            zone[at] = !HEIGHTS || zone[at] | reached.contains(&heights[at]);
                        }
                    }
                };
                let (board, points) = (&group.board, group.points);
                if is_bracket {
                    board.bracket_range(&group.starts, points, &mut depths[kind % 3], mark);
                } else {
                    let search = |&start| board.pathfinding_range(start as i32, points, &mut mark);
                    group.starts.iter().for_each(search);
                }
            }
        }
    };
    let mut danger = Danger::default();
    let [pathfinding, bracket] = [false, true].map(|is_bracket| {
        let (mut peer, mut zone) = (peer(is_bracket), vec![false; layout.nodes()]);
        for (map, battle) in maps.iter().zip(&battles) {
            map.danger_zone(army.threats(UNITS), &mut danger).unwrap();
            peer(battle, &mut zone);
            let agree = |cell| zone[layout.node(cell) as usize] == danger.cells().contains(cell);
            assert!(map.cells().all(|(cell, _)| agree(cell)));
        }
        over(&battles, move |battle| peer(battle, black_box(&mut zone)))
    });
    let ours = |map: &Map| {
        map.danger_zone(army.threats(UNITS), black_box(&mut danger))
            .unwrap()
    };
    row.case(format!("{name} {}²", layout.0), over(&maps, ours))
        .per(maps.len())
        .peer("pathfinding", pathfinding)
        .peer("bracket-pathfinding", bracket)
        .run();
}
