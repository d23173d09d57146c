//! Every query against the model. Results are kept from one world to the next, as a game would.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use proptest::test_runner::{Config, RngSeed, TestRunner};
use sortie_srpg_map::{
    Cell, CellSet, Danger, DangerCounts, Error, Goal, Map, Path, Range, Reach, Threat, Vision,
};

use crate::model::Model;
use crate::sketch::cells;
use crate::world::{Unit, World, worlds};

/// Runs `test` on so many worlds, or on `PROPTEST_CASES` if that is set.
fn check(cases: u32, test: impl FnMut(&World, &Model<'_>, &Map, &Vision)) {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let test = RefCell::new(test);
    let outcome = TestRunner::new(config).run(&worlds(), |world| {
        let (map, vision) = world.build();
        test.borrow_mut()(&world, &Model::new(&world), &map, &vision);
        Ok(())
    });
    outcome.unwrap();
}

fn end(unit: &Unit, path: &Path) -> Cell {
    *path.steps().last().unwrap_or(&unit.cell)
}

/// Asserts that the unit can walk the whole path in one turn, at the path's cost.
fn assert_one_turn(model: &Model<'_>, unit: &Unit, path: &Path) {
    let costs = model.turn(unit, unit.cell, path.steps());
    assert_eq!(
        (costs.len(), *costs.last().unwrap_or(&0)),
        (path.steps().len(), path.cost())
    );
    assert_eq!(path.turns().collect::<Vec<_>>().concat(), path.steps());
    assert!(path.turns().count() <= 1);
}

#[test]
fn distances_and_neighbours_match_the_model() {
    check(200, |world, model, map, _| {
        assert_eq!(BTreeMap::from_iter(map.cells()), world.terrain);
        for &a in &world.probes {
            assert_eq!(
                BTreeSet::from_iter(world.grid.neighbours(a)),
                model.neighbours(a).collect()
            );
            for &b in world.terrain.keys() {
                assert_eq!(world.grid.distance(a, b), model.distance(a, b));
            }
        }
    });
}

#[test]
fn move_range_matches_the_model_and_has_a_path_to_each_cell() {
    let (mut reach, mut path) = (Reach::default(), Path::default());
    check(300, |world, model, map, vision| {
        for (id, unit) in model.units().take(3) {
            map.move_range(id, &world.mover(unit, vision), &mut reach)
                .unwrap();
            let costs = model.costs(unit, true);
            assert_eq!(
                (reach.iter().count(), &reach.iter().collect()),
                (costs.len(), &costs)
            );
            assert_eq!(BTreeSet::from_iter(reach.ends()), model.ends(unit));
            for &cell in world.terrain.keys() {
                let cost = costs.get(&cell).copied();
                assert_eq!(reach.cost(cell), cost);
                assert_eq!(
                    reach.can_end(cell),
                    cost.is_some() && model.can_end(unit, cell)
                );
            }
            for (&cell, &cost) in costs.iter().step_by(costs.len() / 40 + 1) {
                reach.path_to(cell, &mut path).unwrap();
                assert_eq!((end(unit, &path), path.cost()), (cell, cost));
                assert_one_turn(model, unit, &path);
                if reach.can_end(cell) {
                    map.path(id, &world.mover(unit, vision), cell, &mut path)
                        .unwrap();
                    assert_eq!((end(unit, &path), path.cost()), (cell, cost));
                    assert_one_turn(model, unit, &path);
                }
            }
        }
    });
}

#[test]
fn attack_ranges_and_positions_match_the_model() {
    let (mut reach, mut set) = (Reach::default(), CellSet::default());
    check(300, |world, model, map, vision| {
        for (id, unit) in model.units().take(2) {
            let ends = model.ends(unit);
            map.move_range(id, &world.mover(unit, vision), &mut reach)
                .unwrap();
            map.attack_range(&reach, unit.range, &mut set);
            assert_eq!(cells(&set), model.targets(unit, &ends));
            map.attack_range_from(unit.cell, unit.range, &mut set);
            assert_eq!(cells(&set), model.targets(unit, &[unit.cell].into()));
            for &target in world
                .probes
                .iter()
                .filter(|it| world.terrain.contains_key(it))
            {
                map.attack_positions(&reach, unit.range, target, &mut set);
                let positions = ends
                    .iter()
                    .copied()
                    .filter(|&it| model.hits(unit, it, target));
                assert_eq!(cells(&set), positions.collect());
            }
        }
    });
}

fn threats<'a>(world: &'a World, vision: &'a Vision) -> impl Iterator<Item = Threat<'a>> {
    world.units().map(|(id, unit)| Threat {
        unit: id,
        mover: world.mover(unit, vision),
        range: unit.range,
    })
}

#[test]
fn danger_matches_the_model() {
    let (mut danger, mut counts) = (Danger::default(), DangerCounts::default());
    check(120, |world, model, map, vision| {
        let each: Vec<_> = model
            .units()
            .map(|(_, it)| model.targets(it, &model.ends(it)))
            .collect();
        map.danger_zone(threats(world, vision), &mut danger)
            .unwrap();
        map.danger_counts(threats(world, vision), &mut counts)
            .unwrap();
        assert_eq!(
            cells(danger.cells()),
            each.iter().flatten().copied().collect()
        );
        for cell in world.terrain.keys() {
            let count = each.iter().filter(|targets| targets.contains(cell)).count();
            assert_eq!(counts.count(*cell) as usize, count);
        }
    });
}

#[test]
fn the_wave_matches_the_search_when_no_units_share_a_class() {
    let (mut danger, mut counts) = (Danger::default(), DangerCounts::default());
    check(200, |world, _, map, _| {
        let classes = vec![world.classes[0].clone(); 40];
        let threats = || {
            classes.iter().enumerate().filter_map(|(place, class)| {
                let (unit, &Unit { points, range, .. }) = world.units().nth(place / 4)?;
                Some(Threat {
                    unit,
                    mover: class.points(points),
                    range,
                })
            })
        };
        map.danger_zone(threats(), &mut danger).unwrap();
        map.danger_counts(threats(), &mut counts).unwrap();
        assert_eq!(cells(danger.cells()), cells(counts.cells()));
    });
}

/// `danger_counts` always searches, while `danger_zone` sends waves wherever it can.
#[test]
fn the_wave_matches_the_search() {
    let (mut danger, mut counts) = (Danger::default(), DangerCounts::default());
    check(1500, |world, _, map, vision| {
        // One team's few units leave most of the map safe, so that a wrong cell shows.
        for team in 0..3 {
            let chosen =
                || threats(world, vision).filter(|it| world.units[it.unit as usize].team.0 == team);
            // Many copies of each make a wave worth sending.
            map.danger_zone((0..20).flat_map(|_| chosen()), &mut danger)
                .unwrap();
            map.danger_counts(chosen(), &mut counts).unwrap();
            assert_eq!(cells(danger.cells()), cells(counts.cells()));
        }
    });
}

#[test]
fn paths_are_the_cheapest_and_split_into_whole_turns() {
    let mut path = Path::default();
    check(300, |world, model, map, vision| {
        for (id, armed) in model.units().take(2) {
            let mover = world.mover(armed, vision);
            let unarmed = &Unit {
                range: Range::new(0..=0),
                needs_sight: false,
                ..*armed
            };
            let [near, all] = [true, false].map(|one_turn| {
                let mut costs = model.costs(armed, one_turn);
                costs.retain(|&cell, _| model.can_end(armed, cell));
                costs
            });
            for (unit, &target) in world
                .probes
                .iter()
                .flat_map(|it| [(armed, it), (unarmed, it)])
            {
                let cheapest = |costs: &BTreeMap<Cell, u32>| {
                    costs
                        .iter()
                        .filter(|it| model.hits(unit, *it.0, target))
                        .map(|it| *it.1)
                        .min()
                };
                let this_turn = cheapest(&near).filter(|_| model.heeds_zones(unit));
                let goal = Goal::within(unit.range, target);
                let clear = model.keeping_clear().costs(armed, false);
                let (cost, detour) = if let Some(cost) = this_turn.or(cheapest(&all)) {
                    map.path(id, &mover, goal, &mut path).unwrap();
                    assert!(model.hits(unit, end(unit, &path), target));
                    (cost, cheapest(&clear))
                } else {
                    assert_eq!(
                        map.path(id, &mover, goal, &mut path),
                        Err(Error::NoPath(target))
                    );
                    map.path(id, &mover, goal.or_nearest(), &mut path).unwrap();
                    let wanted: Vec<u32> = (0..80).filter(|&it| unit.range.contains(it)).collect();
                    let gap = |cell| {
                        wanted
                            .iter()
                            .map(|it| it.abs_diff(model.distance(cell, target)))
                            .min()
                    };
                    let [(least, cost), (clear_gap, detour)] = [&all, &clear].map(|costs| {
                        costs
                            .iter()
                            .map(|(&cell, &cost)| (gap(cell), cost))
                            .min()
                            .unwrap()
                    });
                    assert_eq!(gap(end(unit, &path)), least);
                    (cost, (clear_gap == least).then_some(detour))
                };
                let is_whole = path.turns().flatten().eq(path.steps());
                if !is_whole || path.cost() != cost {
                    assert_eq!(
                        (path.cost(), is_whole),
                        (detour.unwrap_or(cost), detour.is_some())
                    );
                }
                assert_turns(model, unit, &path);
            }
        }
    });
}

fn assert_turns(model: &Model<'_>, unit: &Unit, path: &Path) {
    let cells = [&[unit.cell], path.steps()].concat();
    let costs = cells
        .windows(2)
        .map(|pair| model.step(unit, pair[0], pair[1]));
    assert_eq!(costs.sum::<Option<u32>>(), Some(path.cost()));
    assert!(model.can_end(unit, end(unit, path)));
    let mut done = 0;
    for turn in path.turns().chain([&[][..]]) {
        let steps = model.steps_taken(unit, cells[done], &path.steps()[done..]);
        assert_eq!(turn, &path.steps()[done..done + steps]);
        done += steps;
    }
}

#[test]
fn a_walk_ends_where_the_real_map_stops_it() {
    let mut path = Path::default();
    check(500, |world, model, map, vision| {
        let real = Model::without_fog(world);
        for ((id, unit), &target) in model.units().zip(&world.probes) {
            let (mover, mut map) = (world.mover(unit, vision), map.clone());
            map.path(id, &mover, Goal::at(target).or_nearest(), &mut path)
                .unwrap();
            let planned = path.turns().next().unwrap_or_default();
            let walked = &planned[..real.steps_taken(unit, unit.cell, planned)];
            let walk = map.walk(id, &mover, path.steps()).unwrap();
            assert_eq!(
                (walk.steps, &walk.end),
                (walked.len(), walked.last().unwrap_or(&unit.cell))
            );
            assert_eq!(
                &walk.cost,
                real.turn(unit, unit.cell, walked).last().unwrap_or(&0)
            );
            assert_eq!(map.object(id).unwrap().cell, walk.end);
            assert_eq!(walk.ambush.is_some(), walked != planned);
            assert!(model.units().all(|(seen, _)| Some(seen) != walk.ambush));
        }
    });
}

#[test]
fn an_arrow_follows_a_wandering_cursor() {
    let (mut arrow, mut rng) = (Path::default(), fastrand::Rng::with_seed(1));
    check(300, |world, model, map, vision| {
        let Some((id, unit)) = model.units().next() else {
            return;
        };
        let (costs, mut cursor) = (model.costs(unit, true), unit.cell);
        arrow.clear();
        for _ in 0..40 {
            let before = arrow.steps().to_vec();
            let moves: Vec<_> = model
                .neighbours(cursor)
                .chain([end(unit, &arrow)])
                .collect();
            cursor = rng.choice(moves).unwrap();
            let outcome = map.arrow(id, &world.mover(unit, vision), cursor, &mut arrow);
            let grown = [&before[..], &[cursor]].concat();
            let is_beside = model.distance(*before.last().unwrap_or(&unit.cell), cursor) == 1;
            assert_eq!(outcome.is_ok(), costs.contains_key(&cursor));
            assert_one_turn(model, unit, &arrow);
            if outcome.is_err() {
                assert_eq!(arrow.steps(), before);
            } else if cursor == unit.cell || before.contains(&cursor) {
                assert!(before.starts_with(arrow.steps()) && end(unit, &arrow) == cursor);
            } else if is_beside && model.turn(unit, unit.cell, &grown).len() == grown.len() {
                assert_eq!(arrow.steps(), grown);
            } else {
                assert_eq!((end(unit, &arrow), arrow.cost()), (cursor, costs[&cursor]));
            }
        }
    });
}

#[test]
fn sight_is_symmetric_and_matches_the_model() {
    check(150, |world, model, map, vision| {
        assert_eq!(
            cells(vision.cells()),
            model.vision(world.sight.unwrap_or(0))
        );
        for &a in world
            .probes
            .iter()
            .filter(|it| world.terrain.contains_key(it))
            .take(2)
        {
            for &b in world.terrain.keys().step_by(world.terrain.len() / 60 + 1) {
                assert_eq!(
                    [map.line_of_sight(a, b), map.line_of_sight(b, a)],
                    [model.sees(a, b); 2]
                );
            }
        }
    });
}
