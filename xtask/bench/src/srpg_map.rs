//! The battlefields and the army that the rows and the bounds of `sortie-srpg-map` work on.

use fastrand::Rng;
use sortie_srpg_map::{Cell, Grid, Layout, Map, MoveClass, Range, Team, Terrain, Threat, Wall};

pub const PLAIN: Terrain = Terrain(0);
pub const FOREST: Terrain = Terrain(1);
pub const HILL: Terrain = Terrain(2);
pub const WALL: Terrain = Terrain(3);

pub const HEX: Grid = Grid::Hex(Layout::OddRows);
pub const SQUARE_8: Grid = Grid::Square8 {
    diagonal_percent: DIAGONAL_PERCENT,
};
/// What a diagonal step costs, beside a straight one.
pub const DIAGONAL_PERCENT: u8 = 141;

/// The team whose units ask the queries.
pub const RED: Team = Team(0);
pub const BLUE: Team = Team(1);

pub const CLASSES: usize = 3;
pub const WEAPONS: usize = 4;

/// How many levels a weapon reaches above and below its bearer.
#[derive(Clone, Copy)]
pub struct VerticalRange {
    pub up: u8,
    pub down: u8,
}

/// The vertical range of each weapon, in an army that heeds heights.
pub const VERTICAL_RANGES: [VerticalRange; WEAPONS] = [
    VerticalRange { up: 2, down: 2 },
    VerticalRange { up: 2, down: 2 },
    VerticalRange { up: 3, down: 255 },
    VerticalRange { up: 3, down: 255 },
];

/// How many levels each class can jump, in an army that heeds heights.
pub const JUMPS: [u8; CLASSES] = [2, 1, 4];

/// How one class of unit moves, and how far.
pub struct UnitClass {
    pub movement: MoveClass,
    pub points: u32,
}

impl UnitClass {
    pub fn infantry() -> Self {
        Self {
            movement: MoveClass::new([(PLAIN, 1), (FOREST, 2), (HILL, 3)]),
            points: 5,
        }
    }

    fn cavalry() -> Self {
        Self {
            movement: MoveClass::new([(PLAIN, 1), (FOREST, 3)]),
            points: 8,
        }
    }

    fn flier() -> Self {
        Self {
            movement: MoveClass::new([(PLAIN, 1), (FOREST, 1), (HILL, 1)]),
            points: 7,
        }
    }
}

/// The red units. They take the classes in turn and the weapons in turn, so that twelve units have
/// every pairing.
pub struct Army {
    /// Infantry, cavalry and fliers.
    pub classes: [UnitClass; CLASSES],
    /// A sword, a javelin, a bow and a longbow.
    pub weapons: [Range; WEAPONS],
    pub step_rule: Option<&'static (dyn Fn(Cell, Cell) -> Option<u8> + Sync)>,
}

impl Army {
    /// An army that ignores heights and has no step rule.
    pub fn plain() -> Self {
        Self {
            classes: [
                UnitClass::infantry(),
                UnitClass::cavalry(),
                UnitClass::flier(),
            ],
            weapons: [1..=1, 1..=2, 2..=2, 2..=3].map(Range::new),
            step_rule: None,
        }
    }

    /// Gives the classes their [`JUMPS`], and the weapons their [`VERTICAL_RANGES`].
    pub fn heeding_heights(mut self) -> Self {
        for (class, jump) in self.classes.iter_mut().zip(JUMPS) {
            class.movement = class.movement.clone().jumping(jump);
        }
        for (weapon, vertical) in self.weapons.iter_mut().zip(VERTICAL_RANGES) {
            *weapon = weapon.vertical(vertical.up, vertical.down);
        }
        self
    }

    /// The threats of the units whose ids are below `units`.
    pub fn threats(&self, units: u64) -> impl Iterator<Item = Threat<'_>> {
        (0..units).map(|unit| {
            let class = &self.classes[unit as usize % CLASSES];
            let range = self.weapons[unit as usize % WEAPONS];
            let mut mover = class.movement.points(class.points);
            if let Some(rule) = self.step_rule {
                mover = mover.step_rule(rule);
            }
            Threat::new(unit, mover, range)
        })
    }
}

/// The height of a cell, on terraces that run across the map in slanting bands.
#[inline]
pub fn height((x, y): Cell) -> u8 {
    /// One digit for each band.
    const HEIGHTS: &[u8; 16] = b"0112245776433210";

    let band = ((x >> 1) + (y >> 2)) as usize;
    HEIGHTS[band % HEIGHTS.len()] - b'0'
}

/// A step rule: climbing one level costs a point, and no unit climbs two.
#[inline]
pub fn climb(from: Cell, to: Cell) -> Option<u8> {
    let rise = height(to).saturating_sub(height(from));
    (rise < 2).then_some(rise)
}

/// Adds the terraces, and puts a wall, a fence or a ledge beside a tenth of the cells.
pub fn add_heights_and_walls(map: &mut Map, rng: &mut Rng) {
    let cells: Vec<Cell> = map.cells().map(|(cell, _)| cell).collect();
    for cell in cells {
        map.set_height(cell, height(cell)).unwrap();

        let wall = rng.choice([Wall::Solid, Wall::Fence, Wall::LedgeDown]);
        if rng.u8(..10) == 0 {
            let neighbour = map.grid().step(cell, rng.usize(..6));
            // This fails at the map's edge, which needs no wall.
            _ = map.set_wall(cell, neighbour, wall);
        }
    }
}

/// A map of `side` by `side` cells, with so many red and blue units. The red ones have the lowest
/// ids. Its walls block sight.
pub fn battlefield(grid: Grid, side: i32, reds: u64, blues: u64, rng: &mut Rng) -> Map {
    const TERRAIN_MIX: [Terrain; 10] = [
        PLAIN, PLAIN, PLAIN, PLAIN, PLAIN, PLAIN, FOREST, FOREST, HILL, WALL,
    ];

    let mut map = Map::from_fn(grid, 0..side, 0..side, |_| rng.choice(TERRAIN_MIX)).unwrap();
    map.set_opaque(WALL, true);
    for id in 0..reds + blues {
        let cell = free_cell(&map, rng);
        let team = if id < reds { RED } else { BLUE };
        map.place(id, cell, team).unwrap();
    }
    map
}

/// A random plain cell with nothing on it.
pub fn free_cell(map: &Map, rng: &mut Rng) -> Cell {
    let (columns, rows) = map.bounds();
    loop {
        let x = rng.i32(columns.clone());
        let y = rng.i32(rows.clone());
        let cell = (x, y);
        if map.terrain(cell) == Some(PLAIN) && map.object_at(cell).is_none() {
            return cell;
        }
    }
}
