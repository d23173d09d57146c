//! Making and changing a map, and the flags that follow it.

use sortie_srpg_map::{
    CellSet, CellStatus, Danger, Error, Grid, MAX_COORDINATE, Map, Range, Reach, Team, Threat,
};

use crate::sketch::*;

fn flags(map: &Map) -> Vec<u8> {
    map.bounds().0.map(|x| map.status((x, 0)).bits()).collect()
}

#[test]
fn the_flags_have_their_published_values() {
    let named = [
        CellStatus::TERRAIN_TILE,
        CellStatus::MOVE_CURSOR,
        CellStatus::ATTACK_CURSOR,
        CellStatus::MAP_OBJECT,
        CellStatus::GAME_0,
        CellStatus::GAME_3,
        CellStatus::ALL,
    ];
    assert_eq!(
        named.map(|flag| flag.bits()),
        [0x01, 0x02, 0x04, 0x08, 0x10, 0x80, 0xFF]
    );
    assert_eq!(size_of::<CellStatus>(), 1);
}

#[test]
fn flags_follow_objects_and_terrain() {
    let mut map = square(&["S. "]);
    assert_eq!(flags(&map), [0x09, 0x01, 0x00]);
    map.set_terrain((2, 0), Some(PLAIN)).unwrap();
    map.move_to(HERO, (2, 0)).unwrap();
    map.set_terrain((1, 0), None).unwrap();
    assert_eq!(flags(&map), [0x01, 0x00, 0x09]);
    assert_eq!(map.object_at((2, 0)), map.object(HERO));
    assert_eq!(map.remove(HERO).unwrap().cell, (2, 0));
    assert_eq!(
        (flags(&map), map.remove(HERO)),
        (vec![0x01, 0x00, 0x01], None)
    );
}

#[test]
fn switching_flags_cannot_make_them_lie() {
    let mut map = square(&["S."]);
    map.switch_on((1, 0), CellStatus::ALL).unwrap();
    map.switch_off((0, 0), CellStatus::ALL).unwrap();
    assert_eq!(flags(&map), [0x09, 0xF3]);
    map.switch_on((1, 0), CellStatus::ATTACK_CURSOR).unwrap();
    for _ in 0..2 {
        map.switch_off((1, 0), CellStatus::GAME_0).unwrap();
        assert_eq!(flags(&map), [0x09, 0xE3]);
    }
    map.clear_cursors();
    assert_eq!(flags(&map), [0x09, 0xE1]);
}

#[test]
fn showing_replaces_the_cursors_and_the_move_cursor_wins() {
    let mut map = square(&["SA...."]);
    let mut targets = CellSet::default();
    for (points, expected) in [(3, [0xB, 0xD, 3, 3, 5, 1]), (0, [0xB, 0xD, 1, 1, 1, 1])] {
        let reach = reach(&map, FOOT.points(points));
        map.attack_range(&reach, Range::new(1..=1), &mut targets);
        map.show(&reach, &targets);
        assert_eq!(flags(&map), expected);
    }
}

#[test]
fn a_refused_change_names_its_cause_and_changes_nothing() {
    let mut map = square(&["SO."]);
    let before = map.clone();
    let refusals = [
        map.place(7, (1, 0), RED),
        map.move_to(HERO, (1, 0)),
        map.set_terrain((1, 0), None),
    ];
    for refusal in refusals {
        assert!(matches!(
            refusal,
            Err(Error::Occupied {
                cell: (1, 0),
                by: 1,
                ..
            })
        ));
    }
    assert_eq!(map.place(HERO, (2, 0), RED), Err(Error::IdTaken(HERO)));
    assert_eq!(map.move_to(7, (2, 0)), Err(Error::NoObject(7)));
    assert_eq!(
        map.move_range(1, &FOOT.points(1), &mut Reach::default()),
        Err(Error::NotAUnit(1))
    );
    assert_eq!(
        map.place(7, (1, 0), RED).unwrap_err().to_string(),
        "cell (1, 0) is occupied by object 1"
    );
    assert_eq!(map, before);
}

#[test]
fn an_unknown_threat_leaves_no_half_made_zone() {
    let map = square(&["S.."]);
    let mut danger = Danger::default();
    let threat = |unit| Threat::new(unit, FOOT.points(1), Range::new(1..=1));
    let threats = [HERO; 100].into_iter().chain([7]).map(threat);
    assert_eq!(
        map.danger_zone(threats, &mut danger),
        Err(Error::NoObject(7))
    );
    assert!(danger.cells().is_empty());
}

#[test]
fn an_allys_ally_is_not_an_ally() {
    let mut map = square(&["."]);
    map.set_allied(Team(0), Team(1), true);
    map.set_allied(Team(1), Team(2), true);
    assert!(map.allied(Team(2), Team(1)) && !map.allied(Team(0), Team(2)));
}

#[test]
fn a_map_past_a_limit_is_refused_before_it_is_made() {
    let make = |grid, xs, ys| Map::from_fn(grid, xs, ys, |_| unreachable!()).unwrap_err();
    let refused_size = |xs, ys| match make(Grid::Square, xs, ys) {
        Error::TooLarge { width, height, .. } => (width, height),
        other => panic!("{other}"),
    };
    assert_eq!(refused_size(0..2049, 0..2048), (2049, 2048));
    assert_eq!(refused_size(i32::MIN..i32::MAX, 0..1), (u32::MAX.into(), 1));
    let far = MAX_COORDINATE + 1;
    assert_eq!(
        make(Grid::Square, far..far + 1, 0..1),
        Error::TooFar((far, 0))
    );
    assert_eq!(
        make(
            Grid::Square8 {
                diagonal_percent: 99
            },
            0..1,
            0..1
        ),
        Error::Diagonal(99)
    );
    let ragged = Map::from_rows(Grid::Square, &["..", "..", "."], |_| None);
    assert!(matches!(
        ragged,
        Err(Error::RaggedRow {
            y: 2,
            length: 1,
            expected: 2,
            ..
        })
    ));
}
