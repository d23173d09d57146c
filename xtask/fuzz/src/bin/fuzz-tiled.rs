//! Any Tiled files give a map or an error. The input is a map, a tileset and a template, each in
//! XML or JSON, with a zero byte between them.

#![no_main]

use std::collections::BTreeSet;

use sortie_srpg_map::{Terrain, tiled};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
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
});
