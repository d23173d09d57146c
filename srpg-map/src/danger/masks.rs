//! What one group's rules allow on a whole map, with a bit for each index.
//!
//! The cost of terrain and the rule for corners repeat `Rules::cell_step`. Property tests hold the
//! two to the same answers.

use alloc::vec::Vec;
use core::ptr;

use crate::Terrain;
use crate::bits::{add_masked, bit, window};
use crate::rules::{Access, Rules, is_side_open};

#[derive(Clone, Default)]
pub(super) struct Masks {
    /// Where objects and zones of control let a unit enter, go on, and end its move.
    pub can_enter: Vec<u64>,
    pub can_leave: Vec<u64>,
    pub can_end: Vec<u64>,
    /// The costs of straight steps, and on 8 neighbours of diagonal ones.
    pub by_cost: [CellsByCost; 2],
    /// For each direction, the cells that walls, heights and corners let a step enter. Valid only
    /// if the rules have barriers or there are diagonals.
    pub open: [Vec<u64>; 8],
    /// One of `open`, with a byte for each index.
    open_bytes: Vec<u8>,
}

/// The cells of a map, by what a step onto them costs.
#[derive(Clone, Default)]
pub(super) struct CellsByCost {
    /// The costs that there are, starting with 1.
    pub costs: Vec<usize>,
    /// For each of those in turn, the cells that can be entered for it.
    pub cells: Vec<u64>,
}

impl Masks {
    /// Works out only what differs from `last`, which must be the rules of the previous call, on
    /// the same map.
    pub fn update(&mut self, rules: &Rules<'_>, last: Option<&Rules<'_>>) {
        let last = last.filter(|last| last.is_stopped_like(rules));
        if last.is_none() {
            self.update_objects(rules);
        } else if last.is_some_and(|last| ptr::eq(last.mover.class, rules.mover.class)) {
            return;
        }
        let grid = rules.map.grid();
        self.by_cost[0].update(rules, &self.can_enter, |cost| cost);
        if grid.has_diagonals() || rules.has_barriers {
            self.update_barriers(rules);
        }
        if grid.has_diagonals() {
            self.by_cost[1].update(rules, &self.can_enter, |cost| grid.diagonal(cost));
            self.update_corners(rules);
        }
    }

    fn update_objects(&mut self, rules: &Rules<'_>) {
        let layout = &rules.map.layout;
        for cells in [&mut self.can_enter, &mut self.can_leave, &mut self.can_end] {
            cells.clear();
            cells.resize(layout.words(), u64::MAX);
        }
        let remove = |cells: &mut [u64], at: usize| cells[at / 64] &= !bit(at);
        for &object in &rules.map.objects {
            let access = rules.object_access(object.at as usize);
            for at in rules.map.covered(object) {
                match access {
                    Access::End => {}
                    Access::Pass => remove(&mut self.can_end, at),
                    Access::Blocked => remove(&mut self.can_enter, at),
                }
                let directions = 0..layout.offsets().len();
                if rules.obeys_zones() {
                    for direction in directions.filter(|&it| rules.controls(at, it)) {
                        remove(&mut self.can_leave, layout.step(at, direction));
                    }
                }
            }
        }
    }

    fn update_barriers(&mut self, rules: &Rules<'_>) {
        let (map, layout, jump) = (rules.map, &rules.map.layout, rules.mover.class.jump);
        let first = layout.longest_offset();
        self.open_bytes.resize(64 * layout.words(), 0);
        for (direction, open) in self.open[..layout.offsets().len()].iter_mut().enumerate() {
            open.clear();
            if rules.has_barriers {
                let from = layout.step(first, layout.grid.opposite(direction));
                let heights = map.heights[from..].iter().zip(&map.heights[first..]);
                let steps = map.step_blocks[from..].iter().zip(heights);
                for (byte, (&blocks, (&a, &b))) in self.open_bytes[first..].iter_mut().zip(steps) {
                    *byte = is_side_open(blocks, direction, [a, b], jump).into();
                }
                open.extend(self.open_bytes.as_chunks().0.iter().map(pack));
            }
            open.resize(layout.words(), u64::MAX);
        }
    }

    /// Leaves a diagonal step open only where both ways round its corner are.
    fn update_corners(&mut self, rules: &Rules<'_>) {
        let (layout, words) = (&rules.map.layout, rules.map.layout.words());
        for diagonal in 0..8 {
            let Some([a, b]) = layout.grid.sides_of_diagonal(diagonal) else {
                continue;
            };
            for (first, second) in [(a, b), (b, a)] {
                for word in 0..words {
                    let corners = 64 * word as isize - layout.offsets[second] as isize;
                    let passable = self.by_cost[0].cells.chunks(words);
                    let can_enter = passable.fold(0, |all, cells| all | window(cells, corners));
                    self.open[diagonal][word] &=
                        can_enter & window(&self.open[first], corners) & self.open[second][word];
                }
            }
        }
    }
}

impl CellsByCost {
    fn update(&mut self, rules: &Rules<'_>, can_enter: &[u64], step_cost: impl Fn(u32) -> u32) {
        let words = can_enter.len();
        self.costs.clear();
        self.costs.push(1);
        self.cells.clear();
        self.cells.resize(words, 0);
        for (terrain, cells) in rules.map.by_terrain.iter() {
            let Some(cost) = rules.mover.class.cost(Terrain(terrain)) else {
                continue;
            };
            let cost = step_cost(cost.into()) as usize;
            let known = self.costs.iter().position(|&known| known == cost);
            let place = known.unwrap_or_else(|| {
                self.costs.push(cost);
                self.cells.resize(self.costs.len() * words, 0);
                self.costs.len() - 1
            });
            add_masked(&mut self.cells[place * words..], cells, can_enter);
        }
    }
}

/// Turns bytes that are 0 or 1 into bits.
fn pack(bytes: &[u8; 64]) -> u64 {
    // The product has the low bit of each of eight bytes in its top byte.
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let eights = bytes.as_chunks().0.iter().rev();
    eights.fold(0, |bits, eight| bits << 8 | gather(eight))
}
