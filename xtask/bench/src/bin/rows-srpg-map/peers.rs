//! The peers, on the board that suits them best: a flat array of costs with a border, in which
//! terrain and enemies are already merged, and from which a step needs no allocation.

use bracket_pathfinding::prelude::{BaseMap, DijkstraMap, SmallVec};
use harness::srpg_map::RED;
use hexx::Hex;
use pathfinding::prelude::{astar, dijkstra_reach};
use sortie_srpg_map::{Cell, Map, MoveClass};

/// What a step from a node, in a direction, costs beyond its terrain, if it is allowed.
pub trait Rule: Fn(i32, usize) -> Option<u8> {}
impl<R: Fn(i32, usize) -> Option<u8>> Rule for R {}

pub fn no_rule(_: i32, _: usize) -> Option<u8> {
    Some(0)
}

/// The board of one movement class, with `N` neighbours. Hexagons are in axial coordinates.
pub struct Board<const N: usize, R> {
    /// 0 where a red unit cannot enter.
    costs: Vec<u8>,
    pub layout: Layout<N>,
    offsets: [i32; N],
    rule: R,
}

/// Which node each cell of a map with this side is.
#[derive(Clone, Copy)]
pub struct Layout<const N: usize>(pub i32);

impl<const N: usize> Layout<N> {
    /// As wide as the longest weapon's range.
    const BORDER: i32 = if N == 8 { 12 } else { 3 };

    pub fn stride(self) -> i32 {
        self.0 + 2 * Self::BORDER + if N == 6 { self.0 / 2 } else { 0 }
    }

    pub fn nodes(self) -> usize {
        (self.stride() * (self.0 + 2 * Self::BORDER)) as usize
    }

    pub fn node(self, (x, y): Cell) -> i32 {
        let x = if N == 6 { x - y / 2 + self.0 / 2 } else { x };
        (y + Self::BORDER) * self.stride() + x + Self::BORDER
    }

    /// What `value_at` gives for each cell of the map, by node.
    pub fn table<T: Clone + Default>(self, map: &Map, value_at: impl Fn(Cell) -> T) -> Vec<T> {
        let mut table = vec![T::default(); self.nodes()];
        map.cells()
            .for_each(|(cell, _)| table[self.node(cell) as usize] = value_at(cell));
        table
    }
}

impl<const N: usize, R: Rule> Board<N, R> {
    pub fn new(map: &Map, class: &MoveClass, rule: R) -> Self {
        let layout = Layout(map.bounds().0.end);
        let is_free = |cell| map.object_at(cell).is_none_or(|it| it.team == Some(RED));
        let cost = |cell| class.cost(map.terrain(cell)?).filter(|_| is_free(cell));
        let costs = layout.table(map, |cell| cost(cell).unwrap_or(0));
        let down = layout.stride();
        let offsets = [1, down, -1, -down, down - 1, 1 - down, down + 1, -1 - down];
        let offsets = std::array::from_fn(|way| offsets[way]);
        Self {
            costs,
            layout,
            offsets,
            rule,
        }
    }

    fn exits(&self, node: i32) -> impl Iterator<Item = (i32, u32)> {
        let cost_at = |node| Some(u32::from(self.costs[node as usize])).filter(|&cost| cost > 0);
        let ways = self.offsets.iter().enumerate();
        ways.filter_map(move |(way, offset)| {
            let mut cost = cost_at(node + offset)?;
            if N == 8 && way >= 4 {
                let across = [-1, 1, 1, -1][way - 4];
                cost_at(node + across).and(cost_at(node + offset - across))?;
                cost = (cost * 141).div_ceil(100);
            }
            Some((node + offset, cost + u32::from((self.rule)(node, way)?)))
        })
    }

    fn hex(&self, node: i32) -> Hex {
        Hex::new(node % self.offsets[1], node / self.offsets[1])
    }

    fn cost_at(&self, hex: Hex) -> Option<u32> {
        let cost = self.costs.get((hex.y * self.offsets[1] + hex.x) as usize)?;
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
            let rows = (y - radius).max(0)
                ..(y + radius + 1).min(self.costs.len() as i32 / self.offsets[1]);
            for row in rows.map(|row| row * self.offsets[1]) {
                let nodes = row + (x - radius).max(0)..row + (x + radius + 1).min(self.offsets[1]);
                let depths = &mut depths.map[nodes.start as usize..nodes.end as usize];
                for (node, depth) in nodes.zip(depths).filter(|(_, depth)| **depth < f32::MAX) {
                    visit(node, std::mem::replace(depth, f32::MAX) as u32);
                }
            }
        }
    }

    pub fn bracket_map(&self, points: u32) -> DijkstraMap {
        DijkstraMap::new_empty(self.costs.len(), 1, points as f32 + 0.5)
    }

    /// The number of cells in the move range: `hexx` gives no costs.
    pub fn hexx_range(&self, start: i32, points: u32) -> usize {
        let extra = |hex: Hex| {
            let is_in_row = (0..self.offsets[1]).contains(&hex.x);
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
        let exits = |&node: &i32| self.exits(node);
        let found = astar(&start, exits, estimate, |&node| node == goal);
        std::hint::black_box(found).map(|(_, cost)| cost)
    }

    pub fn hexx_path(&self, start: i32, goal: i32) -> Option<u32> {
        let path =
            hexx::algorithms::a_star(self.hex(start), self.hex(goal), |_, to| self.cost_at(to))?;
        path[1..].iter().map(|&hex| self.cost_at(hex)).sum()
    }
}

impl<const N: usize, R: Rule> BaseMap for Board<N, R> {
    fn get_available_exits(&self, node: usize) -> SmallVec<[(usize, f32); 10]> {
        let mut exits = SmallVec::new();
        for (to, cost) in self.exits(node as i32) {
            exits.push((to as usize, cost as f32));
        }
        exits
    }
}
