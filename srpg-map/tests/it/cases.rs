//! The rules of movement and attack, one small map each.

use std::panic::{AssertUnwindSafe, catch_unwind};

use sortie_srpg_map::{
    Cell, CellSet, Danger, Error, Goal, Grid, Map, MoveClass, Path, Range, Reach, Terrain, Threat,
    Vision,
};

use crate::sketch::*;

fn turn_ends(path: &Path) -> Vec<Cell> {
    path.turns().map(|turn| *turn.last().unwrap()).collect()
}

/// What blue sees when its units see only their own cells.
fn blind(map: &Map) -> Vision {
    let mut vision = Vision::default();
    map.vision(BLUE, |_| 0, &mut vision);
    vision
}

#[test]
fn costs_are_paid_on_entering() {
    let reach = reach(&square(&["S1221"]), FOOT.points(5));
    assert_eq!(
        Vec::from_iter(reach.iter()),
        [((0, 0), 0), ((1, 0), 1), ((2, 0), 3), ((3, 0), 5)]
    );
}

#[test]
fn eight_dear_cells_beat_a_long_way_round() {
    let mut rows = vec!["S22222222"];
    rows.extend([".#######."; 6]);
    rows.push(".........");
    let path = path(&square(&rows), FOOT.points(30), (8, 0));
    assert_eq!((path.cost(), path.steps().len()), (16, 8));
}

#[test]
fn one_point_and_a_sword_threaten_the_twelve_cells_around() {
    let map = square(&[
        ".......", ".......", ".......", "...S...", ".......", ".......", ".......",
    ]);
    let mut danger = Danger::default();
    let threat = Threat {
        unit: HERO,
        mover: FOOT.points(1),
        range: SWORD,
    };
    map.danger_zone([threat], &mut danger).unwrap();
    let around = map
        .cells()
        .map(|(cell, _)| cell)
        .filter(|&it| Grid::Square.distance(it, (3, 3)) <= 2);
    // The unit's own cell is the thirteenth: it can step aside and hit that.
    assert_eq!(
        (danger.cells().len(), cells(danger.cells())),
        (13, around.collect())
    );
}

#[test]
#[expect(clippy::reversed_empty_ranges)]
fn a_range_from_two_to_one_is_empty() {
    let (map, range) = (square(&["..S.."]), Range::new(2..=1));
    let (mut targets, mut danger) = Default::default();
    map.attack_range(&reach(&map, FOOT.points(2)), range, &mut targets);
    map.danger_zone(
        [Threat {
            unit: HERO,
            mover: FOOT.points(2),
            range,
        }],
        &mut danger,
    )
    .unwrap();
    assert!(targets.is_empty() && danger.cells().is_empty());
}

#[test]
fn a_target_behind_an_ally_is_out_of_range() {
    let (map, mut set) = (square(&["S.AE"]), CellSet::default());
    let reach = reach(&map, FOOT.points(5));
    map.attack_range(&reach, SWORD, &mut set);
    assert!(set.contains((2, 0)) && !set.contains((3, 0)));
    map.attack_positions(&reach, SWORD, (3, 0), &mut set);
    assert!(set.is_empty());
}

#[test]
fn a_wall_leaves_no_path_but_a_nearest_cell() {
    let map = square(&["S.#G"]);
    let mut path = path(&map, FOOT.points(5), Goal::at((3, 0)).or_nearest());
    assert_eq!(path.steps(), [(1, 0)]);
    assert_eq!(
        map.path(HERO, &FOOT.points(5), (3, 0), &mut path),
        Err(Error::NoPath((3, 0)))
    );
    assert!(path.steps().is_empty());
}

#[test]
fn a_turn_ends_before_an_ally() {
    let path = path(&square(&["S.A..."]), FOOT.points(2), (5, 0));
    assert_eq!(turn_ends(&path), [(1, 0), (3, 0), (5, 0)]);
}

#[test]
fn turns_stop_short_of_a_queue_too_long_to_pass() {
    let path = path(&square(&["S.AA."]), FOOT.points(2), (4, 0));
    assert_eq!((path.steps().len(), turn_ends(&path)), (4, vec![(1, 0)]));
}

#[test]
fn points_that_cannot_pay_the_next_step_are_lost() {
    let path = path(&square(&["S222"]), FOOT.points(3), (3, 0));
    assert_eq!(
        (path.cost(), turn_ends(&path)),
        (6, vec![(1, 0), (2, 0), (3, 0)])
    );
}

