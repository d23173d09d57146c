//! The commands of `cargo xtask` that take a map.

use std::fmt::Write;
use std::fs;

use fastrand::Rng;
use harness::srpg_map::{WALL, free_cell};
use harness::{Meter, Scale, scratch, xtask};
use sortie_srpg_map::Grid;

use crate::{battle, tmx};

pub fn all(scale: &Scale) {
    scale.feature("srpg-map/program-map", "cells", 40_000, |cells, meter| {
        run(meter, "map a.map", &[("a.map", &moving_ai(cells, 0).0)]);
    });
    scale.feature("srpg-map/program-tiled", "cells", 40_000, |cells, meter| {
        run(meter, "map a.tmx", &[("a.tmx", &tmx(cells.isqrt()))]);
    });
    scale.feature("srpg-map/program-scen", "paths", 200, |paths, meter| {
        let (map, scen) = moving_ai(40_000, paths);
        run(
            meter,
            "map a.map --scen a.scen",
            &[("a.map", &map), ("a.scen", &scen)],
        );
    });
    scale.feature("srpg-map/program-demo", "cells", 40_000, |cells, meter| {
        run(
            meter,
            "demo --dir . --map a.map",
            &[("a.map", &moving_ai(cells, 0).0)],
        );
    });
}

fn run(meter: &mut Meter, arguments: &str, files: &[(&str, &str)]) {
    let folder = scratch();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    meter.run(xtask().args(arguments.split(' ')).current_dir(&folder));
}

/// A map in Moving AI's format, and so many scenarios on it.
fn moving_ai(cells: usize, paths: usize) -> (String, String) {
    let (map, side) = (battle(Grid::Square, cells, cells), cells.isqrt() as i32);
    let mut text = format!("type octile\nheight {side}\nwidth {side}\nmap\n");
    for ((x, _), terrain) in map.cells() {
        text.push(if terrain == WALL { '@' } else { '.' });
        text.extend((x + 1 == side).then_some('\n'));
    }
    let (mut scen, mut rng) = (String::from("version 1\n"), Rng::with_seed(3));
    for _ in 0..paths {
        let [(x, y), (to_x, to_y)] = [(); 2].map(|()| free_cell(&map, &mut rng));
        writeln!(
            scen,
            "0\ta.map\t{side}\t{side}\t{x}\t{y}\t{to_x}\t{to_y}\t0"
        )
        .unwrap();
    }
    (text, scen)
}
