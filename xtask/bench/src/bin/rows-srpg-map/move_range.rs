//! The row `srpg-map/move`: every cell that a unit can reach, with its cost.

use std::collections::BTreeSet;

use bracket_pathfinding::prelude::DijkstraMap;
use fastrand::Rng;
use harness::srpg_map::UnitClass;
use harness::{Row, over};
use sortie_srpg_map::{Map, Reach};

use crate::board::{Board, Rule, no_rule};
use crate::layout::{Layout, Node};
use crate::maps::{battlefields, describe};

const UNITS_PER_TEAM: u64 = 16;

/// One red unit, as Sortie knows it and as the peers do.
struct Query<'a, const N: usize, R> {
    map: &'a Map,
    unit: u64,
    board: &'a Board<N, R>,
    start: Node,
}

pub fn cases(row: &Row) {
    for side in [32, 256] {
        for points in [5, 8, 20] {
            case(row, Layout::<4> { side }, points);
            case(row, Layout::<6> { side }, points);
        }
    }
}

fn case<const N: usize>(row: &Row, layout: Layout<N>, points: u32) {
    let grid = Layout::<N>::GRID;
    let class = UnitClass::infantry().movement;
    let rng = &mut Rng::with_seed(1);
    let maps = battlefields(grid, layout.side, UNITS_PER_TEAM, UNITS_PER_TEAM, rng);
    let boards: Vec<_> = maps
        .iter()
        .map(|map| Board::new(layout, map, &class, no_rule))
        .collect();
    let queries = queries(layout, &maps, &boards);

    let mover = class.points(points);
    let mut reach = Reach::default();
    let mut bracket_map = boards[0].bracket_map(points);
    for query in &queries {
        query
            .map
            .move_range(query.unit, &mover, &mut reach)
            .unwrap();
        check_peers(query, layout, points, &reach, &mut bracket_map);
    }

    // Everyone who gives costs adds up their results, so that reading them is timed too.
    let ours = over(&queries, |query| {
        query
            .map
            .move_range(query.unit, &mover, &mut reach)
            .unwrap();
        let numbers = reach.iter().map(|((x, y), cost)| x + y + cost as i32);
        numbers.sum::<i32>()
    });
    let pathfinding = over(&queries, |&Query { board, start, .. }| {
        let mut sum = 0;
        board.pathfinding_range(start, points, |node, cost| sum += node + cost as i32);
        sum
    });
    let bracket = over(&queries, |&Query { board, start, .. }| {
        let mut sum = 0;
        let add = |node, cost| sum += node + cost as i32;
        board.bracket_range(&[start as usize], points, &mut bracket_map, add);
        sum
    });
    let hexx = over(&queries, |query| {
        query.board.hexx_range(query.start, points)
    });

    let name = format!("{}, {points} points", describe(grid, layout.side));
    let mut case = row
        .case(name, ours)
        .per(queries.len())
        .peer("pathfinding", pathfinding)
        .peer("bracket-pathfinding", bracket);
    if Layout::<N>::IS_HEX {
        case = case.peer("hexx", hexx);
    }
    case.run();
}

/// One query for each red unit of each map.
fn queries<'a, const N: usize, R>(
    layout: Layout<N>,
    maps: &'a [Map],
    boards: &'a [Board<N, R>],
) -> Vec<Query<'a, N, R>> {
    let mut queries = Vec::new();
    for (map, board) in maps.iter().zip(boards) {
        for unit in map.objects().take(UNITS_PER_TEAM as usize) {
            queries.push(Query {
                map,
                unit: unit.id,
                board,
                start: layout.node(unit.cell),
            });
        }
    }
    queries
}

/// Checks that each peer's answer to `query` is `reach`, which is ours.
fn check_peers<const N: usize, R: Rule>(
    query: &Query<N, R>,
    layout: Layout<N>,
    points: u32,
    reach: &Reach,
    bracket_map: &mut DijkstraMap,
) {
    let &Query { board, start, .. } = query;
    let ours: BTreeSet<(Node, u32)> = reach
        .iter()
        .map(|(cell, cost)| (layout.node(cell), cost))
        .collect();

    let mut pathfinding = BTreeSet::new();
    board.pathfinding_range(start, points, |node, cost| {
        pathfinding.insert((node, cost));
    });
    assert_eq!(ours, pathfinding);

    let mut bracket = BTreeSet::new();
    board.bracket_range(&[start as usize], points, bracket_map, |node, cost| {
        bracket.insert((node, cost));
    });
    assert_eq!(ours, bracket);

    if Layout::<N>::IS_HEX {
        assert_eq!(ours.len(), board.hexx_range(start, points));
    }
}
