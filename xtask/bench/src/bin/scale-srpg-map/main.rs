//! Every feature of `srpg-map`, at a usual size and at ten times that.

mod program;

use std::fmt::Write;

use fastrand::Rng;
use harness::srpg_map::{HEX, PLAIN, RED, WALL, classes, field, free_cell, threats};
use harness::{Meter, Scale};
use sortie_srpg_map::{
    CellSet, Danger, DangerCounts, Goal, Grid, Map, Path, Range, Reach, Terrain, Vision, tiled,
};

#[global_allocator]
static HEAP: harness::Heap = harness::Heap;

const EIGHT: Grid = Grid::Square8 {
    diagonal_percent: 141,
};

fn main() {
    let scale = Scale::from_args();
    maps(&scale);
    ranges(&scale);
    armies(&scale);
    paths(&scale);
    program::all(&scale);
    scale.bound(
        "srpg-map/move-on-2048",
        "percent of its time on 64²",
        150,
        || 100 * move_range_time(2048) / move_range_time(64),
    );
}

/// A square map of about so many cells, with a red unit and a blue one for each `per` of them.
fn battle(grid: Grid, cells: usize, per: usize) -> Map {
    let units = (cells / per) as u64;
    field(
        grid,
        cells.isqrt() as i32,
        units,
        units,
        &mut Rng::with_seed(1),
    )
}

/// Times ten calls, after one that warms the results. None of the ten may allocate.
fn warm(meter: &mut Meter, mut query: impl FnMut()) {
    query();
    meter.time(|| (0..10).for_each(|_| query()));
    assert_eq!(meter.heap(), 0, "a warm query allocated");
}

fn maps(scale: &Scale) {
    scale.feature("srpg-map/build", "cells", 40_000, |cells, meter| {
        meter.time(|| battle(HEX, cells, 50));
    });
    scale.feature("srpg-map/save", "cells", 40_000, |cells, meter| {
        let map = battle(HEX, cells, 50);
        meter.time(|| postcard::to_allocvec(&map).unwrap());
    });
    scale.feature("srpg-map/load", "cells", 40_000, |cells, meter| {
        let saved = postcard::to_allocvec(&battle(HEX, cells, 50)).unwrap();
        meter.time(|| postcard::from_bytes::<Map>(&saved).unwrap());
    });
    scale.feature(
        "srpg-map/tiled",
        "cells in each of 3 layers",
        40_000,
        |cells, meter| {
            let tmx = tmx(cells.isqrt());
            let read = |_: &str| Ok::<_, String>(&tmx);
            meter.time(|| {
                tiled::load("map.tmx", read, |_, tiles| Some(Terrain(tiles[0].id as u8))).unwrap()
            });
        },
    );
}

