//! How `pathfinding`, `bracket-pathfinding` and `hexx` find move ranges and paths on a [`Board`].

use std::hint::black_box;
use std::mem;

use bracket_pathfinding::prelude::{BaseMap, DijkstraMap, SmallVec};
use hexx::Hex;
use hexx::algorithms::{a_star, field_of_movement};
use pathfinding::prelude::{astar, dijkstra_reach};

use crate::board::{Board, Rule};
use crate::layout::{Layout, Node};

/// What a `DijkstraMap` holds for a node that no search has reached.
const UNREACHED: f32 = f32::MAX;

impl<const N: usize, R: Rule> Board<N, R> {
    /// Gives each node in the move range, with its cost, to `visit`.
    pub fn pathfinding_range(&self, start: Node, points: u32, mut visit: impl FnMut(Node, u32)) {
        for reached in dijkstra_reach(&start, |&node| self.exits(node)) {
            if reached.total_cost > points {
                break;
            }
            visit(reached.node, reached.total_cost);
        }
    }

    /// The cost of the cheapest path.
    pub fn pathfinding_path(&self, start: Node, goal: Node) -> Option<u32> {
        let target = self.position(goal);
        let steps_to_goal = |&node: &Node| {
            let vector = self.position(node) - target;
            if Layout::<N>::IS_HEX {
                vector.ulength()
            } else {
                vector.x.unsigned_abs() + vector.y.unsigned_abs()
            }
        };
        let found = astar(
            &start,
            |&node| self.exits(node),
            steps_to_goal,
            |&node| node == goal,
        );
        black_box(found).map(|(_path, cost)| cost)
    }

    /// An empty map for [`Self::bracket_range`], whose searches stop after `points`.
    pub fn bracket_map(&self, points: u32) -> DijkstraMap {
        DijkstraMap::new_empty(self.node_count(), 1, points as f32 + 0.5)
    }

    /// Gives each node in the move range of any of `starts`, with its cost, to `visit`.
    ///
    /// `costs` is kept between calls, and each call leaves it empty.
    pub fn bracket_range(
        &self,
        starts: &[usize],
        points: u32,
        costs: &mut DijkstraMap,
        mut visit: impl FnMut(Node, u32),
    ) {
        for &start in starts {
            costs.map[start] = 0.0;
        }
        DijkstraMap::build(costs, starts, self);

        // Reading and clearing only the square round each start beats doing so for the whole map.
        let radius = points as i32;
        for &start in starts {
            let centre = self.position(start as Node);
            let row_count = self.node_count() as i32 / self.stride();
            let top = (centre.y - radius).max(0);
            let bottom = (centre.y + radius + 1).min(row_count);
            let left = (centre.x - radius).max(0);
            let right = (centre.x + radius + 1).min(self.stride());

            for row in top..bottom {
                let first = row * self.stride() + left;
                let end = row * self.stride() + right;
                let row_costs = &mut costs.map[first as usize..end as usize];
                for (node, cost) in (first..end).zip(row_costs) {
                    if *cost < UNREACHED {
                        let cost = mem::replace(cost, UNREACHED);
                        visit(node, cost as u32);
                    }
                }
            }
        }
    }

    /// The number of cells in the move range. `hexx` gives no costs.
    pub fn hexx_range(&self, start: Node, points: u32) -> usize {
        // `hexx` charges one point for each step, and asks what a cell costs beyond that.
        let extra_cost = |hex: Hex| {
            let is_in_row = (0..self.stride()).contains(&hex.x);
            let cost = self.cost_at_position(hex)?;
            is_in_row.then_some(cost - 1)
        };
        field_of_movement(self.position(start), points, extra_cost).len()
    }

    /// The cost of the cheapest path.
    pub fn hexx_path(&self, start: Node, goal: Node) -> Option<u32> {
        let step_cost = |_from, to| self.cost_at_position(to);
        let path = a_star(self.position(start), self.position(goal), step_cost)?;
        let entered = &path[1..];
        entered.iter().map(|&hex| self.cost_at_position(hex)).sum()
    }
}

impl<const N: usize, R: Rule> BaseMap for Board<N, R> {
    fn get_available_exits(&self, node: usize) -> SmallVec<[(usize, f32); 10]> {
        let mut exits = SmallVec::new();
        for (to, cost) in self.exits(node as Node) {
            exits.push((to as usize, cost as f32));
        }
        exits
    }
}