#[test]
fn a_path_avoids_a_step_that_no_turn_can_pay() {
    let path = path(&square(&["S3.", "...", "..."]), FOOT.points(2), (2, 0));
    assert_eq!(path.steps(), [(0, 1), (1, 1), (2, 1), (2, 0)]);
}

#[test]
fn an_ambush_behind_an_ally_leaves_the_unit_where_it_was() {
    let mut map = square(&["SAE"]);
    let vision = blind(&map);
    let mover = FOOT.points(5).in_fog(&vision);
    let walk = map
        .walk(HERO, &mover, path(&map, mover, (2, 0)).steps())
        .unwrap();
    assert_eq!(
        (walk.end, walk.steps, walk.cost, walk.ambush),
        ((0, 0), 0, 0, Some(2))
    );
    assert_eq!(map.object(HERO).unwrap().cell, (0, 0));
}

#[test]
fn a_hidden_zone_of_control_is_an_ambush() {
    let mut map = square(&["S....", "##E##"]);
    map.set_zone_of_control(true);
    let vision = blind(&map);
    let mover = FOOT.points(5).in_fog(&vision);
    let walk = map
        .walk(HERO, &mover, path(&map, mover, (4, 0)).steps())
        .unwrap();
    assert_eq!((walk.end, walk.ambush), ((2, 0), Some(1)));
}

#[test]
fn a_hidden_enemy_threatens_nothing_until_it_is_revealed() {
    let (map, mut danger) = (square(&["S...E"]), Danger::default());
    let mut vision = blind(&map);
    let mut threatened = |vision: &Vision| {
        let threat = Threat {
            unit: 1,
            mover: FOOT.points(1).in_fog(vision),
            range: SWORD,
        };
        map.danger_zone([threat], &mut danger).unwrap();
        danger.cells().len()
    };
    assert_eq!(threatened(&vision), 0);
    vision.reveal((4, 0));
    assert_eq!(threatened(&vision), 3);
    vision.retain(|(x, _)| x < 4);
    assert_eq!(
        (threatened(&vision), cells(vision.cells())),
        (0, [(0, 0)].into())
    );
    let hidden = map.move_range(1, &FOOT.points(1).in_fog(&vision), &mut Reach::default());
    assert_eq!(hidden, Err(Error::Hidden(1)));
}

#[test]
fn uphill_and_downhill_cost_differently() {
    let mut map = square(&["S..."]);
    let slope = |from: Cell, to: Cell| Some(u8::from(to.0 > from.0));
    let mover = FOOT.points(9).step_rule(&slope);
    assert_eq!(path(&map, mover, (3, 0)).cost(), 6);
    map.move_to(HERO, (3, 0)).unwrap();
    assert_eq!(path(&map, mover, (0, 0)).cost(), 3);
}

#[test]
fn a_result_is_still_good_after_a_step_rule_has_panicked() {
    let (map, mut reach) = (square(&["S....", "....."]), Reach::default());
    let faulty = |_, to: Cell| {
        if to.0 < 3 {
            Some(0)
        } else {
            panic!("a bug in the game")
        }
    };
    let query = || map.move_range(HERO, &FOOT.points(9).step_rule(&faulty), &mut reach);
    assert!(catch_unwind(AssertUnwindSafe(query)).is_err());
    map.move_range(HERO, &FOOT.points(1), &mut reach).unwrap();
    assert_eq!((reach.iter().count(), reach.cost((2, 0))), (3, None));
}

#[test]
fn start_equals_goal_and_no_points_go_nowhere() {
    let map = square(&[".S."]);
    let path = path(&map, FOOT.points(5), (1, 0));
    assert_eq!(
        (path.steps(), path.cost(), path.turns().count()),
        (&[][..], 0, 0)
    );
    assert_eq!(Vec::from_iter(reach(&map, FOOT.points(0)).ends()), [(1, 0)]);
}

