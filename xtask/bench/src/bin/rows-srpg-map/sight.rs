//! What twelve units see. The peers mark cells in a flat array, and may take the edge of our
//! radius for a wall. Their rules differ from ours, so they are only checked to see about as much.

use std::hint::black_box;

use bracket_pathfinding::prelude::{Algorithm2D, BaseMap, Point, field_of_view_set};
use fastrand::Rng;
use harness::srpg_map::{HEX, RED, WALL, field};
use harness::{Row, over};
use hexx::{Hex, HexOrientation::Pointy, OffsetHexMode::Odd, algorithms::range_fov};
use sortie_srpg_map::{Cell, Grid, Map, Vision};

const SIDE: i32 = 64;

/// Which cells are opaque, and the cells of the units.
struct Ground(Vec<bool>, Vec<Cell>);

fn node((x, y): Cell) -> Option<usize> {
    ((0..SIDE).contains(&x) && (0..SIDE).contains(&y)).then(|| (y * SIDE + x) as usize)
}

impl BaseMap for Ground {
    fn is_opaque(&self, node: usize) -> bool {
        self.0[node]
    }
}

impl Algorithm2D for Ground {
    fn dimensions(&self) -> Point {
        Point::new(SIDE, SIDE)
    }
}

/// Marks what a peer sees from a cell, within a radius.
type Look = fn(&Ground, Cell, i32, &mut [bool]);

fn shadowcasting(ground: &Ground, (x, y): Cell, radius: i32, seen: &mut [bool]) {
    let node = |(a, b): (isize, isize)| {
        node((a as i32, b as i32)).filter(|_| (a as i32 - x).abs() + (b as i32 - y).abs() <= radius)
    };
    let blocks = &mut |cell| node(cell).is_none_or(|node| ground.0[node]);
    let mark = &mut |cell| node(cell).into_iter().for_each(|node| seen[node] = true);
    symmetric_shadowcasting::compute_fov((x as isize, y as isize), blocks, mark);
}

fn bracket(ground: &Ground, (x, y): Cell, radius: i32, seen: &mut [bool]) {
    // Its circle of this radius has about as many cells as our diamond.
    let points = field_of_view_set(Point::new(x, y), radius * 4 / 5, ground).into_iter();
    let nodes = points.filter_map(|it| node((it.x, it.y)));
    nodes.for_each(|node| seen[node] = true);
}

fn hexx(ground: &Ground, cell: Cell, radius: i32, seen: &mut [bool]) {
    let node = |hex: Hex| node(hex.to_offset_coordinates(Odd, Pointy).into());
    let centre = Hex::from_offset_coordinates(cell.into(), Odd, Pointy);
    let blocks = |hex| node(hex).is_none_or(|node| ground.0[node]);
    let hexes = range_fov(centre, radius as u32, blocks).into_iter();
    hexes.filter_map(node).for_each(|node| seen[node] = true);
}

pub fn cases(row: &Row) {
    for radius in [6, 15] {
        let peers: [(_, Look); 2] = [
            ("symmetric-shadowcasting", shadowcasting),
            ("bracket-pathfinding", bracket),
        ];
        case(row, Grid::Square, radius, &peers);
        case(row, HEX, radius, &[("hexx", hexx)]);
    }
}

fn case(row: &Row, grid: Grid, radius: u8, peers: &[(&'static str, Look)]) {
    let (mut vision, rng) = (Vision::default(), &mut Rng::with_seed(4));
    let maps = [(); 16].map(|()| field(grid, SIDE, 12, 0, rng));
    let grounds = &maps.each_ref().map(|map| {
        let opaque = map.cells().map(|(_, terrain)| terrain == WALL);
        Ground(opaque.collect(), map.objects().map(|it| it.cell).collect())
    });
    let look_around = move |look: Look, ground: &Ground, seen: &mut [bool]| {
        seen.fill(false);
        for &cell in &ground.1 {
            look(ground, cell, radius.into(), seen);
        }
    };
    let mut seen = [false; (SIDE * SIDE) as usize];
    for (map, ground) in maps.iter().zip(grounds) {
        map.vision(RED, |_| radius, &mut vision);
        // The crate's tests hold `line_of_sight` to the slow model.
        let sees =
            |from, to| grid.distance(from, to) <= radius.into() && map.line_of_sight(from, to);
        let is_seen = |cell| ground.1.iter().any(|&from| sees(from, cell));
        let agree = |cell| is_seen(cell) == vision.cells().contains(cell);
        assert!(map.cells().all(|(cell, _)| agree(cell)));
        for &(_, look) in peers {
            look_around(look, ground, &mut seen);
            let (theirs, ours) = (seen.iter().filter(|&&it| it).count(), vision.cells().len());
            assert!(theirs.abs_diff(ours) < ours / 3);
        }
    }

    let ours = |map: &Map| map.vision(RED, |_| radius, black_box(&mut vision));
    let name = format!("{}, radius {radius}", crate::name(grid, SIDE));
    let mut case = row.case(name, over(&maps, ours)).per(maps.len());
    for &(name, look) in peers {
        let work = move |ground: &_| look_around(look, ground, black_box(&mut seen));
        case = case.peer(name, over(grounds, work));
    }
    case.run();
}
