//! The answers of one kind's rules for a whole map, with a bit for each index.

use alloc::vec::Vec;
use core::ptr;

use crate::Terrain;
use crate::bits::{add_masked, bit};
use crate::rules::{Access, Rules, is_side_open};

#[derive(Clone, Default)]
pub(super) struct Ground {
    pub can_enter: Vec<u64>,
    pub can_leave: Vec<u64>,
    pub can_end: Vec<u64>,
    /// The costs that there are, starting with 1.
    pub costs: Vec<usize>,
    /// For each of those in turn, the cells that can be entered for it.
    pub cells: Vec<u64>,
    /// For each direction, the cells that walls and heights let a step enter. Valid only if the
    /// rules have barriers.
    pub open: [Vec<u64>; 6],
    /// One of `open`, with a byte for each index.
    open_bytes: Vec<u8>,
}

impl Ground {
    /// Works out only what differs from the `last` rules that were used on this map.
    pub fn update(&mut self, rules: &Rules<'_>, last: Option<&Rules<'_>>) {
        if rules.has_barriers && last.is_none_or(|it| it.mover.class.jump != rules.mover.class.jump)
        {
            self.update_barriers(rules);
        }
        let last = last.filter(|last| last.is_hindered_like(rules));
        if last.is_none() {
            self.update_objects(rules);
        }
        if last.is_none_or(|last| !ptr::eq(last.mover.class, rules.mover.class)) {
            self.update_terrain(rules);
        }
    }

    fn update_barriers(&mut self, rules: &Rules<'_>) {
        let (map, jump) = (rules.map, rules.mover.class.jump);
        let first = map.layout.longest_offset();
        self.open_bytes.resize(64 * map.layout.words(), 0);
        for (direction, open) in self
            .open
            .iter_mut()
            .take(map.layout.offsets().len())
            .enumerate()
        {
            let from = map.layout.step(first, map.layout.grid.opposite(direction));
            let heights = map.heights[from..].iter().zip(&map.heights[first..]);
            let steps = map.walled[from..].iter().zip(heights);
            for (byte, (&walled, (&a, &b))) in self.open_bytes[first..].iter_mut().zip(steps) {
                *byte = is_side_open(walled, direction, [a, b], jump).into();
            }
            open.clear();
            open.extend(self.open_bytes.as_chunks().0.iter().map(pack));
        }
    }

    fn update_objects(&mut self, rules: &Rules<'_>) {
        let layout = &rules.map.layout;
        for cells in [&mut self.can_enter, &mut self.can_leave, &mut self.can_end] {
            cells.clear();
            cells.resize(layout.words(), u64::MAX);
        }
        let remove = |cells: &mut [u64], at: usize| cells[at / 64] &= !bit(at);
        let objects = rules.map.objects.iter();
        objects
            .flat_map(|&it| rules.map.covered(it))
            .for_each(|at| {
                match rules.cell_access(at) {
                    Access::End => {}
                    Access::Pass => remove(&mut self.can_end, at),
                    Access::Blocked => remove(&mut self.can_enter, at),
                }
                if rules.heeds_zones() {
                    for way in (0..layout.offsets().len()).filter(|&way| rules.controls(at, way)) {
                        remove(&mut self.can_leave, layout.step(at, way));
                    }
                }
            });
    }

    fn update_terrain(&mut self, rules: &Rules<'_>) {
        let words = rules.map.layout.words();
        self.costs.clear();
        self.costs.push(1);
        self.cells.clear();
        self.cells.resize(words, 0);
        for (terrain, cells) in rules.map.by_terrain.iter() {
            let Some(cost) = rules.mover.class.cost(Terrain(terrain)).map(usize::from) else {
                continue;
            };
            let place = self
                .costs
                .iter()
                .position(|&known| known == cost)
                .unwrap_or_else(|| {
                    self.costs.push(cost);
                    self.cells.resize(self.costs.len() * words, 0);
                    self.costs.len() - 1
                });
            add_masked(&mut self.cells[place * words..], cells, &self.can_enter);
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
