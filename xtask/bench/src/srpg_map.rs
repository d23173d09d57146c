//! The battlefields that the benchmarks are fought on.

use fastrand::Rng;
use sortie_srpg_map::{Cell, Grid, Layout, Map, MoveClass, Range, Team, Terrain, Threat, Wall};

pub const PLAIN: Terrain = Terrain(0);
pub const FOREST: Terrain = Terrain(1);
pub const HILL: Terrain = Terrain(2);
pub const WALL: Terrain = Terrain(3);

pub const HEX: Grid = Grid::Hex(Layout::OddRows);
pub const EIGHT: Grid = Grid::Square8 {
    diagonal_percent: 141,
};
/// The team whose units ask the queries.
pub const RED: Team = Team(0);
pub const BLUE: Team = Team(1);

/// How far up and down each weapon reaches, in an army that heeds heights.
pub const VERTICAL: [(u8, u8); 4] = [(2, 2), (2, 2), (3, 255), (3, 255)];
/// The jump of each class, in such an army.
pub const JUMPS: [u8; 3] = [2, 1, 4];

/// The red units, which have every pairing of a class and a weapon in turn.
pub struct Army {
    /// Infantry, cavalry and fliers, each with its points.
    pub classes: [(MoveClass, u32); 3],
    /// A sword, a javelin, a bow and a longbow.
    pub weapons: [Range; 4],
    pub step_rule: Option<&'static dyn Fn(Cell, Cell) -> Option<u8>>,
}

impl Army {
    pub fn plain() -> Self {
        Self {
            classes: [
                (MoveClass::new([(PLAIN, 1), (FOREST, 2), (HILL, 3)]), 5),
                (MoveClass::new([(PLAIN, 1), (FOREST, 3)]), 8),
                (MoveClass::new([(PLAIN, 1), (FOREST, 1), (HILL, 1)]), 7),
            ],
            weapons: [1..=1, 1..=2, 2..=2, 2..=3].map(Range::new),
            step_rule: None,
        }
    }

    pub fn heeding_heights(mut self) -> Self {
        for ((class, _), jump) in self.classes.iter_mut().zip(JUMPS) {
            *class = class.clone().jumping(jump);
        }
        for (weapon, (up, down)) in self.weapons.iter_mut().zip(VERTICAL) {
            *weapon = weapon.vertical(up, down);
        }
        self
    }

    /// The first `units` ids.
    pub fn threats(&self, units: u64) -> impl Iterator<Item = Threat<'_>> {
        (0..units).map(|unit| {
            let (class, points) = &self.classes[unit as usize % 3];
            let (mover, range) = (class.points(*points), self.weapons[unit as usize % 4]);
            let mover = self.step_rule.map_or(mover, |rule| mover.step_rule(rule));
            Threat { unit, mover, range }
        })
    }
}

/// Terraces from 0 to 7 high.
#[inline]
pub fn height((x, y): Cell) -> u8 {
    b"0112245776433210"[((x >> 1) + (y >> 2)) as usize % 16] - b'0'
}

/// A step rule: climbing costs a point for each level, and no unit climbs two.
#[inline]
pub fn climb(from: Cell, to: Cell) -> Option<u8> {
    Some(height(to).saturating_sub(height(from))).filter(|&rise| rise < 2)
}

/// Adds the terraces, and a wall or a ledge beside a tenth of the cells.
pub fn add_heights_and_walls(map: &mut Map, rng: &mut Rng) {
    for (cell, _) in Vec::from_iter(map.cells()) {
        map.set_height(cell, height(cell)).unwrap();
        let wall = rng.choice([Wall::Solid, Wall::Fence, Wall::LedgeDown]);
        if rng.u8(..10) == 0 {
            // Where the side is the map's edge, it needs no wall.
            _ = map.set_wall(cell, map.grid().step(cell, rng.usize(..6)), wall);
        }
    }
}

/// A map of 60% plain, 20% forest, 10% hills and 10% opaque walls. The red units have the lowest ids.
pub fn field(grid: Grid, side: i32, reds: u64, blues: u64, rng: &mut Rng) -> Map {
    let mix = [&[PLAIN; 6][..], &[FOREST, FOREST, HILL, WALL]].concat();
    let mut map = Map::from_fn(grid, 0..side, 0..side, |_| rng.choice(&mix).copied()).unwrap();
    map.set_opaque(WALL, true);
    for id in 0..reds + blues {
        let (cell, team) = (free_cell(&map, rng), if id < reds { RED } else { BLUE });
        map.place(id, cell, team).unwrap();
    }
    map
}

/// A plain cell with nothing on it.
pub fn free_cell(map: &Map, rng: &mut Rng) -> Cell {
    let (xs, ys) = map.bounds();
    std::iter::repeat_with(|| (rng.i32(xs.clone()), rng.i32(ys.clone())))
        .find(|&cell| map.terrain(cell) == Some(PLAIN) && map.object_at(cell).is_none())
        .unwrap()
}
