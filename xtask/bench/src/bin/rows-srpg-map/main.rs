//! `srpg-map` beside the pathfinding crates.
//!
//! Each case goes through many maps and units, so that no branch predictor learns it by heart,
//! and first checks that every peer's answers are ours.

mod danger;
mod peers;
mod sight;
mod tiled_maps;

use std::collections::BTreeSet;

use fastrand::Rng;
use harness::srpg_map::{Army, HEX, field, free_cell};
use harness::{Goal::Ratio, Row, over, row};
use peers::{Board, no_rule};
use sortie_srpg_map::{Cell, Grid, Path, Reach};

fn main() {
    row("srpg-map/move", Ratio(4.0), |row| {
        for (side, points) in [(32, 5), (32, 8), (32, 20), (256, 5), (256, 8), (256, 20)] {
            move_range::<4>(row, Grid::Square, side, points);
            move_range::<6>(row, HEX, side, points);
        }
    });
    row("srpg-map/danger", Ratio(20.0), danger::plain);
    row("srpg-map/danger-rules", Ratio(12.0), danger::with_rules);
    row("srpg-map/sight", Ratio(2.0), sight::cases);
    row("srpg-map/path", Ratio(5.0), |row| {
        for side in [64, 256] {
            path::<4>(row, Grid::Square, side);
            path::<6>(row, HEX, side);
        }
    });
    row("srpg-map/tiled", Ratio(2.0), tiled_maps::cases);
}

fn name(grid: Grid, side: i32) -> String {
    format!("{} {side}²", if grid == HEX { "hex" } else { "square" })
}

fn move_range<const N: usize>(row: &Row, grid: Grid, side: i32, points: u32) {
    let ([(class, _), ..], rng) = (Army::plain().classes, &mut Rng::with_seed(1));
    let maps = [(); 16].map(|()| field(grid, side, 16, 16, rng));
    let boards = (maps.each_ref()).map(|map| Board::<N, _>::new(map, &class, no_rule));
    let layout = boards[0].layout;
    let mut queries = Vec::new();
    for (map, board) in maps.iter().zip(&boards) {
        let units = map.objects().take(16);
        queries.extend(units.map(|it| (map, it.id, board, layout.node(it.cell))));
    }
    let (mover, mut reach) = (class.points(points), Reach::default());
    let mut depths = boards[0].bracket_map(points);

    for &(map, unit, board, start) in &queries {
        map.move_range(unit, &mover, &mut reach).unwrap();
        let ours = BTreeSet::from_iter(reach.iter().map(|(cell, cost)| (layout.node(cell), cost)));
        let [mut pathfinding, mut bracket] = [BTreeSet::new(), BTreeSet::new()];
        let insert = |node, cost| _ = pathfinding.insert((node, cost));
        board.pathfinding_range(start, points, insert);
        let insert = |node, cost| _ = bracket.insert((node, cost));
        board.bracket_range(&[start as usize], points, &mut depths, insert);
        assert!(ours == pathfinding && ours == bracket);
        assert!(N == 4 || ours.len() == board.hexx_range(start, points));
    }

    let ours = over(&queries, |&(map, unit, ..)| {
        map.move_range(unit, &mover, &mut reach).unwrap();
        let numbers = reach.iter().map(|((x, y), cost)| x + y + cost as i32);
        numbers.sum::<i32>()
    });
    let pathfinding = over(&queries, |&(.., board, start)| {
        let mut sum = 0;
        board.pathfinding_range(start, points, |node, cost| sum += node + cost as i32);
        sum
    });
    let bracket = over(&queries, |&(.., board, start)| {
        let mut sum = 0;
        let add = |node, cost| sum += node + cost as i32;
        board.bracket_range(&[start as usize], points, &mut depths, add);
        sum
    });
    let hexx = over(&queries, |it| it.2.hexx_range(it.3, points));
    row.case(format!("{}, {points} points", name(grid, side)), ours)
        .per(queries.len())
        .peer("pathfinding", pathfinding)
        .peer("bracket-pathfinding", bracket)
        .peer_if(N == 6, "hexx", hexx)
        .run();
}

fn path<const N: usize>(row: &Row, grid: Grid, side: i32) {
    let ([(class, points), ..], rng) = (Army::plain().classes, &mut Rng::with_seed(2));
    let map = field(grid, side, 48, 16, rng);
    let (mover, mut path) = (class.points(points), Path::default());
    let board @ Board { layout, .. } = &Board::<N, _>::new(&map, &class, no_rule);
    let query = |number| {
        let (unit, goal) = (map.object(number % 48).unwrap(), free_cell(&map, rng));
        (unit.id, goal, layout.node(unit.cell), layout.node(goal))
    };
    let queries = Vec::from_iter((0..48 * 256 / side as u64).map(query));
    let mut ours = |&(unit, goal, ..): &(u64, Cell, _, _)| {
        let outcome = map.path(unit, &mover, goal, &mut path);
        outcome.ok().map(|()| path.cost())
    };
    let pathfinding = |&(.., start, goal): &(_, _, _, _)| board.pathfinding_path(start, goal);
    let hexx = |&(.., start, goal): &(_, _, _, _)| board.hexx_path(start, goal);
    for query in &queries {
        assert!(ours(query) == pathfinding(query) && (N == 4 || ours(query) == hexx(query)));
    }

    row.case(name(grid, side), over(&queries, ours))
        .per(queries.len())
        .peer("pathfinding", over(&queries, pathfinding))
        .peer_if(N == 6, "hexx", over(&queries, hexx))
        .run();
}
