//! The bounds of `sortie-srpg-map`.

use fastrand::Rng;
use harness::srpg_map::*;
use sortie_srpg_map::{Cell, Danger, Goal, Grid, Map, Path, Range};

use crate::{check::*, meter::Meter};

/// A map of about so many cells that uses every rule, with a red unit for each 80 cells.
fn battle(cells: usize) -> Map {
    let (units, rng) = (cells as u64 / 80, &mut Rng::with_seed(1));
    let mut map = field(Grid::Square, cells.isqrt() as i32, units, units, rng);
    add_heights_and_walls(&mut map, rng);
    add_links(&mut map);
    map.set_zone_of_control(true);
    map
}

fn add_links(map: &mut Map) {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..8 {
        let (from, to) = (free_cell(map, rng), free_cell(map, rng));
        map.set_link(from, to, Some(1)).unwrap();
    }
}

/// Times so many calls, after one that warms the results.
fn warm<T>(meter: &mut Meter, calls: usize, mut query: impl FnMut() -> T) {
    query();
    meter.time(|| (0..calls).for_each(|_| drop(query())));
}

pub fn check() {
    let army = Army::plain().heeding_heights();
    let (mover, bow) = (army.classes[2].0.points(7), army.weapons[3].in_sight());
    let (mut reach, mut cells, mut path, mut vision, mut danger, mut counts, mut copy) =
        Default::default();
    let feature = |name: &str, work: &mut dyn FnMut(&Map, u64)| {
        let name = format!("srpg-map/{name}");
        growth(&name, "cells", 10_000, |cells, meter| {
            let map = battle(cells);
            warm(meter, 3, || work(&map, cells as u64 / 80));
        });
    };
    feature("save-and-load", &mut |map, _| {
        postcard::from_bytes::<Map>(&postcard::to_allocvec(map).unwrap()).unwrap();
    });
    feature("vision", &mut |map, _| map.vision(RED, |_| 6, &mut vision));
    feature("danger-counts", &mut |map, units| {
        map.danger_counts(army.threats(units), &mut counts).unwrap()
    });
    feature("path-across", &mut |map, _| {
        for corner in [0, map.bounds().0.end - 1] {
            let goal = Goal::at((corner, corner)).or_nearest();
            map.path(0, &mover, goal, &mut path).unwrap();
        }
    });

    let map = battle(48 * 48);
    warm_frame("srpg-map/warm-frame", || {
        let (trial, goal): (&mut Map, _) = (&mut copy, Goal::within(bow, (9, 9)).or_nearest());
        trial.clone_from(&map);
        trial.vision(RED, |_| 6, &mut vision);
        let mover = mover.in_fog(&vision);
        trial.move_range(0, &mover, &mut reach).unwrap();
        trial.attack_positions(&reach, bow, (9, 9), &mut cells);
        trial.attack_range(&reach, bow, &mut cells);
        trial.show(&reach, &cells);
        trial.danger_zone(army.threats(28), &mut danger).unwrap();
        trial.danger_counts(army.threats(28), &mut counts).unwrap();
        let cursor = reach.ends().last().unwrap();
        trial.arrow(0, &mover, cursor, &mut path).unwrap();
        trial.path(0, &mover, goal, &mut path).unwrap();
        trial.walk(0, &mover, path.steps()).unwrap()
    });
    danger_zones();
    unmet_goals();
}

/// Each rule against none, on 48² with 60 units, half of which threaten.
fn danger_zones() {
    let (mut danger, artillery) = (Danger::default(), Range::new(3..=12));
    let mut zones = |rules: &str, meter: &mut Meter| {
        for seed in 0..16 {
            let grid = match rules {
                "hexagons" => HEX,
                "8-neighbours" => EIGHT,
                _ => Grid::Square,
            };
            let mut map = field(grid, 48, 30, 30, &mut Rng::with_seed(seed));
            let mut army = Army::plain();
            if rules.contains("heights") {
                add_heights_and_walls(&mut map, &mut Rng::with_seed(2));
                army = army.heeding_heights();
            }
            match rules {
                "zones" => map.set_zone_of_control(true),
                "step-rule" => army.step_rule = Some(&climb),
                "links" => add_links(&mut map),
                "8-neighbours" => army.weapons = [artillery; 4],
                // Those that have no room stay small.
                "large-units" => (0..30).for_each(|id| _ = map.set_size(id, (2, 2))),
                "sight" | "sight-and-heights" => army.weapons = [artillery.in_sight(); 4],
                "none" | "hexagons" | "heights-and-walls" => {}
                other => panic!("there is no rule named {other}"),
            }
            let zone = || map.danger_zone(army.threats(30), &mut danger).unwrap();
            warm(meter, 10, zone);
        }
    };
    let all = "zones step-rule heights-and-walls links hexagons 8-neighbours large-units";
    for rules in all.split(' ').chain(["sight", "sight-and-heights"]) {
        let times = if rules.contains("sight") { 100 } else { 12 };
        let name = format!("srpg-map/danger-with-{rules}");
        against(&name, "the plain zone", times, ["none", rules], &mut zones);
    }
}

/// A goal five cells away that cannot be met, on the same ground in a corner of each map.
fn unmet_goals() {
    let (army, mut path, goal) = (Army::plain(), Path::default(), (25, 20));
    let mut check = |name: &str, block: &dyn Fn(&mut Map, Cell)| {
        let name = format!("srpg-map/path-to-{name}");
        against(&name, "its time on 48²", 3, [48, 1024], |side, meter| {
            let ground = field(Grid::Square, 1024, 0, 0, &mut Rng::with_seed(1));
            let terrain = |cell| ground.terrain(cell);
            let mut map = Map::from_fn(Grid::Square, 0..side, 0..side, terrain).unwrap();
            map.place(0, (20, 20), RED).unwrap();
            block(&mut map, goal);
            let (mover, nearest) = (army.classes[0].0.points(5), Goal::at(goal).or_nearest());
            warm(meter, 100, || {
                map.path(0, &mover, goal, &mut path).unwrap_err();
                map.path(0, &mover, nearest, &mut path).unwrap();
            });
        });
    };
    check("occupied-goal", &|map, goal| {
        map.place(1, goal, BLUE).unwrap()
    });
    check("walled-in-goal", &|map, goal| {
        let around = map.cells().filter(|it| EIGHT.distance(it.0, goal) == 3);
        for (cell, _) in Vec::from_iter(around) {
            map.set_terrain(cell, Some(WALL)).unwrap();
        }
    });
}
