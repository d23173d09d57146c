//! Every query against the model. Results are kept from one world to the next, as a game would.

use std::cell::{LazyCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use proptest::test_runner::{Config, RngSeed, TestRunner};
use sortie_srpg_map::{
    Cell, CellSet, Danger, DangerCounts, Error, Goal, Map, MoveClass, Mover, Path, Range, Reach,
    Threat, Vision,
};

use crate::model::Model;
use crate::sketch::{BLUE, FOOT, PLAIN, cells};
use crate::world::{GRIDS, Unit, World, body, worlds};

/// Runs `test` on so many worlds, or on `PROPTEST_CASES` if that is set.
fn check(cases: u32, test: impl FnMut(&World, &Model<'_>, &Map, &Vision)) {
    check_worlds(false, cases, test);
}

fn check_worlds(crowded: bool, cases: u32, test: impl FnMut(&World, &Model<'_>, &Map, &Vision)) {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let test = RefCell::new(test);
    let outcome = TestRunner::new(config).run(&worlds(crowded), |world| {
        let (map, vision) = world.build();
        test.borrow_mut()(&world, &Model::new(&world), &map, &vision);
        Ok(())
    });
    outcome.unwrap();
}

fn end(unit: &Unit, path: &Path) -> Cell {
    *path.steps().last().unwrap_or(&unit.start)
}

/// Asserts that the unit can walk the whole path in one turn, at the path's cost.
fn assert_one_turn(model: &Model<'_>, unit: &Unit, path: &Path) {
    let costs = model.turn(unit, unit.start, path.steps());
    assert_eq!(
        (costs.len(), *costs.last().unwrap_or(&0)),
        (path.steps().len(), path.cost())
    );
    assert_eq!(path.turns().collect::<Vec<_>>().concat(), path.steps());
    assert!(path.turns().count() <= 1);
}

#[test]
fn distances_neighbours_walls_and_links_match_the_model() {
    check(200, |world, model, map, _| {
        assert_eq!(BTreeMap::from_iter(map.cells()), world.terrain);
        assert_eq!(map.walls().count(), world.walls.len());
        assert!(
            map.walls()
                .all(|(a, b, wall)| model.wall(a, b) == Some(wall))
        );
        assert_eq!(
            BTreeMap::from_iter(map.links().map(|it| ((it.0, it.1), it.2))),
            world.links
        );
        for &a in &world.probes {
            assert!(
                model
                    .neighbours(a)
                    .all(|b| map.wall(a, b) == model.wall(a, b))
            );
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
        for unit @ &Unit { id, .. } in model.units().take(3) {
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
        for unit @ &Unit { id, .. } in model.units().take(2) {
            let ends = model.ends(unit);
            map.move_range(id, &world.mover(unit, vision), &mut reach)
                .unwrap();
            map.attack_range(&reach, unit.range, &mut set);
            assert_eq!(cells(&set), model.targets(unit, &ends));
            map.attack_range_from(unit.start, unit.range, &mut set);
            let small = Unit {
                size: (1, 1),
                ..*unit
            };
            assert_eq!(cells(&set), model.targets(&small, &[unit.start].into()));
            for &target in world
                .probes
                .iter()
                .filter(|it| world.terrain.contains_key(it))
            {
                map.attack_positions(&reach, unit.range, target, &mut set);
                let object = world
                    .objects()
                    .find(|it| body(it.1, it.2).any(|it| it == target));
                let target = object.map_or((target, (1, 1)), |it| (it.1, it.2));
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
    world.units.iter().map(|unit| Threat {
        unit: unit.id,
        mover: world.mover(unit, vision),
        range: unit.range,
    })
}

#[test]
fn danger_matches_the_model() {
    let (mut danger, mut counts) = (Danger::default(), DangerCounts::default());
    check(250, |world, model, map, vision| {
        let each: Vec<_> = model
            .units()
            .map(|it| model.targets(it, &model.ends(it)))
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
        let weight = |unit: u64, (x, _): Cell| unit as u32 * 3 + x.rem_euclid(3) as u32;
        map.danger_sums(threats(world, vision), weight, &mut counts)
            .unwrap();
        for &cell in world.terrain.keys() {
            let threats = model.units().zip(&each).filter(|it| it.1.contains(&cell));
            assert_eq!(
                counts.count(cell),
                threats.map(|it| weight(it.0.id, cell)).sum::<u32>()
            );
        }
    });
}

/// The union of the threats' attack ranges, each found by a search of its own.
fn searched<'a>(map: &Map, threats: impl Iterator<Item = Threat<'a>>) -> BTreeSet<Cell> {
    let (mut reach, mut targets, mut all) = <(Reach, CellSet, BTreeSet<Cell>)>::default();
    for Threat { unit, mover, range } in threats {
        // A hidden unit fails, and leaves the range empty.
        _ = map.move_range(unit, &mover, &mut reach);
        map.attack_range(&reach, range, &mut targets);
        all.extend(targets.iter());
    }
    all
}

#[test]
fn the_wave_matches_the_search_when_no_units_share_a_class() {
    let mut danger = Danger::default();
    check(200, |world, _, map, _| {
        let classes = vec![world.classes[0].0.clone(); 40];
        let threats = || {
            classes.iter().enumerate().filter_map(|(place, class)| {
                let unit = world.units.get(place / 4)?;
                Some(Threat {
                    unit: unit.id,
                    mover: class.points(unit.points),
                    range: unit.range,
                })
            })
        };
        map.danger_zone(threats(), &mut danger).unwrap();
        assert_eq!(cells(danger.cells()), searched(map, threats()));
    });
}

#[test]
fn the_wave_matches_the_search() {
    let mut danger = Danger::default();
    check(3000, |world, _, map, vision| {
        // One team's few units leave most of the map safe, so that a wrong cell shows.
        for team in 0..3 {
            let chosen =
                || threats(world, vision).filter(|it| world.units[it.unit as usize].team.0 == team);
            // Many copies of each make a wave worth sending.
            map.danger_zone((0..20).flat_map(|_| chosen()), &mut danger)
                .unwrap();
            assert_eq!(cells(danger.cells()), searched(map, chosen()));
        }
    });
}

/// Where a row's ends fall within the words of a plane depends on the width.
#[test]
fn the_wave_reaches_the_corners_of_a_map_of_any_width() {
    let mut danger = Danger::default();
    for grid in GRIDS {
        for (width, height) in (1..200).flat_map(|side| [(side, 3), (3, side)]) {
            let mut map = Map::from_fn(grid, 0..width, 0..height, |_| Some(PLAIN)).unwrap();
            map.place(0, (0, 0), BLUE).unwrap();
            map.place(1, (width - 1, height - 1), BLUE).unwrap();
            let (mover, range) = (FOOT.points(2), Range::new(2..=2));
            let threats = [0, 1].map(|unit| Threat { unit, mover, range });
            map.danger_zone(threats.into_iter().cycle().take(100), &mut danger)
                .unwrap();
            assert_eq!(cells(danger.cells()), searched(&map, threats.into_iter()));
        }
    }
}

/// More links than the estimate follows one by one, which may lead on to each other.
#[test]
fn a_path_among_many_links_costs_what_the_move_range_says() {
    let (mut reach, mut path) = <(Reach, Path)>::default();
    let mut rng = fastrand::Rng::with_seed(1);
    for (grid, links) in GRIDS.into_iter().cycle().zip(0..60) {
        let class = MoveClass::new([(PLAIN, rng.choice([1, 255]).unwrap())]);
        let mut map = Map::from_fn(grid, 0..30, 0..30, |_| Some(PLAIN)).unwrap();
        let mut any_cell = || (rng.i32(0..30), rng.i32(0..30));
        for extra in 0..links {
            map.set_link(any_cell(), any_cell(), Some(extra % 3))
                .unwrap();
        }
        map.place(0, any_cell(), BLUE).unwrap();
        let mover = class.points(u32::MAX);
        map.move_range(0, &mover, &mut reach).unwrap();
        for (goal, cost) in reach.iter().step_by(7) {
            map.path(0, &mover, goal, &mut path).unwrap();
            assert_eq!(
                (path.cost(), path.turns().flatten().count()),
                (cost, path.steps().len())
            );
        }
    }
}

#[test]
fn paths_are_the_cheapest_and_split_into_whole_turns() {
    let mut path = Path::default();
    for (crowded, cases) in [(false, 400), (true, 300)] {
        check_worlds(crowded, cases, |world, model, map, vision| {
            for unit in model.units().take(2) {
                assert_paths(model, map, unit, &world.mover(unit, vision), &mut path);
            }
        });
    }
}

fn assert_paths(model: &Model<'_>, map: &Map, unit: &Unit, mover: &Mover<'_>, path: &mut Path) {
    let [near, all] = [true, false].map(|one_turn| {
        let mut costs = model.costs(unit, one_turn);
        costs.retain(|&cell, _| model.can_end(unit, cell));
        costs
    });
    let walkable = LazyCell::new(|| model.walkable(unit));
    for (&cell, is_armed) in model
        .world
        .probes
        .iter()
        .flat_map(|it| [(it, true), (it, false)])
    {
        let (target, range) = (
            model.target(unit, cell),
            if is_armed {
                unit.range
            } else {
                Range::new(0..=0)
            },
        );
        let goal = if is_armed {
            Goal::within(range, cell)
        } else {
            Goal::at(cell)
        };
        let is_there = |end| {
            if is_armed {
                model.hits(unit, end, target)
            } else {
                end == cell
            }
        };
        let wanted: Vec<u32> = (0..80).filter(|&it| range.contains(it)).collect();
        let gap = |end| {
            let pairs =
                body(end, unit.size).flat_map(|a| body(target.0, target.1).map(move |b| (a, b)));
            let distances = pairs.map(|(a, b)| model.distance(a, b));
            distances
                .flat_map(|it| wanted.iter().map(move |wanted| wanted.abs_diff(it)))
                .min()
        };
        let least_gap = if all.keys().any(|&end| is_there(end)) {
            map.path(unit.id, mover, goal, path).unwrap();
            None
        } else {
            assert_eq!(
                map.path(unit.id, mover, goal, path),
                Err(Error::NoPath(cell))
            );
            map.path(unit.id, mover, goal.or_nearest(), path).unwrap();
            all.keys().map(|&end| gap(end)).min()
        };
        let will_do = |end| least_gap.map_or_else(|| is_there(end), |least| gap(end) == least);
        let cheapest = |costs: &BTreeMap<Cell, u32>| {
            costs
                .iter()
                .filter(|it| will_do(*it.0))
                .map(|it| *it.1)
                .min()
        };
        let this_turn = cheapest(&near).filter(|_| model.heeds_zones(unit));
        let cost = this_turn.or(cheapest(&all)).unwrap();
        let is_whole = path.turns().flatten().eq(path.steps());
        if !is_whole || path.cost() != cost {
            let detour = cheapest(&walkable);
            assert_eq!(
                (path.cost(), is_whole),
                (detour.unwrap_or(cost), detour.is_some())
            );
        }
        assert!(will_do(end(unit, path)));
        assert_turns(model, unit, path);
    }
}

#[test]
fn a_unit_that_walks_its_path_each_turn_reaches_every_cell_that_moves_can() {
    let mut path = Path::default();
    check_worlds(true, 600, |world, model, map, vision| {
        for unit in model.units().take(2) {
            let mover = world.mover(unit, vision);
            for goal in model.walkable(unit).into_keys() {
                let mut map = map.clone();
                let has_arrived = (0..world.terrain.len()).any(|_| {
                    map.path(unit.id, &mover, goal, &mut path).unwrap();
                    map.walk(unit.id, &mover, path.steps()).unwrap().end == goal
                });
                assert!(has_arrived, "{unit:?} to {goal:?}");
            }
        }
    });
}

fn assert_turns(model: &Model<'_>, unit: &Unit, path: &Path) {
    let cells = [&[unit.start], path.steps()].concat();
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
    check(1000, |world, model, map, vision| {
        let real = Model::without_fog(world);
        for (unit, &target) in model.units().zip(&world.probes) {
            let (id, unit) = (
                unit.id,
                &Unit {
                    start: unit.cell,
                    ..*unit
                },
            );
            let knowing = &Unit {
                without: None,
                ..*unit
            };
            let (mover, mut map) = (world.mover(unit, vision), map.clone());
            map.path(id, &mover, Goal::at(target).or_nearest(), &mut path)
                .unwrap();
            let planned = path.turns().next().unwrap_or_default();
            let walked = &planned[..real.steps_taken(knowing, unit.start, planned)];
            let walk = map.walk(id, &mover, path.steps()).unwrap();
            assert_eq!(
                (walk.steps, &walk.end),
                (walked.len(), walked.last().unwrap_or(&unit.start))
            );
            assert_eq!(
                &walk.cost,
                real.turn(knowing, unit.start, walked).last().unwrap_or(&0)
            );
            assert_eq!(map.object(id).unwrap().cell, walk.end);
            assert_eq!(walk.ambush.is_some(), walked != planned);
            let mut known = world.objects().filter(|it| model.object(it.1).is_some());
            assert!(walk.ambush == unit.without || known.all(|it| Some(it.0) != walk.ambush));
        }
    });
}

#[test]
fn an_arrow_follows_a_wandering_cursor() {
    let (mut arrow, mut rng) = (Path::default(), fastrand::Rng::with_seed(1));
    check(300, |world, model, map, vision| {
        let Some(unit @ &Unit { id, .. }) = model.units().next() else {
            return;
        };
        let (costs, mut cursor) = (model.costs(unit, true), unit.start);
        arrow.clear();
        for _ in 0..40 {
            let before = arrow.steps().to_vec();
            let moves: Vec<_> = model
                .neighbours(cursor)
                .chain([end(unit, &arrow)])
                .chain(
                    world
                        .links
                        .keys()
                        .filter(|it| it.0 == cursor)
                        .map(|it| it.1),
                )
                .collect();
            cursor = rng.choice(moves).unwrap();
            let outcome = map.arrow(id, &world.mover(unit, vision), cursor, &mut arrow);
            let grown = [&before[..], &[cursor]].concat();
            assert_eq!(outcome.is_ok(), costs.contains_key(&cursor));
            assert_one_turn(model, unit, &arrow);
            if outcome.is_err() {
                assert_eq!(arrow.steps(), before);
            } else if cursor == unit.start || before.contains(&cursor) {
                assert!(before.starts_with(arrow.steps()) && end(unit, &arrow) == cursor);
            } else if model.turn(unit, unit.start, &grown).len() == grown.len() {
                assert_eq!(arrow.steps(), grown);
            } else {
                assert_eq!((end(unit, &arrow), arrow.cost()), (cursor, costs[&cursor]));
            }
        }
    });
}

#[test]
fn sight_is_symmetric_and_matches_the_model() {
    check(400, |world, model, map, vision| {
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

/// The map that `build` makes has had other terrains, heights and walls, and a loaded one has not.
#[cfg(feature = "serde")]
#[test]
fn a_saved_map_loads_equal_and_gives_equal_results() {
    check(400, |world, model, map, vision| {
        let bytes = postcard::to_allocvec(&(map, vision)).unwrap();
        let json = serde_json::to_string(&(map, vision)).unwrap();
        let results = |map: &Map, vision: &Vision| {
            let (mut reach, mut path, mut danger) = <(Reach, Path, Danger)>::default();
            map.danger_zone(threats(world, vision), &mut danger)
                .unwrap();
            let mut results = format!("{danger:?} {:?}", vision.cells());
            for (unit, &goal) in model.units().zip(&world.probes) {
                let mover = world.mover(unit, vision);
                map.move_range(unit.id, &mover, &mut reach).unwrap();
                map.path(unit.id, &mover, Goal::at(goal).or_nearest(), &mut path)
                    .unwrap();
                results += &format!("{reach:?} {path:?}");
            }
            results
        };
        let loaded: [(Map, Vision); 2] = [
            postcard::from_bytes(&bytes).unwrap(),
            serde_json::from_str(&json).unwrap(),
        ];
        for loaded in loaded {
            assert_eq!(&loaded.0, map);
            assert_eq!(results(&loaded.0, &loaded.1), results(map, vision));
        }
    });
}
