//! Walls, heights, links, large units and the questions of an AI, one small map each.

use sortie_srpg_map::{
    Cell, CellSet, CellStatus, Danger, DangerCounts, Error, Goal, Grid, Layout, MAX_LINKS, Map,
    Mover, Path, Range, Reach, Threat, Vision, Wall,
};

use crate::sketch::*;

fn ends(map: &Map, mover: Mover<'_>) -> Vec<Cell> {
    let mut ends: Vec<_> = reach(map, mover).ends().collect();
    ends.sort_unstable();
    ends
}

fn zone(map: &Map, unit: u64, mover: Mover<'_>, range: Range) -> Vec<Cell> {
    let mut danger = Danger::default();
    map.danger_zone([Threat::new(unit, mover, range)], &mut danger)
        .unwrap();
    cells(danger.cells()).into_iter().collect()
}

/// One row, with the hero on its first cell.
fn terraces(heights: &[u8]) -> Map {
    let mut map = square(&[&format!("S{}", ".".repeat(heights.len() - 1))]);
    for (x, &height) in (0..).zip(heights) {
        map.set_height((x, 0), height).unwrap();
    }
    map
}

#[test]
fn a_solid_wall_stops_feet_sight_and_swords_but_a_fence_only_feet() {
    for (wall, is_clear) in [(Wall::Solid, false), (Wall::Fence, true)] {
        let mut map = square(&["S.."]);
        map.set_wall((1, 0), (2, 0), Some(wall)).unwrap();
        assert_eq!(ends(&map, FOOT.points(9)), [(0, 0), (1, 0)]);
        assert_eq!(map.line_of_sight((0, 0), (2, 0)), is_clear);
        assert_eq!(
            zone(&map, HERO, FOOT.points(9), SWORD.in_sight()).contains(&(2, 0)),
            is_clear
        );
        map.set_wall((2, 0), (1, 0), None).unwrap();
        assert_eq!(map, square(&["S.."]));
    }
}

#[test]
fn a_zone_of_control_stops_at_a_wall_and_at_a_cliff() {
    let mut map = square(&["S..", "#E#"]);
    map.set_zone_of_control(true);
    let class = FOOT.clone().jumping(1);
    let passes = |map: &Map| reach(map, class.points(9)).can_end((2, 0));
    let mut walled = map.clone();
    let mut raised = map.clone();
    walled.set_wall((1, 0), (1, 1), Some(Wall::Fence)).unwrap();
    raised.set_height((1, 1), 2).unwrap();
    assert_eq!([&map, &walled, &raised].map(passes), [false, true, true]);
}

#[test]
fn a_ledge_is_crossed_one_way() {
    let mut map = square(&["S."]);
    map.set_wall((0, 0), (1, 0), Some(Wall::LedgeDown)).unwrap();
    assert_eq!(map.wall((1, 0), (0, 0)), Some(Wall::LedgeUp));
    assert_eq!(
        map.walk(HERO, &FOOT.points(1), &[(1, 0)]).unwrap().end,
        (1, 0)
    );
    assert_eq!(ends(&map, FOOT.points(9)), [(1, 0)]);
}

#[test]
fn a_diagonal_step_does_not_cut_the_end_of_a_wall() {
    let mut map = sketch(EIGHT, &["S2", "22"]);
    map.set_wall((1, 0), (1, 1), Some(Wall::Fence)).unwrap();
    assert_eq!(path(&map, FOOT.points(9), (1, 1)).steps(), [(0, 1), (1, 1)]);
}

#[test]
fn a_class_jumps_so_far_and_a_weapon_reaches_so_far() {
    let map = terraces(&[3, 5, 3, 0, 6]);
    let class = FOOT.clone().jumping(2);
    assert_eq!(ends(&map, class.points(9)), [(0, 0), (1, 0), (2, 0)]);
    assert_eq!(ends(&map, FOOT.points(9)).len(), 5);
    let hits = |up, down| {
        zone(
            &map,
            HERO,
            class.points(0),
            Range::new(1..=4).vertical(up, down),
        )
    };
    assert_eq!(hits(2, 0), [(1, 0), (2, 0)]);
    assert_eq!(hits(0, 3), [(2, 0), (3, 0)]);
}