#[test]
fn a_cell_off_the_map_is_none_or_an_error() {
    let (mut map, mut set, mut path) = (square(&["S. "]), CellSet::default(), Path::default());
    let (mover, reach) = (FOOT.points(5), reach(&map, FOOT.points(5)));
    for cell in [
        (2, 0),
        (-1, 0),
        (0, 1),
        (i32::MAX, i32::MIN),
        (i32::MIN, i32::MAX),
    ] {
        assert_eq!(
            (map.terrain(cell), map.object_at(cell), reach.cost(cell)),
            (None, None, None)
        );
        assert!(map.status(cell).is_empty() && !map.line_of_sight((0, 0), cell));
        assert_eq!(map.place(9, cell, RED), Err(Error::OffMap(cell)));
        assert_eq!(
            map.walk(HERO, &mover, &[(1, 0), cell]),
            Err(Error::OffMap(cell))
        );
        assert_eq!(reach.path_to(cell, &mut path), Err(Error::NoPath(cell)));
        assert_eq!(
            map.arrow(HERO, &mover, cell, &mut path),
            Err(Error::NoPath(cell))
        );
        assert!(map.path(HERO, &mover, cell, &mut path).is_err());
        map.attack_range_from(cell, SWORD, &mut set);
        assert!(set.is_empty());
    }
    assert_eq!(map.object(HERO).unwrap().cell, (0, 0));
}

#[test]
fn new_results_are_empty() {
    let reach = Reach::default();
    assert_eq!(
        (
            reach.iter().count(),
            reach.cost((0, 0)),
            reach.can_end((0, 0))
        ),
        (0, None, false)
    );
    assert!(reach.path_to((0, 0), &mut Path::default()).is_err());
    assert!(!CellSet::default().contains((0, 0)));
}

#[test]
fn a_walk_refuses_a_leap() {
    let leap = square(&["S.."]).walk(HERO, &FOOT.points(5), &[(2, 0)]);
    assert_eq!(leap, Err(Error::NotNeighbours((0, 0), (2, 0))));
}

#[test]
fn the_largest_costs_on_the_largest_map_do_not_overflow() {
    let side = 2048;
    let mut map = Map::from_fn(Grid::Square, 0..side, 0..side, |_| Some(PLAIN)).unwrap();
    map.place(HERO, (0, 0), BLUE).unwrap();
    // Thin walls make the only path wind through every cell.
    let winding = |from: Cell, to: Cell| {
        let gap = if from.1.min(to.1) % 2 == 0 {
            side - 1
        } else {
            0
        };
        (from.1 == to.1 || to.0 == gap).then_some(u8::MAX)
    };
    let class = MoveClass::new([(PLAIN, u8::MAX)]);
    let path = path(
        &map,
        class.points(u32::MAX).step_rule(&winding),
        (0, side - 1),
    );
    assert_eq!(
        (path.cost(), path.turns().count()),
        (510 * (2048 * 2048 - 1), 1)
    );
}

#[test]
fn a_zone_of_control_stops_on_entering_but_not_on_leaving() {
    let mut map = square(&["S....", "E#E##"]);
    map.set_zone_of_control(true);
    assert_eq!(reach(&map, FOOT.points(9)).ends().last(), Some((2, 0)));
    assert_eq!(
        reach(&map, FOOT.points(9).ignoring_zones()).ends().last(),
        Some((4, 0))
    );
    assert_eq!(
        turn_ends(&path(&map, FOOT.points(9), (4, 0))),
        [(2, 0), (4, 0)]
    );
}

#[test]
fn a_path_goes_round_a_zone_if_that_saves_a_turn() {
    let mut map = square(&["##E##", "S....", "....."]);
    map.set_zone_of_control(true);
    let [round, through] = [6, 5].map(|points| path(&map, FOOT.points(points), (4, 1)));
    assert_eq!((round.cost(), round.turns().count()), (6, 1));
    assert_eq!((through.cost(), through.turns().count()), (4, 2));
}

#[test]
fn allies_are_passed_and_obstacles_are_not() {
    let mut map = square(&["SE.O."]);
    let ends = |map: &Map, mover| Vec::from_iter(reach(map, mover).ends());
    assert_eq!(ends(&map, FOOT.points(9)), [(0, 0)]);
    assert_eq!(
        ends(&map, FOOT.points(9).through_enemies()),
        [(0, 0), (2, 0)]
    );
    map.set_allied(RED, BLUE, true);
    assert_eq!(ends(&map, FOOT.points(9)), [(0, 0), (2, 0)]);
    map.set_allied(BLUE, RED, false);
    assert_eq!(ends(&map, FOOT.points(9)), [(0, 0)]);
}

#[test]
fn a_diagonal_costs_its_share_and_cuts_no_corner() {
    let cost = |rows: &[&str]| reach(&sketch(EIGHT, rows), FOOT.points(9)).cost((1, 1));
    assert_eq!(
        [cost(&["S9", "92"]), cost(&["S9", "93"])],
        [Some(3), Some(5)]
    );
    assert_eq!(
        [cost(&["S#", "22"]), cost(&["SE", "22"])],
        [Some(4), Some(4)]
    );
}

