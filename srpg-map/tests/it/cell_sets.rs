//! Changing and combining sets of cells.

use std::collections::BTreeSet;

use fastrand::Rng;
use sortie_srpg_map::{Cell, CellSet, CellStatus, Grid, Map, Reach};

use crate::sketch::*;
use crate::world::GRIDS;

fn any_cell(rng: &mut Rng) -> Cell {
    match rng.u8(..20) {
        0 => (i32::MIN, i32::MAX),
        _ => (rng.i32(-6..12), rng.i32(-6..12)),
    }
}

/// A small map of any grid, whose bounds hold only some of the cells of `any_cell`.
fn any_map(rng: &mut Rng) -> Map {
    let grid = rng.choice(GRIDS).unwrap();
    let xs = rng.i32(-4..4)..rng.i32(4..10);
    let ys = rng.i32(-4..4)..rng.i32(4..10);
    Map::from_fn(grid, xs, ys, |_| Some(PLAIN)).unwrap()
}

#[test]
fn sets_from_any_maps_and_from_none_act_like_ordinary_sets() {
    let rng = &mut Rng::with_seed(1);
    let mut sets: [(CellSet, BTreeSet<Cell>); 3] = Default::default();
    for _ in 0..20_000 {
        rng.shuffle(&mut sets);
        let [(set, model), (other, other_model), _] = &mut sets;
        match rng.u8(..12) {
            0 => {
                *set = CellSet::default();
                model.clear();
            }
            1 => {
                set.clear();
                model.clear();
            }
            2 | 3 => {
                let map = any_map(rng);
                let chosen: Vec<Cell> = (0..60).map(|_| any_cell(rng)).collect();
                map.cell_set(chosen.iter().copied(), set);
                *model = chosen
                    .into_iter()
                    .filter(|&cell| map.terrain(cell).is_some())
                    .collect();
            }
            4 | 5 => {
                set.union_with(other);
                *model = model.union(other_model).copied().collect();
            }
            6 => {
                set.intersect_with(other);
                *model = model.intersection(other_model).copied().collect();
            }
            7 => {
                set.clone_from(other);
                model.clone_from(other_model);
            }
            _ => {
                let cell = any_cell(rng);
                assert_eq!(set.insert(cell), model.insert(cell));
            }
        }
        assert_eq!(&cells(set), model);
        assert_eq!(set == other, model == other_model);
        let probe = any_cell(rng);
        assert_eq!(set.contains(probe), model.contains(&probe));
    }
}

#[test]
fn a_set_that_no_map_filled_can_be_walked_and_shown() {
    let mut set = CellSet::default();
    set.insert((1, 0));
    set.insert((9, 9));
    let mut seen = Vec::new();
    for cell in &set {
        seen.push(cell);
    }
    assert_eq!(seen, [(1, 0), (9, 9)]);

    let mut map = square(&[".."]);
    map.show(&Reach::default(), &set);
    assert!(map.status((1, 0)).contains(CellStatus::ATTACK_CURSOR));
}

#[test]
fn a_warm_set_is_changed_and_combined_without_allocating() {
    let map = Map::from_fn(Grid::Square, 0..40, 0..40, |_| Some(PLAIN)).unwrap();
    let mut diagonal = CellSet::default();
    map.cell_set((0..40).map(|x| (x, x)), &mut diagonal);
    let mut all = CellSet::default();
    all.union_with(&diagonal);

    let allocations = allocation_counter::measure(|| {
        all.clear();
        all.insert((0, 39));
        all.union_with(&diagonal);
        all.intersect_with(&diagonal);
    });
    assert_eq!(allocations.count_total, 0);
    assert_eq!(all, diagonal);
}