#[test]
fn ground_blocks_sight_once_it_is_above_the_eyes() {
    let mut map = terraces(&[0, 2, 0]);
    assert!(!map.line_of_sight((0, 0), (2, 0)) && map.line_of_sight((0, 0), (1, 0)));
    map.set_eye_height(2);
    assert!(map.line_of_sight((0, 0), (2, 0)));
}

#[test]
fn a_link_carries_paths_walks_and_arrows_but_no_weapon() {
    let mut map = square(&["S.#.2."]);
    let mover = FOOT.points(9);
    map.set_link((1, 0), (4, 0), Some(3)).unwrap();
    let path = path(&map, mover, (5, 0));
    let mut arrow = Path::default();
    assert_eq!(
        (path.steps(), path.cost()),
        (&[(1, 0), (4, 0), (5, 0)][..], 7)
    );
    for &cursor in path.steps() {
        map.arrow(HERO, &mover, cursor, &mut arrow).unwrap();
    }
    assert_eq!(arrow.steps(), path.steps());
    assert_eq!(
        zone(&map, HERO, FOOT.points(1), SWORD),
        [(0, 0), (1, 0), (2, 0)]
    );
    assert_eq!(map.walk(HERO, &mover, path.steps()).unwrap().end, (5, 0));
    assert!(!reach(&map, mover).can_end((1, 0)));
}

#[test]
fn a_path_walks_away_from_its_goal_to_a_link_however_far_that_leads() {
    let mut map = Map::from_fn(Grid::Square, 0..8000, 0..1, |_| Some(PLAIN)).unwrap();
    map.place(HERO, (3, 0), BLUE).unwrap();
    for (from, to) in [(0, 7990), (7995, 1), (4, 2000)] {
        map.set_link((from, 0), (to, 0), Some(0)).unwrap();
    }
    assert_eq!(path(&map, FOOT.points(5), (7999, 0)).cost(), 13);
    map.set_link((0, 0), (7990, 0), None).unwrap();
    assert_eq!(path(&map, FOOT.points(5), (7999, 0)).cost(), 6001);
}

#[test]
fn a_large_unit_takes_a_link_onto_cells_that_it_covers() {
    let mut map = square(&["S6666", "66666", "66666", "66666", "66666"]);
    map.set_size(HERO, (1, 3)).unwrap();
    // The first link ends under the unit, so no terrain is added to its extra cost.
    for (y, extra) in [(0, 6), (1, 3), (2, 0)] {
        map.set_link((0, y), (0, y + 2), Some(extra)).unwrap();
    }
    map.set_terrain((0, 0), map.terrain((1, 0))).unwrap();
    let path = path(&map, FOOT.points(99), (3, 2));
    assert_eq!((path.steps()[0], path.cost()), ((0, 2), 27));
}

#[test]
fn a_large_unit_pays_for_its_dearest_new_cell_and_needs_room() {
    let mut map = square(&["S.1.#.", "3.2...", "######"]);
    map.set_size(HERO, (2, 2)).unwrap();
    let reach = reach(&map, FOOT.points(9));
    assert_eq!(
        reach.iter().collect::<Vec<_>>(),
        [((0, 0), 0), ((1, 0), 2), ((2, 0), 3)]
    );
    assert_eq!(map.object_at((1, 1)), map.object(HERO));
    map.walk(HERO, &FOOT.points(9), &[(1, 0)]).unwrap();
    assert!(map.cells_of(HERO).eq([(1, 0), (2, 0), (1, 1), (2, 1)]));
    assert_eq!(map.object_at((0, 1)), None);
}