#[test]
fn a_path_is_straight_where_straight_is_as_cheap() {
    // Going round the dear cell costs the same 2 more as going through it.
    for rows in [[".....", "S3...", "....."], [".....", "S..3.", "....."]] {
        let (map, line) = (square(&rows), [(1, 1), (2, 1), (3, 1), (4, 1)]);
        let mut path = path(&map, FOOT.points(9), (4, 1));
        assert_eq!(path.steps(), line);
        reach(&map, FOOT.points(9))
            .path_to((4, 1), &mut path)
            .unwrap();
        assert_eq!(path.steps(), line);
    }
}

#[test]
fn a_path_over_open_ground_turns_once() {
    for grid in crate::world::GRIDS {
        let mut map = Map::from_fn(grid, -12..12, -12..12, |_| Some(PLAIN)).unwrap();
        map.place(HERO, (0, 0), BLUE).unwrap();
        let class = MoveClass::new([(PLAIN, 2)]);
        let (reach, mut traced) = (reach(&map, class.points(99)), Path::default());
        for goal in (-4..=4).flat_map(|x| (-4..=4).map(move |y| (x, y))) {
            reach.path_to(goal, &mut traced).unwrap();
            for steps in [traced.steps(), path(&map, class.points(99), goal).steps()] {
                let from = [&[(0, 0)], steps].concat();
                let way = |(&from, to)| grid.neighbours(from).position(|cell| &cell == to);
                let mut ways: Vec<_> = from.iter().zip(steps).map(way).collect();
                ways.dedup();
                assert!(ways.len() <= 2, "{grid:?}: {steps:?}");
            }
        }
    }
}

#[test]
fn an_arrow_grows_shortens_and_falls_back_to_the_cheapest_path() {
    let (map, mut arrow) = (square(&["S....", "....."]), Path::default());
    let mut point_at = |cursor| {
        let is_in_range = map.arrow(HERO, &FOOT.points(4), cursor, &mut arrow).is_ok();
        (is_in_range, arrow.cost(), arrow.steps().to_vec())
    };
    let detour = [(0, 1), (1, 1), (1, 0), (2, 0)];
    for (cost, &cursor) in (1..).zip(&detour) {
        assert_eq!(
            point_at(cursor),
            (true, cost, detour[..cost as usize].into())
        );
    }
    assert_eq!(point_at((4, 1)), (false, 4, detour.into()));
    assert_eq!(point_at((1, 0)), (true, 3, detour[..3].into()));
    assert_eq!(point_at((2, 0)), (true, 4, detour.into()));
    assert_eq!(point_at((3, 0)), (true, 3, vec![(1, 0), (2, 0), (3, 0)]));
    assert_eq!(point_at((0, 0)), (true, 0, vec![]));
}

#[test]
fn a_wall_is_seen_but_not_seen_through() {
    let map = square(&["S#.", "#..", "..."]);
    assert!(map.line_of_sight((0, 0), (1, 0)));
    assert!(!map.line_of_sight((0, 0), (2, 0)) && !map.line_of_sight((0, 0), (1, 1)));
}

#[test]
fn a_path_goes_round_an_ally_that_no_turn_can_pass() {
    for (rows, cost, turns) in [(&["SA..", "...."][..], 5, 5), (&["SA.."], 3, 0)] {
        let path = path(&square(rows), FOOT.points(1), (3, 0));
        assert_eq!((path.cost(), path.turns().count()), (cost, turns));
    }
}

#[test]
fn a_path_to_the_nearest_cell_goes_round_such_an_ally_too() {
    for (rows, goal, end) in [
        (&["SA..#.", "....#."][..], (5, 0), (3, 0)),
        (&["SA.##", ".##.#", "...##"], (3, 1), (2, 2)),
    ] {
        let path = path(&square(rows), FOOT.points(1), Goal::at(goal).or_nearest());
        assert_eq!(turn_ends(&path).pop(), Some(end));
    }
}

#[test]
fn a_unit_steps_out_of_a_queue_that_no_turn_can_pass() {
    let map = square(&["....#..", "SAAAA..", "....#.."]);
    let path = path(&map, FOOT.points(4), (6, 1));
    assert!(
        matches!(turn_ends(&path)[..], [(3, 0 | 2), (6, 1)]),
        "{path:?}"
    );
}

