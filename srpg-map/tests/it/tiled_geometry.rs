//! Where the cells and objects of a Tiled map lie.

use sortie_srpg_map::{Cell, Grid, Layout};

use crate::tiled_files::*;

#[test]
fn a_level_tells_where_its_cells_are_drawn() {
    for (attributes, tile_size, centre) in [
        (r#"tilewidth="20""#, (20.0, 32.0), (50.0, 48.0)),
        (
            r#"orientation="isometric" tilewidth="64""#,
            (64.0, 32.0),
            (32.0, 64.0),
        ),
        (
            r#"orientation="staggered" tilewidth="65""#,
            (65.0, 32.0),
            (192.0, 32.0),
        ),
        (
            r#"orientation="hexagonal" hexsidelength="7""#,
            (32.0, 32.0),
            (96.0, 34.5),
        ),
    ] {
        let level = load(&tmx(attributes, "")).unwrap();
        assert_eq!(
            (level.tile_size(), level.projection().centre((2, 1))),
            (tile_size, centre)
        );
    }
}

fn cell_of(attributes: &str, object: &str) -> (Grid, Cell) {
    let level = load(&tmx(
        attributes,
        &format!("<objectgroup><object {object}/></objectgroup>"),
    ))
    .unwrap();
    (level.map.grid(), level.objects[0].cell)
}

#[test]
fn an_object_is_in_the_cell_under_its_middle_or_its_feet() {
    let isometric = r#"orientation="isometric" tilewidth="64""#;
    for (map, object, cell) in [
        ("", r#"x="30" y="30" width="32" height="32""#, (1, 1)),
        (
            "",
            r#"x="64" y="0" width="96" height="32" rotation="90""#,
            (1, 1),
        ),
        (
            "",
            r#"gid="1" x="32" y="32" width="32" height="96""#,
            (1, 0),
        ),
        ("", r#"gid="1" x="32" y="32""#, (1, 0)),
        (isometric, r#"x="70" y="40""#, (2, 1)),
        (isometric, r#"x="0" y="32" width="160" height="32""#, (2, 1)),
        (
            isometric,
            r#"gid="1" x="96" y="64" width="64" height="128""#,
            (2, 1),
        ),
    ] {
        assert_eq!(cell_of(map, object), (Grid::Square, cell), "{map} {object}");
    }
}

/// Puts a point just inside each side of a cell, as Tiled draws it, and another just outside.
#[test]
fn cells_that_touch_in_tiled_are_neighbours() {
    let hexagon = [(16, 0), (8, 12), (-8, 12), (-16, 0), (-8, -12), (8, -12)];
    let diamond = [(8, 8), (-8, 8), (-8, -8), (8, -8)];
    for (axis, index, layout) in [
        ("y", "odd", Layout::OddRows),
        ("y", "even", Layout::EvenRows),
        ("x", "odd", Layout::OddColumns),
        ("x", "even", Layout::EvenColumns),
    ] {
        for (orientation, grid, sides, pitch) in [
            ("hexagonal", Grid::Hex(layout), &hexagon[..], 24),
            ("staggered", Grid::Staggered(layout), &diamond[..], 16),
        ] {
            let map = format!(
                r#"orientation="{orientation}" staggeraxis="{axis}" staggerindex="{index}" hexsidelength="16""#
            );
            let turn = |(a, b)| if axis == "x" { (b, a) } else { (a, b) };
            for (along, line) in [(1, 1), (1, 2), (-2, -1), (0, -2)] {
                let pushed = if (line % 2 == 0) == (index == "even") {
                    16
                } else {
                    0
                };
                let at = |side: &(i32, i32), eighths: i32| {
                    let across = along * 32 + 16 + pushed + side.0 * eighths / 8;
                    let (x, y) = turn((across, line * pitch + 16 + side.1 * eighths / 8));
                    cell_of(&map, &format!(r#"x="{x}" y="{y}""#))
                };
                let cell = turn((along, line));
                assert!(
                    sides.iter().all(|side| at(side, 7) == (grid, cell)),
                    "{map}"
                );
                let beyond = sides.iter().map(|side| at(side, 9).1);
                assert_eq!(
                    beyond.collect::<std::collections::BTreeSet<_>>(),
                    grid.neighbours(cell).collect()
                );
            }
        }
    }
}