#[test]
fn a_large_unit_is_hit_and_seen_on_any_of_its_cells() {
    let mut map = square(&["E....", "....S"]);
    let mut vision = Vision::default();
    map.set_size(1, (2, 2)).unwrap();
    let goal = Goal::within(SWORD, (0, 0));
    assert_eq!(path(&map, FOOT.points(9), goal).steps(), [(3, 1), (2, 1)]);
    map.vision(BLUE, |_| 3, &mut vision);
    assert!(!vision.cells().contains((0, 0)));
    assert!(zone(&map, 1, FOOT.points(0).in_fog(&vision), SWORD).contains(&(2, 1)));
}

#[test]
fn a_refused_wall_link_or_size_names_its_cause_and_changes_nothing() {
    let mut map = sketch(EIGHT, &["S.O", "..."]);
    let before = map.clone();
    let errors = [
        (
            map.set_wall((0, 0), (1, 1), None),
            "cells (0, 0) and (1, 1) do not share a side",
        ),
        (
            map.set_wall((0, 0), (0, -1), None),
            "cell (0, -1) is off the map",
        ),
        (
            map.set_link((0, 0), (3, 0), Some(1)),
            "cell (3, 0) is off the map",
        ),
        (
            map.set_height((i32::MIN, 0), 1),
            "cell (-2147483648, 0) is off the map",
        ),
        (
            map.set_size(HERO, (3, 1)),
            "cell (2, 0) is occupied by object 1",
        ),
        (map.set_size(HERO, (1, 3)), "cell (0, 2) is off the map"),
        (
            map.set_size(HERO, (0, 1)),
            "an object is 1 to 16 cells a side, not 0x1",
        ),
        (map.set_size(7, (2, 2)), "there is no object 7 on the map"),
    ];
    for (outcome, message) in errors {
        assert_eq!(outcome.unwrap_err().to_string(), message);
    }
    assert_eq!(map, before);
    let mut hexagons = sketch(Grid::Hex(Layout::OddRows), &["S.", ".."]);
    assert_eq!(hexagons.set_size(HERO, (2, 2)), Err(Error::NotSquare));

    let mut map = Map::from_fn(Grid::Square, 0..200, 0..200, |_| Some(PLAIN)).unwrap();
    let cells: Vec<Cell> = map.cells().map(|(cell, _)| cell).collect();
    for &cell in &cells[..MAX_LINKS] {
        map.set_link(cell, (199, 199), Some(0)).unwrap();
    }
    let outcome = map.set_link(cells[MAX_LINKS], (199, 199), Some(0));
    assert_eq!(
        (outcome, map.links().len()),
        (Err(Error::TooManyLinks), MAX_LINKS)
    );
}

#[test]
fn a_mover_can_pass_over_obstacles_but_not_end_on_them() {
    let map = square(&["SO.E."]);
    assert_eq!(
        ends(&map, FOOT.points(9).over_obstacles()),
        [(0, 0), (2, 0)]
    );
}

#[test]
fn a_query_can_start_elsewhere_or_leave_a_unit_out() {
    let map = square(&["S.E.."]);
    assert_eq!(
        ends(&map, FOOT.points(1).starting_at((4, 0))),
        [(3, 0), (4, 0)]
    );
    let taken = map.move_range(
        HERO,
        &FOOT.points(1).starting_at((2, 0)),
        &mut Reach::default(),
    );
    assert!(matches!(
        taken,
        Err(Error::Occupied {
            cell: (2, 0),
            by: 1,
            ..
        })
    ));

    let stays = Range::new(0..=0);
    assert!(!zone(&map, 1, FOOT.points(2), stays).contains(&(0, 0)));
    assert!(zone(&map, 1, FOOT.points(2).without(HERO), stays).contains(&(0, 0)));
    assert!(zone(&map, 1, FOOT.points(2).without(1), stays).is_empty());
}

