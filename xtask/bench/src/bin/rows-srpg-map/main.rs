//! `srpg-map` beside the pathfinding crates.
//!
//! Each case goes through many maps and units, so that no branch predictor learns it by heart,
//! and first checks that every peer's answers are ours.

mod danger;
mod peers;
mod tiled_maps;

use std::collections::BTreeSet;
use std::hint::black_box;

use fastrand::Rng;
use harness::srpg_map::{HEX, classes, field, free_cell};
use harness::{Row, Rows};
use peers::Board;
use sortie_srpg_map::{Grid, Map, Path, Reach};

fn main() {
    let rows = Rows::from_args();
    rows.row("srpg-map/move", 4.0, |row| {
        for (side, points) in [32, 256]
            .into_iter()
            .flat_map(|side| [5, 8, 20].map(|it| (side, it)))
        {
            move_range::<4>(row, Grid::Square, side, points);
            move_range::<6>(row, HEX, side, points);
        }
    });
    rows.row("srpg-map/danger", 20.0, |row| {
        for side in [32, 64] {
            danger::case(row, side);
        }
    });
    rows.row("srpg-map/path", 5.0, |row| {
        for side in [64, 256] {
            path::<4>(row, Grid::Square, side);
            path::<6>(row, HEX, side);
        }
    });
    rows.row("srpg-map/tiled", 2.0, tiled_maps::cases);
}

fn name(grid: Grid, side: i32) -> String {
    format!("{} {side}²", if grid == HEX { "hex" } else { "square" })
}

fn start<const N: usize>(map: &Map, board: &Board<N>, unit: u64) -> i32 {
    board.node(map.object(unit).unwrap().cell)
}

fn move_range<const N: usize>(row: &Row, grid: Grid, side: i32, points: u32) {
    let ([(class, _), ..], mut rng) = (classes(), Rng::with_seed(1));
    let maps: Vec<_> = (0..16)
        .map(|_| field(grid, side, 16, 16, &mut rng))
        .collect();
    let boards: Vec<_> = maps
        .iter()
        .map(|map| Board::<N>::new(map, &class))
        .collect();
    let queries: Vec<_> = (maps.iter().zip(&boards))
        .flat_map(|(map, board)| {
            (0..16).map(move |unit| (map, unit, board, start(map, board, unit)))
        })
        .collect();
    let (mut reach, mut depths) = (Reach::default(), boards[0].bracket_map(points));

    for &(map, unit, board, start) in &queries {
        map.move_range(unit, &class.points(points), &mut reach)
            .unwrap();
        let ours: BTreeSet<_> = reach
            .iter()
            .map(|(cell, cost)| (board.node(cell), cost))
            .collect();
        let [mut pathfinding, mut bracket] = [BTreeSet::new(), BTreeSet::new()];
        board.pathfinding_range(start, points, |node, cost| {
            _ = pathfinding.insert((node, cost))
        });
        board.bracket_range(&[start as usize], points, &mut depths, |node, cost| {
            bracket.insert((node, cost));
        });
        assert!(ours == pathfinding && ours == bracket);
        assert!(N == 4 || ours.len() == board.hexx_range(start, points));
    }

    let mut case = row
        .case(format!("{}, {points} points", name(grid, side)))
        .per(queries.len())
        .ours(|bencher| {
            bencher.iter(|| {
                for &(map, unit, ..) in &queries {
                    map.move_range(unit, &class.points(points), &mut reach)
                        .unwrap();
                    black_box(
                        reach
                            .iter()
                            .map(|((x, y), cost)| x + y + cost as i32)
                            .sum::<i32>(),
                    );
                }
            });
        })
        .peer("pathfinding", |bencher| {
            bencher.iter(|| {
                for &(.., board, start) in &queries {
                    let mut sum = 0;
                    board.pathfinding_range(start, points, |node, cost| sum += node + cost as i32);
                    black_box(sum);
                }
            });
        })
        .peer("bracket-pathfinding", |bencher| {
            bencher.iter(|| {
                for &(.., board, start) in &queries {
                    let mut sum = 0;
                    let add = |node, cost| sum += node + cost as i32;
                    board.bracket_range(&[start as usize], points, &mut depths, add);
                    black_box(sum);
                }
            });
        });
    if N == 6 {
        case = case.peer("hexx", |bencher| {
            let range =
                |&(.., board, start): &(_, _, &Board<N>, _)| board.hexx_range(start, points);
            bencher.iter(|| queries.iter().map(range).sum::<usize>());
        });
    }
    case.run();
}

fn path<const N: usize>(row: &Row, grid: Grid, side: i32) {
    let ([(class, points), ..], mut rng) = (classes(), Rng::with_seed(2));
    let map = field(grid, side, 48, 16, &mut rng);
    let board = Board::<N>::new(&map, &class);
    let queries: Vec<_> = (0..48)
        .cycle()
        .take(48 * 256 / side as usize)
        .map(|unit| (unit, free_cell(&map, &mut rng)))
        .collect();
    let nodes: Vec<_> = queries
        .iter()
        .map(|&(unit, goal)| (start(&map, &board, unit), board.node(goal)))
        .collect();
    let mut path = Path::default();
    let mut ours = |&(unit, goal): &(u64, (i32, i32))| {
        map.path(unit, &class.points(points), goal, &mut path)
            .ok()
            .map(|()| path.cost())
    };
    let pathfinding = |&(start, goal): &(i32, i32)| board.pathfinding_path(start, goal);
    let hexx = |&(start, goal): &(i32, i32)| board.hexx_path(start, goal);

    assert!(
        queries
            .iter()
            .map(&mut ours)
            .eq(nodes.iter().map(pathfinding))
    );
    assert!(N == 4 || queries.iter().map(&mut ours).eq(nodes.iter().map(hexx)));

    let mut case = row
        .case(name(grid, side))
        .per(queries.len())
        .ours(|bencher| bencher.iter(|| queries.iter().filter_map(&mut ours).sum::<u32>()))
        .peer("pathfinding", |bencher| {
            bencher.iter(|| nodes.iter().filter_map(pathfinding).sum::<u32>())
        });
    if N == 6 {
        case = case.peer("hexx", |bencher| {
            bencher.iter(|| nodes.iter().filter_map(hexx).sum::<u32>())
        });
    }
    case.run();
}
