//! The battlefields that the benchmarks are fought on.

use fastrand::Rng;
use sortie_srpg_map::{Cell, Grid, Layout, Map, MoveClass, Range, Team, Terrain, Threat};

pub const PLAIN: Terrain = Terrain(0);
pub const FOREST: Terrain = Terrain(1);
pub const HILL: Terrain = Terrain(2);
pub const WALL: Terrain = Terrain(3);

pub const HEX: Grid = Grid::Hex(Layout::OddRows);
/// The team whose units ask the queries.
pub const RED: Team = Team(0);
pub const BLUE: Team = Team(1);

pub const WEAPONS: [Range; 4] = [
    Range::new(1..=1),
    Range::new(1..=2),
    Range::new(2..=2),
    Range::new(2..=3),
];

/// Infantry, cavalry and fliers, each with its points.
pub fn classes() -> [(MoveClass, u32); 3] {
    [
        (MoveClass::new([(PLAIN, 1), (FOREST, 2), (HILL, 3)]), 5),
        (MoveClass::new([(PLAIN, 1), (FOREST, 3)]), 8),
        (MoveClass::new([(PLAIN, 1), (FOREST, 1), (HILL, 1)]), 7),
    ]
}

/// The first `units` ids, with every pairing of a class and a weapon in turn.
pub fn threats(classes: &[(MoveClass, u32); 3], units: u64) -> impl Iterator<Item = Threat<'_>> {
    (0..units).map(|unit| {
        let (class, points) = &classes[unit as usize % 3];
        Threat {
            unit,
            mover: class.points(*points),
            range: WEAPONS[unit as usize % 4],
        }
    })
}

/// A map of 60% plain, 20% forest, 10% hills and 10% walls. The red units have the lowest ids.
pub fn field(grid: Grid, side: i32, reds: u64, blues: u64, rng: &mut Rng) -> Map {
    let mix = [
        PLAIN, PLAIN, PLAIN, PLAIN, PLAIN, PLAIN, FOREST, FOREST, HILL, WALL,
    ];
    let mut map = Map::from_fn(grid, 0..side, 0..side, |_| rng.choice(mix)).unwrap();
    for id in 0..reds + blues {
        let cell = free_cell(&map, rng);
        map.place(id, cell, if id < reds { RED } else { BLUE })
            .unwrap();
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
