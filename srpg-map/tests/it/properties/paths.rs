//! Paths, walks and the arrow.

use super::*;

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
