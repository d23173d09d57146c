//! The targets in `sortie-srpg-map`.

use std::collections::BTreeSet;

use sortie_srpg_map::{Danger, Goal, Map, MoveClass, Range, Terrain, Threat, Vision, tiled};

/// Loads a type, if the bytes are one.
macro_rules! load {
    ($kind:ty, $bytes:expr) => {
        postcard::from_bytes::<$kind>($bytes).inspect(|value| {
            let saved = postcard::to_allocvec(value).unwrap();
            assert_eq!(&postcard::from_bytes::<$kind>(&saved).unwrap(), value);
        })
    };
}

/// A saved value that loads must save and load again unchanged, and a map must answer queries.
pub fn saved(bytes: &[u8]) {
    _ = load!(MoveClass, bytes);
    _ = load!(Range, bytes);
    _ = load!(Vision, bytes);
    let Ok(mut map) = load!(Map, bytes) else {
        return;
    };

    let class = MoveClass::new((0..=u8::MAX).map(|it| (Terrain(it), it % 4))).jumping(2);
    let (mut reach, mut targets, mut path, mut vision) = Default::default();
    let mut danger = Danger::default();
    let range = Range::new(1..=3).vertical(2, 9).in_sight();
    for object in Vec::from_iter(map.objects().take(4)) {
        let (unit, Some(team)) = (object.id, object.team) else {
            continue;
        };
        map.vision(team, |_| 3, &mut vision);
        let mover = class.points(6).in_fog(&vision);
        map.move_range(unit, &mover, &mut reach).unwrap();
        map.attack_range(&reach, range, &mut targets);
        map.danger_zone([Threat { unit, mover, range }], &mut danger)
            .unwrap();
        assert_eq!(&targets, danger.cells());
        map.show(&reach, &targets);
        let (goal, _) = map.cells().last().unwrap();
        map.path(unit, &mover, Goal::at(goal).or_nearest(), &mut path)
            .unwrap();
        map.walk(unit, &mover, path.steps()).unwrap();
    }
}

/// Any Tiled files give a map or an error. The input is a map, a tileset and a template, each in
/// XML or JSON, with a zero byte between them.
pub fn tiled(bytes: &[u8]) {
    let read = |path: &str| {
        let mut files = [".tm", ".ts", ".t"].iter().zip(bytes.split(|&it| it == 0));
        let found = files.find(|(ending, _)| path.contains(**ending));
        found.map(|(_, file)| file).ok_or("no such file")
    };
    let mut cells = 0;
    let level = tiled::load("maps/map.tmx", read, |_, tiles| {
        cells += 1;
        Some(Terrain(tiles[0].gid as u8 % 4))
    });
    match level {
        Ok(level) => {
            assert_eq!(level.map.cells().count(), cells);
            // On a large map, one object can cover millions of cells and slow the run.
            let is_large = level.map.bounds().0.len() * level.map.bounds().1.len() > 10_000;
            let mut ids = BTreeSet::from([0]);
            for object in &level.objects {
                assert!(ids.insert(object.id));
                assert!(is_large || !level.cells_under(object).is_empty());
            }
        }
        Err(error) => assert!(!error.cause.to_string().is_empty()),
    }
}
