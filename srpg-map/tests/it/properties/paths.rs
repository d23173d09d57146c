//! Paths, walks and the arrow.

use super::*;
use crate::world::Size;

/// More links than the estimate follows one by one, which may lead on to each other.
#[test]
fn a_path_among_many_links_costs_what_the_move_range_says() {
    let mut reach = Reach::default();
    let mut path = Path::default();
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
    for (crowd, cases) in [(Crowd::Sparse, 400), (Crowd::Dense, 300)] {
        check_worlds(crowd, cases, |world, model, map, vision| {
            for unit in model.units().take(2) {
                assert_paths(model, map, unit, &world.mover(unit, vision), &mut path);
            }
        });
    }
}

/// A goal, as the model understands it.
struct ModelGoal<'a> {
    model: &'a Model<'a>,
    unit: &'a Unit,
    cell: Cell,
    /// Whether the unit wants to hit the cell, and not to stand on it.
    is_armed: bool,
}

impl ModelGoal<'_> {
    fn real(&self) -> Goal {
        if self.is_armed {
            Goal::within(self.unit.range, self.cell)
        } else {
            Goal::at(self.cell)
        }
    }

    fn target(&self) -> (Cell, Size) {
        self.model.target(self.unit, self.cell)
    }

    fn is_met(&self, end: Cell) -> bool {
        if self.is_armed {
            self.model.hits(self.unit, end, self.target())
        } else {
            end == self.cell
        }
    }

    /// By how many steps an end is too near or too far. It is `None` if no distance is wanted.
    fn gap(&self, end: Cell) -> Option<u32> {
        let range = if self.is_armed {
            self.unit.range
        } else {
            Range::new(0..=0)
        };
        let (target, target_size) = self.target();
        let mut gaps = Vec::new();
        for own in body(end, self.unit.size) {
            for other in body(target, target_size) {
                let distance = self.model.distance(own, other);
                let wanted = (0..80).filter(|&wanted| range.contains(wanted));
                gaps.extend(wanted.map(|wanted| wanted.abs_diff(distance)));
            }
        }
        gaps.into_iter().min()
    }
}

fn assert_paths(model: &Model<'_>, map: &Map, unit: &Unit, mover: &Mover<'_>, path: &mut Path) {
    let near = model.end_costs(unit, Turns::One);
    let all = model.end_costs(unit, Turns::Any);
    let walkable = LazyCell::new(|| model.walkable(unit));
    let goals = model.world.probes.iter().flat_map(|&cell| {
        [true, false].map(|is_armed| ModelGoal {
            model,
            unit,
            cell,
            is_armed,
        })
    });
    for goal in goals {
        let least_gap = if all.keys().any(|&end| goal.is_met(end)) {
            map.path(unit.id, mover, goal.real(), path).unwrap();
            None
        } else {
            assert_eq!(
                map.path(unit.id, mover, goal.real(), path),
                Err(Error::NoPath(goal.cell))
            );
            map.path(unit.id, mover, goal.real().or_nearest(), path)
                .unwrap();
            all.keys().map(|&end| goal.gap(end)).min()
        };
        let will_do = |end| match least_gap {
            Some(least) => goal.gap(end) == least,
            None => goal.is_met(end),
        };
        let cheapest = |costs: &BTreeMap<Cell, u32>| {
            costs
                .iter()
                .filter(|&(&end, _)| will_do(end))
                .map(|(_, &cost)| cost)
                .min()
        };

        let this_turn = if model.heeds_zones(unit) {
            cheapest(&near)
        } else {
            None
        };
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
    check_worlds(Crowd::Dense, 600, |world, model, map, vision| {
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
            let id = unit.id;
            let unit = &Unit {
                start: unit.cell,
                ..*unit
            };
            let knowing = &Unit {
                without: None,
                ..*unit
            };
            let mover = world.mover(unit, vision);
            let mut map = map.clone();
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
            let mut known = world
                .objects()
                .filter(|object| model.object(object.cell).is_some());
            assert!(
                walk.ambush == unit.without || known.all(|object| Some(object.id) != walk.ambush)
            );
        }
    });
}

#[test]
fn an_arrow_follows_a_wandering_cursor() {
    let mut arrow = Path::default();
    let mut rng = fastrand::Rng::with_seed(1);
    check(300, |world, model, map, vision| {
        let Some(unit @ &Unit { id, .. }) = model.units().next() else {
            return;
        };
        let costs = model.costs(unit, Turns::One);
        let mut cursor = unit.start;
        arrow.clear();
        for _ in 0..40 {
            let before = arrow.steps().to_vec();
            let moves: Vec<_> = model
                .neighbours(cursor)
                .chain([end(unit, &arrow)])
                .chain(world.links_from(cursor))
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
