//! A saved value that loads must save and load again unchanged, and a map must answer queries.

#![no_main]

use sortie_srpg_map::{Danger, Goal, Map, MoveClass, Range, Terrain, Threat, Vision};

/// Loads a type, if the bytes are one.
macro_rules! load {
    ($kind:ty, $bytes:expr) => {
        postcard::from_bytes::<$kind>($bytes).inspect(|value| {
            let saved = postcard::to_allocvec(value).unwrap();
            assert_eq!(&postcard::from_bytes::<$kind>(&saved).unwrap(), value);
        })
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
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
});
