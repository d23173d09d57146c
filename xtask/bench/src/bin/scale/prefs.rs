//! The bounds of `sortie-prefs`.

use std::collections::BTreeMap;

use harness::{prefs::*, scratch};
use serde::{Deserialize, Serialize};
use sortie_prefs::Prefs;

use crate::{check::*, meter::Meter};

/// Integers, floats and strings.
fn fill(prefs: &mut Prefs, settings: &[(String, i64)], frame: i64) {
    for (key, n) in settings {
        match n % 3 {
            0 => prefs.set(key, prefs.get_or(key, *n) + frame),
            1 => prefs.set(key, (n + frame) as f32),
            _ => prefs.set(key, key),
        }
    }
}

/// A board of 256 cells and a long list. Its next version has three more fields in each cell.
#[derive(Serialize, Deserialize, Default)]
struct Save<Cell> {
    board: [[Cell; 16]; 16],
    items: Vec<Item<u16>>,
}

#[derive(Serialize, Deserialize, Default)]
struct OldCell {
    terrain: u8,
    height: u8,
}

#[derive(Serialize, Deserialize, Default)]
struct NewCell {
    terrain: u8,
    height: u8,
    owner: u8,
    wet: bool,
    light: f32,
}

fn saved<Cell: Serialize + Default>(items: usize) -> Prefs {
    let (board, items) = (Default::default(), player(items, |kind| kind).items);
    let mut prefs = Prefs::in_memory();
    prefs.store("save", &Save::<Cell> { board, items }).unwrap();
    prefs
}

pub fn check() {
    growth("prefs/save-and-open", "keys", 10_000, |keys, meter| {
        let (folder, settings) = (scratch(), settings(keys));
        let open = || Prefs::open(folder.path().join("prefs")).unwrap();
        meter.time(|| fill(&mut open(), &settings, 0));
        assert_eq!(meter.time(open).len(), keys);
    });
    growth("prefs/json", "items", 10_000, |items, meter| {
        let mut prefs = saved::<OldCell>(items);
        meter.time(|| prefs.import_json(prefs.export_json().unwrap()).unwrap());
    });
    growth("prefs/unity", "keys", 10_000, |keys, meter| {
        let line = |(key, n)| format!("<int name='{key}' value='{n}'/>\n");
        let lines: String = settings(keys).into_iter().map(line).collect();
        let import = || Prefs::in_memory().import_unity(format!("<map>{lines}</map>"));
        assert_eq!(meter.time(import).unwrap(), keys);
    });
    growth("prefs/load-map", "keys", 10_000, |keys, meter| {
        let (mut prefs, map) = (Prefs::in_memory(), BTreeMap::from_iter(settings(keys)));
        meter.time(|| prefs.store("map", &map).unwrap());
        assert!(map == meter.time(|| prefs.load_or_default::<BTreeMap<_, _>>("map").unwrap()));
    });

    for items in [1000, 100_000] {
        let name = &format!("prefs/fill-new-fields/{items}-items");
        let saves = [&saved::<NewCell>(items), &saved::<OldCell>(items)];
        against(name, "an unchanged load", 10, saves, |prefs, meter| {
            let save: Save<NewCell> = meter.time(|| prefs.load_or_default("save")).unwrap();
            assert_eq!(save.items.len(), items);
        });
    }
    for (name, by_serde) in [("prefs/set-100-mb", false), ("prefs/store-100-mb", true)] {
        bound(name, "bytes of heap", 400_000_000, || {
            let (folder, bytes, mut meter) =
                (scratch(), vec![200_u8; 100_000_000], Meter::default());
            let mut prefs = Prefs::open(folder.path().join("prefs")).unwrap();
            meter.time(|| {
                match by_serde {
                    true => prefs.store("world", &bytes).unwrap(),
                    false => prefs.set("world", &bytes),
                }
                prefs.save().unwrap();
            });
            meter.heap
        });
    }
    let (mut prefs, settings, mut frames) = (Prefs::in_memory(), settings(1000), 0..);
    fill(&mut prefs, &settings, 0);
    prefs.save().unwrap();
    warm_frame("prefs/warm-frame", || {
        fill(&mut prefs, &settings, frames.next().unwrap())
    });
}
