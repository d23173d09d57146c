//! A saved map that loads must save and load again unchanged, and answer queries.

#![no_main]

use sortie_srpg_map::{Goal, Map, MoveClass, Range, Terrain, Threat};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut map) = postcard::from_bytes::<Map>(bytes) else {
        return;
    };
    let saved = postcard::to_allocvec(&map).unwrap();
    assert_eq!(postcard::from_bytes::<Map>(&saved).unwrap(), map);

    let class = MoveClass::new((0..=u8::MAX).map(|it| (Terrain(it), it.wrapping_add(1))));
    let (mut reach, mut targets, mut path, mut danger, mut vision) = Default::default();
    let range = Range::new(1..=3);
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
        assert!(
            targets.len() == danger.cells().len()
                && targets.iter().all(|it| danger.cells().contains(it))
        );
        map.show(&reach, &targets);
        let (goal, _) = map.cells().last().unwrap();
        map.path(unit, &mover, Goal::at(goal).or_nearest(), &mut path)
            .unwrap();
        map.walk(unit, &mover, path.steps()).unwrap();
    }
});