/// A Tiled map with an object for each 50 cells.
fn tmx(side: usize) -> String {
    let size = format!(r#"width="{side}" height="{side}""#);
    let gids: Vec<_> = (0..side * side)
        .map(|cell| (cell % 7 + 1).to_string())
        .collect();
    let layer = format!(
        r#"<layer {size}><data encoding="csv">{}</data></layer>"#,
        gids.join(",")
    );
    let mut text = format!(r#"<map orientation="orthogonal" {size} tilewidth="8" tileheight="8">"#);
    write!(
        text,
        r#"<tileset firstgid="1"/>{}<objectgroup>"#,
        layer.repeat(3)
    )
    .unwrap();
    for id in 0..side * side / 50 {
        write!(
            text,
            r#"<object id="{id}" name="unit" x="{}" y="{}"/>"#,
            id % side,
            id / side
        )
        .unwrap();
    }
    text + "</objectgroup></map>"
}

/// Queries of one unit, which can reach every cell of the map.
fn ranges(scale: &Scale) {
    let [(class, _), ..] = classes();
    let (mover, bow) = (class.points(100_000), Range::new(2..=3));
    let (mut reach, mut set) = (Reach::default(), CellSet::default());
    scale.feature(
        "srpg-map/move-with-rules",
        "cells",
        2_000,
        |cells, meter| {
            let mut map = battle(EIGHT, cells, 1_000);
            map.set_zone_of_control(true);
            let uphill = |from: (i32, i32), to: (i32, i32)| Some(u8::from(to.1 < from.1));
            warm(meter, || {
                map.move_range(0, &mover.step_rule(&uphill), &mut reach)
                    .unwrap()
            });
        },
    );
    let mut on_reach = |name, query: &dyn Fn(&mut Map, &Reach, &mut CellSet)| {
        scale.feature(name, "cells", 2_000, |cells, meter| {
            let mut map = battle(Grid::Square, cells, 1_000);
            map.set_opaque(WALL, true);
            map.move_range(0, &mover, &mut reach).unwrap();
            map.attack_range(&reach, bow, &mut set);
            warm(meter, || query(&mut map, &reach, &mut set));
        });
    };
    on_reach("srpg-map/attack-range", &|map, reach, set| {
        map.attack_range(reach, bow, set)
    });
    on_reach("srpg-map/attack-range-in-sight", &|map, reach, set| {
        map.attack_range(reach, Range::new(3..=10).in_sight(), set);
    });
    on_reach("srpg-map/attack-positions", &|map, reach, set| {
        map.attack_positions(reach, bow, (9, 9), set)
    });
    on_reach("srpg-map/show", &|map, reach, set| map.show(reach, set));
}

/// Queries of whole armies, on maps that grow with them.
fn armies(scale: &Scale) {
    let classes = classes();
    let (mut danger, mut counts, mut vision) = (
        Danger::default(),
        DangerCounts::default(),
        Vision::default(),
    );
    for (name, grid, per) in [
        ("srpg-map/danger-hex", HEX, 40),
        ("srpg-map/danger-8-neighbours", EIGHT, 40),
        ("srpg-map/danger-scattered", Grid::Square, 4_000),
    ] {
        scale.feature(name, "units", 50, |units, meter| {
            let mut map = battle(grid, units * per, per);
            map.set_zone_of_control(true);
            warm(meter, || {
                map.danger_zone(threats(&classes, units as u64), &mut danger)
                    .unwrap()
            });
        });
    }
    scale.feature("srpg-map/danger-counts", "units", 50, |units, meter| {
        let map = battle(Grid::Square, units * 40, 40);
        warm(meter, || {
            map.danger_counts(threats(&classes, units as u64), &mut counts)
                .unwrap()
        });
    });
    scale.feature("srpg-map/vision", "units", 50, |units, meter| {
        let mut map = battle(HEX, units * 80, 80);
        map.set_opaque(WALL, true);
        warm(meter, || map.vision(RED, |_| 6, &mut vision));
    });
}

fn paths(scale: &Scale) {
    let ([(class, _), ..], mut path) = (classes(), Path::default());
    scale.feature("srpg-map/path-nearest", "cells", 10_000, |cells, meter| {
        let mut map = battle(HEX, cells, 1_000);
        let goal = free_cell(&map, &mut Rng::with_seed(2));
        map.set_terrain(goal, Some(WALL)).unwrap();
        warm(meter, || {
            map.path(0, &class.points(5), Goal::at(goal).or_nearest(), &mut path)
                .unwrap()
        });
    });
    let open = |side: usize| {
        let mut map = Map::from_fn(Grid::Square, 0..side as i32, 0..side as i32, |_| {
            Some(PLAIN)
        })
        .unwrap();
        map.place(0, (0, 0), RED).unwrap();
        (map, (side as i32 - 1, side as i32 - 1))
    };
    scale.feature("srpg-map/path-open-ground", "steps", 100, |steps, meter| {
        let (map, corner) = open(steps / 2);
        warm(meter, || {
            map.path(0, &class.points(5), corner, &mut path).unwrap()
        });
    });
    scale.feature("srpg-map/arrow-and-walk", "steps", 100, |steps, meter| {
        let ((mut map, corner), mover) = (open(steps / 2), class.points(10_000));
        map.path(0, &mover, corner, &mut path).unwrap();
        warm(meter, || {
            map.arrow(0, &mover, corner, &mut path).unwrap();
            map.walk(0, &mover, path.steps()).unwrap();
            map.move_to(0, (0, 0)).unwrap();
        });
    });
}

/// The best time, in nanoseconds, of a thousand move ranges on the same ground in a map's corner.
fn move_range_time(side: i32) -> u64 {
    let (corner, [(class, _), ..]) = (battle(Grid::Square, 64 * 64, 400), classes());
    let mut map = Map::from_fn(Grid::Square, 0..side, 0..side, |cell| {
        corner.terrain(cell).or(Some(WALL))
    })
    .unwrap();
    corner
        .objects()
        .for_each(|it| map.place(it.id, it.cell, RED).unwrap());
    let mut reach = Reach::default();
    let times = (0..20).map(|_| {
        let start = std::time::Instant::now();
        (0..1_000).for_each(|unit| {
            map.move_range(unit % 20, &class.points(8), &mut reach)
                .unwrap()
        });
        start.elapsed().as_nanos() as u64
    });
    times.min().unwrap()
}
