//! How the peers find what units see. They mark cells in a flat array, and may take the edge of our
//! radius for a wall.

use bracket_pathfinding::prelude::{Algorithm2D, BaseMap, Point, field_of_view_set};
use harness::srpg_map::WALL;
use hexx::Hex;
use hexx::HexOrientation::Pointy;
use hexx::OffsetHexMode::Odd;
use hexx::algorithms::range_fov;
use sortie_srpg_map::{Cell, Map};

pub const SIDE: i32 = 64;
pub const CELLS: usize = (SIDE * SIDE) as usize;

/// A map, as the peers see it.
pub struct Ground {
    is_opaque: Vec<bool>,
    /// The cell of each unit.
    pub units: Vec<Cell>,
}

impl Ground {
    pub fn new(map: &Map) -> Self {
        Self {
            is_opaque: map.cells().map(|(_, terrain)| terrain == WALL).collect(),
            units: map.objects().map(|unit| unit.cell).collect(),
        }
    }
}

impl BaseMap for Ground {
    fn is_opaque(&self, index: usize) -> bool {
        self.is_opaque[index]
    }
}

impl Algorithm2D for Ground {
    fn dimensions(&self) -> Point {
        Point::new(SIDE, SIDE)
    }
}

/// Where a cell is in the flat arrays, if it is on the map.
fn index_of((x, y): Cell) -> Option<usize> {
    let is_on_map = (0..SIDE).contains(&x) && (0..SIDE).contains(&y);
    is_on_map.then(|| (y * SIDE + x) as usize)
}

#[derive(Clone, Copy)]
pub struct Peer {
    pub name: &'static str,
    /// Marks what the peer sees from one cell.
    look: fn(ground: &Ground, from: Cell, radius: i32, seen: &mut [bool]),
}

pub const SQUARE_PEERS: &[Peer] = &[
    Peer {
        name: "symmetric-shadowcasting",
        look: shadowcasting,
    },
    Peer {
        name: "bracket-pathfinding",
        look: bracket,
    },
];

pub const HEX_PEERS: &[Peer] = &[Peer {
    name: "hexx",
    look: hexx,
}];

impl Peer {
    /// Sets `seen` to say, for each cell, whether any unit sees it.
    #[inline]
    pub fn find_vision(&self, ground: &Ground, radius: u8, seen: &mut [bool]) {
        seen.fill(false);
        for &unit in &ground.units {
            (self.look)(ground, unit, radius.into(), seen);
        }
    }
}

fn shadowcasting(ground: &Ground, (from_x, from_y): Cell, radius: i32, seen: &mut [bool]) {
    // The library has no radius, so a cell beyond it counts as off the map.
    let index_in_radius = |(x, y): (isize, isize)| {
        let index = index_of((x as i32, y as i32))?;
        let distance = (x as i32 - from_x).abs() + (y as i32 - from_y).abs();
        (distance <= radius).then_some(index)
    };
    let mut blocks = |cell| index_in_radius(cell).is_none_or(|index| ground.is_opaque[index]);
    let mut mark = |cell| {
        if let Some(index) = index_in_radius(cell) {
            seen[index] = true;
        }
    };
    let origin = (from_x as isize, from_y as isize);
    symmetric_shadowcasting::compute_fov(origin, &mut blocks, &mut mark);
}

fn bracket(ground: &Ground, (x, y): Cell, radius: i32, seen: &mut [bool]) {
    // Its circle of this radius has about as many cells as our diamond.
    let circle_radius = radius * 4 / 5;
    for point in field_of_view_set(Point::new(x, y), circle_radius, ground) {
        if let Some(index) = index_of((point.x, point.y)) {
            seen[index] = true;
        }
    }
}

fn hexx(ground: &Ground, from: Cell, radius: i32, seen: &mut [bool]) {
    let index_of_hex = |hex: Hex| index_of(hex.to_offset_coordinates(Odd, Pointy).into());
    let blocks = |hex| index_of_hex(hex).is_none_or(|index| ground.is_opaque[index]);
    let centre = Hex::from_offset_coordinates(from.into(), Odd, Pointy);
    for hex in range_fov(centre, radius as u32, blocks) {
        if let Some(index) = index_of_hex(hex) {
            seen[index] = true;
        }
    }
}
