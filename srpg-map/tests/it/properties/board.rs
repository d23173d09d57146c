//! The board's geometry, sight, and saving.

use super::*;

#[test]
fn distances_neighbours_walls_and_links_match_the_model() {
    check(200, |world, model, map, _| {
        assert_eq!(map.cells().collect::<BTreeMap<_, _>>(), world.terrain);
        assert_eq!(map.walls().count(), world.walls.len());
        assert!(
            map.walls()
                .all(|(a, b, wall)| model.wall(a, b) == Some(wall))
        );
        assert_eq!(
            map.links()
                .map(|(from, to, extra)| ((from, to), extra))
                .collect::<BTreeMap<_, _>>(),
            world.links
        );
        for &a in &world.probes {
            assert!(
                model
                    .neighbours(a)
                    .all(|b| map.wall(a, b) == model.wall(a, b))
            );
            assert_eq!(
                world.grid.neighbours(a).collect::<BTreeSet<_>>(),
                model.neighbours(a).collect()
            );
            for &b in world.terrain.keys() {
                assert_eq!(world.grid.distance(a, b), model.distance(a, b));
            }
        }
    });
}

#[test]
fn sight_is_symmetric_and_matches_the_model() {
    check(400, |world, model, map, vision| {
        assert_eq!(
            cells(vision.cells()),
            model.vision(world.sight.unwrap_or(0))
        );
        for a in world.probes_on_land().take(2) {
            for &b in world.terrain.keys().step_by(world.terrain.len() / 60 + 1) {
                assert_eq!(
                    [map.line_of_sight(a, b), map.line_of_sight(b, a)],
                    [model.sees(a, b); 2]
                );
            }
        }
    });
}

/// The map that `build` makes has had other terrains, heights and walls, and a loaded one has not.
#[cfg(feature = "serde")]
#[test]
fn a_saved_map_loads_equal_and_gives_equal_results() {
    check(400, |world, model, map, vision| {
        let bytes = postcard::to_allocvec(&(map, vision)).unwrap();
        let json = serde_json::to_string(&(map, vision)).unwrap();
        let results = |map: &Map, vision: &Vision| {
            let mut reach = Reach::default();
            let mut path = Path::default();
            let mut danger = Danger::default();
            map.danger_zone(threats(world, vision), &mut danger)
                .unwrap();
            let mut results = format!("{danger:?} {:?}", vision.cells());
            for (unit, &goal) in model.units().zip(&world.probes) {
                let mover = world.mover(unit, vision);
                map.move_range(unit.id, &mover, &mut reach).unwrap();
                map.path(unit.id, &mover, Goal::at(goal).or_nearest(), &mut path)
                    .unwrap();
                results += &format!("{reach:?} {path:?}");
            }
            results
        };
        let loaded: [(Map, Vision); 2] = [
            postcard::from_bytes(&bytes).unwrap(),
            serde_json::from_str(&json).unwrap(),
        ];
        for loaded in loaded {
            assert_eq!(&loaded.0, map);
            assert_eq!(results(&loaded.0, &loaded.1), results(map, vision));
        }
    });
}
