//! From cells to pixels, and back.

use std::collections::BTreeSet;

use sortie_srpg_map::{Grid, Layout, Projection};

/// Each grid, in pixels and in world units, and hexagons that are far from regular.
fn projections() -> Vec<(Grid, Projection)> {
    let layouts = [
        Layout::OddRows,
        Layout::EvenRows,
        Layout::OddColumns,
        Layout::EvenColumns,
    ];
    let grids = layouts
        .iter()
        .flat_map(|&layout| [Grid::Hex(layout), Grid::Staggered(layout)]);
    let mut all = vec![(Grid::Square, Projection::isometric((64.0, 30.0)))];
    for grid in grids.chain([Grid::Square]) {
        all.push((grid, Projection::new(grid, (0.9, 1.0))));
        all.push((grid, Projection::new(grid, (70.0, 24.0)).with_hex_side(5.0)));
    }
    all
}

#[test]
fn a_pixel_is_in_the_cell_whose_outline_holds_it() {
    for (grid, screen) in projections() {
        for cell in (-3..3).flat_map(|y| [(-2, y), (-1, y), (0, y), (701, y)]) {
            let centre = screen.centre(cell);
            let towards = |(x, y): (f32, f32), part: f32| {
                screen.cell_at((
                    centre.0 + (x - centre.0) * part,
                    centre.1 + (y - centre.1) * part,
                ))
            };
            let corners: Vec<_> = screen.corners(cell).collect();
            let next = corners.iter().cycle().skip(1);
            let sides = corners
                .iter()
                .zip(next)
                .map(|(a, b)| (a.0.midpoint(b.0), a.1.midpoint(b.1)));
            for point in sides.clone().chain(corners.clone()).chain([centre]) {
                assert_eq!(towards(point, 0.98), cell, "{screen:?}");
            }
            let beyond: BTreeSet<_> = sides.map(|side| towards(side, 1.02)).collect();
            assert_eq!(beyond, grid.neighbours(cell).collect(), "{screen:?}");
        }
    }
}

#[test]
fn a_map_starts_at_the_origin() {
    let size = (40.0, 20.0);
    for (screen, centre) in [
        (
            Projection::new(
                Grid::Square8 {
                    diagonal_percent: 100,
                },
                size,
            ),
            (20.0, 10.0),
        ),
        (
            Projection::new(Grid::Hex(Layout::OddRows), size),
            (20.0, 10.0),
        ),
        (
            Projection::new(Grid::Hex(Layout::EvenRows), size),
            (40.0, 10.0),
        ),
        (
            Projection::new(Grid::Staggered(Layout::EvenColumns), size),
            (20.0, 20.0),
        ),
        (Projection::isometric(size), (0.0, 10.0)),
    ] {
        assert_eq!(screen.centre((0, 0)), centre);
    }
}

#[test]
fn a_pixel_past_the_last_cell_stays_on_its_side() {
    for (_, screen) in projections() {
        assert!(screen.cell_at((0.0, f32::MIN)).1 < -1_000_000_000);
        assert!(screen.cell_at((0.0, f32::MAX)).1 > 1_000_000_000);
    }
}
