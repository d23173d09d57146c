//! The peers, on the board that suits them best: a flat array of costs with a border, in which
//! terrain and enemies are already merged, and from which a step needs no allocation.

use bracket_pathfinding::prelude::{BaseMap, DijkstraMap, SmallVec};
use harness::srpg_map::RED;
use hexx::Hex;
use pathfinding::prelude::{astar, dijkstra_reach};
use sortie_srpg_map::{Cell, Grid, Map, MoveClass};

/// As wide as the longest weapon's range.
const BORDER: i32 = 3;

/// The board of one movement class, with `N` neighbours. Hexagons are in axial coordinates.
pub struct Board<const N: usize> {
    /// 0 where a red unit cannot enter.
    costs: Vec<u8>,
    side: i32,
    stride: i32,
    offsets: [i32; N],
}

impl<const N: usize> Board<N> {
    pub fn new(map: &Map, class: &MoveClass) -> Self {
        assert_eq!(N == 4, map.grid() == Grid::Square);
        let side = map.bounds().0.end;
        let stride = side + 2 * BORDER + if N == 6 { side / 2 } else { 0 };
        let offsets = [1, stride, -1, -stride, stride - 1, 1 - stride];
        let costs = vec![0; (stride * (side + 2 * BORDER)) as usize];
        let mut board = Self {
            costs,
            side,
            stride,
            offsets: std::array::from_fn(|way| offsets[way]),
        };
        for (cell, terrain) in map.cells() {
            if map
                .object_at(cell)
                .is_none_or(|object| object.team == Some(RED))
            {
                let node = board.node(cell);
                board.costs[node as usize] = class.cost(terrain).unwrap_or(0);
            }
        }
        board
    }

    pub fn nodes(&self) -> usize {
        self.costs.len()
    }

    pub fn node(&self, (x, y): Cell) -> i32 {
        let x = if N == 6 { x - y / 2 + self.side / 2 } else { x };
        (y + BORDER) * self.stride + x + BORDER
    }

    /// What to add to a node for each cell of a square grid that `hits` accepts the distance of.
    pub fn offsets_within(&self, hits: impl Fn(u32) -> bool) -> Vec<i32> {
        let square = (-BORDER..=BORDER).flat_map(|y| (-BORDER..=BORDER).map(move |x| (x, y)));
        let hit = square.filter(|&cell| hits(Grid::Square.distance((0, 0), cell)));
        hit.map(|(x, y)| y * self.stride + x).collect()
    }

    fn exits(&self, node: i32) -> impl Iterator<Item = (i32, u32)> {
        let exits = self.offsets.iter().map(move |offset| node + offset);
        exits
            .map(|to| (to, u32::from(self.costs[to as usize])))
            .filter(|&(_, cost)| cost > 0)
    }

    fn hex(&self, node: i32) -> Hex {
        Hex::new(node % self.stride, node / self.stride)
    }

    fn cost_at(&self, hex: Hex) -> Option<u32> {
        let cost = self.costs.get((hex.y * self.stride + hex.x) as usize)?;
        (*cost > 0).then_some(u32::from(*cost))
    }

    /// Gives each node in the move range, with its cost, to `visit`.
    pub fn pathfinding_range(&self, start: i32, points: u32, mut visit: impl FnMut(i32, u32)) {
        dijkstra_reach(&start, |&node| self.exits(node))
            .take_while(|item| item.total_cost <= points)
            .for_each(|item| visit(item.node, item.total_cost));
    }

    /// The same for all of `starts` at once, in a map that is kept between calls.
    pub fn bracket_range(
        &self,
        starts: &[usize],
        points: u32,
        depths: &mut DijkstraMap,
        mut visit: impl FnMut(i32, u32),
    ) {
        for &start in starts {
            depths.map[start] = 0.0;
        }
        DijkstraMap::build(depths, starts, self);
        // Reading and clearing only the square round each start beats doing so for the whole map.
        let radius = points as i32;
        for &start in starts {
            let Hex { x, y } = self.hex(start as i32);
            let rows = (y - radius).max(0)..(y + radius + 1).min(self.side + 2 * BORDER);
            for row in rows.map(|row| row * self.stride) {
                let nodes = row + (x - radius).max(0)..row + (x + radius + 1).min(self.stride);
                let depths = &mut depths.map[nodes.start as usize..nodes.end as usize];
                for (node, depth) in nodes.zip(depths).filter(|(_, depth)| **depth < f32::MAX) {
                    visit(node, std::mem::replace(depth, f32::MAX) as u32);
                }
            }
        }
    }

    pub fn bracket_map(&self, points: u32) -> DijkstraMap {
        DijkstraMap::new_empty(self.nodes(), 1, points as f32 + 0.5)
    }

    /// The number of cells in the move range: `hexx` gives no costs.
    pub fn hexx_range(&self, start: i32, points: u32) -> usize {
        let extra = |hex: Hex| {
            let is_in_row = (0..self.stride).contains(&hex.x);
            self.cost_at(hex).filter(|_| is_in_row).map(|cost| cost - 1)
        };
        hexx::algorithms::field_of_movement(self.hex(start), points, extra).len()
    }

    /// The cost of the cheapest path.
    pub fn pathfinding_path(&self, start: i32, goal: i32) -> Option<u32> {
        let target = self.hex(goal);
        let estimate = |&node: &i32| match self.hex(node) - target {
            vector if N == 6 => vector.ulength(),
            vector => vector.x.unsigned_abs() + vector.y.unsigned_abs(),
        };
        let found = astar(
            &start,
            |&node| self.exits(node),
            estimate,
            |&node| node == goal,
        );
        std::hint::black_box(found).map(|(_, cost)| cost)
    }

    pub fn hexx_path(&self, start: i32, goal: i32) -> Option<u32> {
        let path =
            hexx::algorithms::a_star(self.hex(start), self.hex(goal), |_, to| self.cost_at(to))?;
        path[1..].iter().map(|&hex| self.cost_at(hex)).sum()
    }
}

impl<const N: usize> BaseMap for Board<N> {
    fn get_available_exits(&self, node: usize) -> SmallVec<[(usize, f32); 10]> {
        let mut exits = SmallVec::new();
        for (to, cost) in self.exits(node as i32) {
            exits.push((to as usize, cost as f32));
        }
        exits
    }
}
