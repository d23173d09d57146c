//! Empty results, failed queries, and the largest inputs.

use super::*;

#[test]
fn a_result_is_still_good_after_a_step_rule_has_panicked() {
    let map = square(&["S....", "....."]);
    let mut reach = Reach::default();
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
    assert_eq!(
        reach(&map, FOOT.points(0)).ends().collect::<Vec<_>>(),
        [(1, 0)]
    );
}

#[test]
fn a_cell_off_the_map_is_none_or_an_error() {
    let mut map = square(&["S. "]);
    let mut set = CellSet::default();
    let mut path = Path::default();
    let mover = FOOT.points(5);
    let reach = reach(&map, FOOT.points(5));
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
fn a_failed_query_leaves_no_move_range() {
    let map = square(&["S.."]);
    let mut reach = reach(&map, FOOT.points(2));
    assert!(map.move_range(7, &FOOT.points(2), &mut reach).is_err());
    assert_eq!((reach.iter().count(), reach.cost((1, 0))), (0, None));
    assert!(reach.path_to((1, 0), &mut Path::default()).is_err());
}