#[test]
fn weights_are_summed_over_the_threats_to_each_cell() {
    let map = square(&["E.E."]);
    let mut danger = DangerCounts::default();
    let threats = [1, 2].map(|unit| Threat::new(unit, FOOT.points(0), SWORD));
    map.danger_sums(threats, |unit, _| 10 * unit as u32, &mut danger)
        .unwrap();
    assert_eq!([0, 1, 3].map(|x| danger.count((x, 0))), [0, 30, 20]);
    map.danger_sums(threats, |_, _| u32::MAX, &mut danger)
        .unwrap();
    assert_eq!(danger.count((1, 0)), u32::MAX);
}

#[test]
fn a_vision_that_was_never_filled_is_refused() {
    let map = square(&["SE"]);
    let vision = Vision::default();
    let outcome = map.move_range(HERO, &FOOT.points(1).in_fog(&vision), &mut Reach::default());
    assert_eq!(outcome, Err(Error::UnfilledVision));
}

#[test]
fn directions_have_their_promised_order() {
    let orders: [(Grid, &[Cell]); 6] = [
        (Grid::Square, &[(1, 0), (0, 1), (-1, 0), (0, -1)]),
        (
            EIGHT,
            &[
                (1, 0),
                (1, 1),
                (0, 1),
                (-1, 1),
                (-1, 0),
                (-1, -1),
                (0, -1),
                (1, -1),
            ],
        ),
        (
            Grid::Hex(Layout::OddRows),
            &[(1, 0), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1)],
        ),
        (
            Grid::Hex(Layout::OddColumns),
            &[(0, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0)],
        ),
        (
            Grid::Staggered(Layout::OddRows),
            &[(0, 1), (-1, 1), (-1, -1), (0, -1)],
        ),
        (
            Grid::Staggered(Layout::OddColumns),
            &[(1, 0), (1, -1), (-1, -1), (-1, 0)],
        ),
    ];
    for (grid, order) in orders {
        assert_eq!(
            grid.neighbours((0, 0)).collect::<Vec<_>>(),
            order,
            "{grid:?}"
        );
    }
}

#[test]
fn steps_in_one_direction_make_a_line() {
    for grid in crate::world::GRIDS {
        let from = (-3, 5);
        let directions = grid.neighbours((0, 0)).count();
        for direction in 0..directions {
            let steps = std::iter::successors(Some(from), |&cell| Some(grid.step(cell, direction)));
            let steps: Vec<_> = steps.skip(1).take(4).collect();
            assert_eq!(grid.line(from, steps[3]).collect::<Vec<_>>(), steps);
            assert_eq!(grid.direction(from, steps[3]), Some(direction));
            assert_eq!(
                grid.direction(from, grid.step(steps[3], direction + 1)),
                None
            );
        }
        assert_eq!(
            (grid.line(from, from).count(), grid.direction(from, from)),
            (0, None)
        );
        assert_eq!(grid.line(from, (8, -2)).last(), Some((8, -2)));
    }
}

#[test]
fn a_game_shows_a_set_of_its_own() {
    let mut map = square(&[".. ."]);
    let mut set = CellSet::default();
    map.cell_set([(0, 0), (1, 0), (2, 0), (9, 9)], &mut set);
    set.retain(|(x, _)| x > 0);
    map.show(&Reach::default(), &set);
    let shown = [0, 1, 2].map(|x| map.status((x, 0)).contains(CellStatus::ATTACK_CURSOR));
    assert_eq!(shown, [false, true, false]);
}

#[test]
fn the_default_map_has_no_cells_and_answers_queries() {
    let map = Map::default();
    let mut danger = Danger::default();
    let mut vision = Vision::default();
    map.danger_zone([], &mut danger).unwrap();
    map.vision(BLUE, |_| 1, &mut vision);
    assert!(map.cells().next().is_none() && danger.cells().is_empty() && vision.cells().is_empty());
}
