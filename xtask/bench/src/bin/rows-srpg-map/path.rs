//! The row `srpg-map/path`: the cheapest path from a unit to a cell anywhere on the map.

use fastrand::Rng;
use harness::srpg_map::{UnitClass, battlefield, free_cell};
use harness::{Row, over};
use sortie_srpg_map::{Cell, Map, Path};

use crate::board::{Board, no_rule};
use crate::layout::{Layout, Node};
use crate::maps::describe;

const REDS: u64 = 48;
const BLUES: u64 = 16;

/// A red unit and its goal, as Sortie knows them and as the peers do.
struct Query {
    unit: u64,
    goal: Cell,
    start_node: Node,
    goal_node: Node,
}

pub fn cases(row: &Row) {
    for side in [64, 256] {
        case(row, Layout::<4> { side });
        case(row, Layout::<6> { side });
    }
}

fn case<const N: usize>(row: &Row, layout: Layout<N>) {
    let grid = Layout::<N>::GRID;
    let class = UnitClass::infantry();
    let rng = &mut Rng::with_seed(2);
    let map = battlefield(grid, layout.side, REDS, BLUES, rng);
    let board = &Board::new(layout, &map, &class.movement, no_rule);
    let queries = queries(layout, &map, rng);

    // Each entrant gives the cost of its path, or `None` if there is no path.
    let mover = class.movement.points(class.points);
    let mut path = Path::default();
    let mut ours = |query: &Query| {
        map.path(query.unit, &mover, query.goal, &mut path).ok()?;
        Some(path.cost())
    };
    let pathfinding = |query: &Query| board.pathfinding_path(query.start_node, query.goal_node);
    let hexx = |query: &Query| board.hexx_path(query.start_node, query.goal_node);

    for query in &queries {
        assert_eq!(ours(query), pathfinding(query));
        if Layout::<N>::IS_HEX {
            assert_eq!(ours(query), hexx(query));
        }
    }

    let mut case = row
        .case(describe(grid, layout.side), over(&queries, ours))
        .per(queries.len())
        .peer("pathfinding", over(&queries, pathfinding));
    if Layout::<N>::IS_HEX {
        case = case.peer("hexx", over(&queries, hexx));
    }
    case.run();
}

/// Random goals for the red units: one each on the largest map, and more on a smaller one.
fn queries<const N: usize>(layout: Layout<N>, map: &Map, rng: &mut Rng) -> Vec<Query> {
    let count = REDS * 256 / layout.side as u64;
    let mut queries = Vec::new();
    for number in 0..count {
        let unit = map.object(number % REDS).unwrap();
        let goal = free_cell(map, rng);
        queries.push(Query {
            unit: unit.id,
            goal,
            start_node: layout.node(unit.cell),
            goal_node: layout.node(goal),
        });
    }
    queries
}