#[test]
fn a_failed_query_leaves_no_move_range() {
    let map = square(&["S.."]);
    let mut reach = reach(&map, FOOT.points(2));
    assert!(map.move_range(7, &FOOT.points(2), &mut reach).is_err());
    assert_eq!((reach.iter().count(), reach.cost((1, 0))), (0, None));
    assert!(reach.path_to((1, 0), &mut Path::default()).is_err());
}

#[test]
fn a_terrain_that_is_gone_no_longer_breaks_ties() {
    let fresh = square(&["S.....", "......", "......", "......"]);
    let mut worn = fresh.clone();
    for terrain in [Terrain(9), PLAIN] {
        worn.set_terrain((5, 0), Some(terrain)).unwrap();
    }
    let class = MoveClass::new([(PLAIN, 2), (Terrain(9), 1)]);
    for (target, _) in fresh.cells() {
        let goal = Goal::within(Range::new(1..=2), target);
        let [fresh, worn] = [&fresh, &worn].map(|map| path(map, class.points(9), goal));
        assert_eq!(fresh.steps(), worn.steps());
    }
}

/// A step rule counts the steps that a search looks at.
#[test]
fn a_near_goal_that_cannot_be_met_does_not_flood_the_map() {
    let mut map = Map::from_fn(Grid::Square, -200..200, -200..200, |(x, y): Cell| {
        Some(if x.abs().max(y.abs()) == 2 {
            WALL
        } else {
            PLAIN
        })
    })
    .unwrap();
    map.place(HERO, (6, 0), BLUE).unwrap();
    map.place(1, (6, 4), RED).unwrap();
    // These allies close a room that a unit with one point cannot enter.
    for (id, cell) in (2..).zip(Grid::Square.neighbours((10, 0))) {
        map.place(id, cell, BLUE).unwrap();
    }
    let asked = std::cell::Cell::new(0);
    let count = |_, _| Some(0).inspect(|_| asked.set(asked.get() + 1));
    let mover = FOOT.points(1).step_rule(&count);
    for (goal, end) in [((0, 0), (3, 0)), ((6, 4), (6, 3)), ((10, 0), (8, 0))] {
        let path = path(&map, mover, Goal::at(goal).or_nearest());
        assert_eq!(turn_ends(&path).pop(), Some(end));
    }
    assert_eq!(
        map.path(HERO, &mover, (0, 0), &mut Path::default()),
        Err(Error::NoPath((0, 0)))
    );
    assert!(asked.get() < 10_000, "{asked:?}");
}

/// How many steps the hero's search for a path looks at.
fn steps_asked(map: &Map, goal: impl Into<Goal>) -> u32 {
    let asked = std::cell::Cell::new(0);
    let count = |_, _| Some(0).inspect(|_| asked.set(asked.get() + 1));
    path(map, FOOT.points(5).step_rule(&count), goal);
    asked.get()
}

#[test]
fn a_link_from_far_away_to_beside_the_goal_does_not_widen_the_search() {
    let mut map = Map::from_fn(Grid::Square, -99..99, -99..99, |_| Some(PLAIN)).unwrap();
    map.place(HERO, (0, 0), BLUE).unwrap();
    let without = steps_asked(&map, (30, 0));
    for (from, to) in [((-90, 90), (30, 1)), ((30, 1), (-90, 90))] {
        map.set_link(from, to, Some(0)).unwrap();
    }
    let with = steps_asked(&map, (30, 0));
    assert!(with < 2 * without, "{with} against {without}");
}

#[test]
fn the_shore_nearest_to_an_island_takes_no_search_for_each_other_island() {
    let is_land = |(x, y): Cell| x < 0 || x % 2 == 1 && y % 2 == 0;
    let terrain = |cell| is_land(cell).then_some(PLAIN);
    let mut map = Map::from_fn(Grid::Square, -99..99, -99..99, terrain).unwrap();
    map.place(HERO, (-9, 0), BLUE).unwrap();
    let asked = steps_asked(&map, Goal::at((61, 0)).or_nearest());
    assert!(asked < 100_000, "{asked}");
}

/// The link raises the estimate by more than the search's ring of buckets spans.
#[test]
fn a_path_takes_the_only_link_though_it_leads_far_past_the_goal() {
    let mut map = square(&[&format!("S#{}", ".".repeat(30))]);
    map.set_link((0, 0), (31, 0), Some(0)).unwrap();
    let class = MoveClass::new([(PLAIN, 255)]);
    assert_eq!(path(&map, class.points(999), (2, 0)).cost(), 30 * 255);
}
