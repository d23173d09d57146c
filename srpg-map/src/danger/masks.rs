//! What one group's rules allow on a whole map, with a bit for each index.
//!
//! The cost of terrain and the rule for corners repeat `Rules::walking_cost`. Property tests hold
//! the two to the same answers.

use alloc::vec::Vec;
use core::iter;

use crate::bits::{add_masked, keep, refill, remove, window};
use crate::planes::Planes;
use crate::rules::{Access, Rules, is_side_open};
use crate::{Grid, Terrain};

#[derive(Clone, Default)]
pub(super) struct Masks {
    /// Where objects and zones of control let a unit enter, go on, and end its move.
    can_enter: Vec<u64>,
    can_leave: Vec<u64>,
    pub can_end: Vec<u64>,
    /// The cells that a unit can enter, by what their terrain costs. With `false` in its key, a
    /// plane leaves out the cells in zones of control. With `true`, it has them too.
    pub by_cost: Planes<(u8, bool)>,
    /// Whether the grid is `Square` and has no barriers. `open` is then not worked out.
    pub is_plain: bool,
    /// For each direction, the cells that terrain, objects, walls, heights and corners let a step
    /// enter.
    pub open: [Vec<u64>; 8],
    /// One of `open`, with a byte for each index.
    open_bytes: Vec<u8>,
}

impl Masks {
    /// Fits the masks to `rules`. They fit `last` now, and keep what the two have in common.
    pub fn update(&mut self, rules: &Rules<'_>, last: Option<&Rules<'_>>) {
        if !last.is_some_and(|last| last.is_stopped_like(rules)) {
            self.update_objects(rules);
        }
        if !last.is_some_and(|last| last.moves_like(rules)) {
            self.update_ground(rules);
        }
    }

    /// Works out what depends on the objects of the map.
    fn update_objects(&mut self, rules: &Rules<'_>) {
        let layout = &rules.map.layout;
        for cells in [&mut self.can_enter, &mut self.can_leave, &mut self.can_end] {
            refill(cells, layout.words(), u64::MAX);
        }
        for &object in &rules.map.objects {
            let access = rules.cell_access(object.at);
            for at in rules.map.covered(object) {
                match access {
                    Access::End => {}
                    Access::Pass => remove(&mut self.can_end, at),
                    Access::Blocked => remove(&mut self.can_enter, at),
                }
                let directions = 0..layout.neighbours;
                if rules.obeys_zones() {
                    for direction in directions.filter(|&it| rules.controls(at, it)) {
                        remove(&mut self.can_leave, layout.step(at, direction));
                    }
                }
            }
        }
        keep(&mut self.can_leave, &self.can_enter);
    }

    /// Works out what depends on the class, once the objects are up to date.
    fn update_ground(&mut self, rules: &Rules<'_>) {
        let layout = &rules.map.layout;
        self.by_cost.reset(layout.words());
        for (terrain, cells) in rules.map.by_terrain.iter() {
            if let Some(cost) = rules.mover.class.cost(Terrain(terrain)) {
                add_masked(self.by_cost.get_mut((cost, false)), cells, &self.can_leave);
                if rules.obeys_zones() {
                    add_masked(self.by_cost.get_mut((cost, true)), cells, &self.can_enter);
                }
            }
        }
        self.is_plain = layout.grid == Grid::Square && !rules.has_barriers;
        if self.is_plain {
            return;
        }
        for direction in 0..layout.neighbours {
            self.by_cost.select(|_| true, &mut self.open[direction]);
            if rules.has_barriers {
                self.close_barriers(rules, direction);
            }
        }
        // A diagonal step needs both ways round its corner to be open.
        for diagonal in 0..8 {
            let sides = layout.grid.sides_of_diagonal(diagonal).into_iter();
            for (first, second) in sides.flat_map(|[a, b]| [(a, b), (b, a)]) {
                for word in 0..layout.words() {
                    let corners = 64 * word as isize - layout.offsets[second] as isize;
                    let way_round = window(&self.open[first], corners) & self.open[second][word];
                    self.open[diagonal][word] &= way_round;
                }
            }
        }
    }

    /// Takes out of `open` the cells that a wall or a height keeps a step from entering.
    fn close_barriers(&mut self, rules: &Rules<'_>, direction: usize) {
        let (map, layout, jump) = (rules.map, &rules.map.layout, rules.mover.class.jump);
        let first = layout.longest_offset();
        let from = layout.step(first, layout.grid.opposite(direction));
        let heights = map.heights[from..].iter().zip(&map.heights[first..]);
        let steps = map.step_blocks[from..].iter().zip(heights);
        self.open_bytes.resize(64 * layout.words(), 0);
        for (byte, (&blocks, (&a, &b))) in self.open_bytes[first..].iter_mut().zip(steps) {
            *byte = is_side_open(blocks, direction, [a, b], jump).into();
        }
        for (open, bytes) in iter::zip(&mut self.open[direction], self.open_bytes.as_chunks().0) {
            *open &= pack(bytes);
        }
    }
}

/// Turns bytes that are 0 or 1 into bits.
fn pack(bytes: &[u8; 64]) -> u64 {
    // The product has the low bit of each of eight bytes in its top byte.
    let gather = |&eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let eights = bytes.as_chunks().0.iter().rev();
    eights.fold(0, |bits, eight| bits << 8 | gather(eight))
}
