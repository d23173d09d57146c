//! The targets in `sortie-srpg-map`.

use std::collections::BTreeSet;
use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sortie_srpg_map::{
    CellSet, Danger, Goal, Map, MoveClass, Object, Path, Range, Reach, Terrain, Threat, Vision,
    tiled,
};

/// How many objects of a map are queried, so that each run is short.
const MAX_OBJECTS: usize = 4;
/// On a map with more cells than this, one object can cover so many that the run is slow.
const LARGE_MAP: usize = 10_000;

/// A saved value that loads must save and load again unchanged, and a map must answer queries.
pub fn saved(bytes: &[u8]) {
    load_and_check::<MoveClass>(bytes);
    load_and_check::<Range>(bytes);
    load_and_check::<Vision>(bytes);
    if let Some(mut map) = load_and_check::<Map>(bytes) {
        run_queries(&mut map);
    }
}

/// Loads a `T`, if the bytes are one, and checks that saving and loading it changes nothing.
fn load_and_check<T>(bytes: &[u8]) -> Option<T>
where
    T: Serialize + DeserializeOwned + PartialEq + Debug,
{
    let value: T = postcard::from_bytes(bytes).ok()?;
    let saved = postcard::to_allocvec(&value).unwrap();
    let loaded: T = postcard::from_bytes(&saved).unwrap();
    assert_eq!(loaded, value);
    Some(value)
}

/// Runs each kind of query for the map's first few units, and moves them.
fn run_queries(map: &mut Map) {
    let costs = (0..=u8::MAX).map(|terrain| (Terrain(terrain), terrain % 4));
    let class = MoveClass::new(costs).jumping(2);
    let range = Range::new(1..=3).vertical(2, 9).in_sight();

    // The units share these results, as they would in a game.
    let mut vision = Vision::default();
    let mut reach = Reach::default();
    let mut targets = CellSet::default();
    let mut danger = Danger::default();
    let mut path = Path::default();

    let objects: Vec<Object> = map.objects().take(MAX_OBJECTS).collect();
    for object in objects {
        let Some(team) = object.team else {
            continue;
        };
        let unit = object.id;
        map.vision(team, |_| 3, &mut vision);
        let mover = class.points(6).in_fog(&vision);

        // One unit's danger zone is its attack range.
        map.move_range(unit, &mover, &mut reach).unwrap();
        map.attack_range(&reach, range, &mut targets);
        let threat = Threat::new(unit, mover, range);
        map.danger_zone([threat], &mut danger).unwrap();
        assert_eq!(&targets, danger.cells());
        map.show(&reach, &targets);

        let (last_cell, _) = map.cells().last().unwrap();
        let goal = Goal::at(last_cell).or_nearest();
        map.path(unit, &mover, goal, &mut path).unwrap();
        map.walk(unit, &mover, path.steps()).unwrap();
    }
}

/// Any Tiled files give a map or an error. The input is a map, a tileset and a template, each in
/// XML or JSON, with a zero byte between them.
pub fn tiled(input: &[u8]) {
    let read = |path: &str| tiled_file(input, path).ok_or("no such file");
    let mut cells = 0;
    let result = tiled::load("maps/map.tmx", read, |_, tiles| {
        cells += 1;
        Some(Terrain(tiles[0].gid as u8 % 4))
    });

    match result {
        Ok(level) => {
            assert_eq!(level.map.cells().count(), cells);
            check_objects(&level);
        }
        Err(error) => assert!(!error.cause.to_string().is_empty()),
    }
}

/// The part of the input that stands for the file at `path`.
fn tiled_file<'a>(input: &'a [u8], path: &str) -> Option<&'a [u8]> {
    // How the extensions of a map, a tileset and a template start.
    let extensions = [".tm", ".ts", ".t"];
    let index = extensions.iter().position(|start| path.contains(start))?;
    input.split(|&byte| byte == 0).nth(index)
}

/// Each object has an id of its own, which is not 0, and covers at least one cell.
fn check_objects(level: &tiled::Level) {
    let (columns, rows) = level.map.bounds();
    let is_large = columns.len() * rows.len() > LARGE_MAP;

    let mut ids = BTreeSet::new();
    for object in &level.objects {
        assert_ne!(object.id, 0);
        let is_new = ids.insert(object.id);
        assert!(is_new);
        if !is_large {
            assert!(!level.cells_under(object).is_empty());
        }
    }
}
