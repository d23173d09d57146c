//! Sight, and what hidden enemies do.

use super::*;

/// What blue sees when its units see only their own cells.
fn blind(map: &Map) -> Vision {
    let mut vision = Vision::default();
    map.vision(BLUE, |_| 0, &mut vision);
    vision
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
    let map = square(&["S...E"]);
    let mut danger = Danger::default();
    let mut vision = blind(&map);
    let mut threatened = |vision: &Vision| {
        let threat = Threat::new(1, FOOT.points(1).in_fog(vision), SWORD);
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
fn a_wall_is_seen_but_not_seen_through() {
    let map = square(&["S#.", "#..", "..."]);
    assert!(map.line_of_sight((0, 0), (1, 0)));
    assert!(!map.line_of_sight((0, 0), (2, 0)) && !map.line_of_sight((0, 0), (1, 1)));
}
