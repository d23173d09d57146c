//! The bounds of `sortie-prefs`.

use std::collections::BTreeMap;

use harness::prefs::{Item, Setting, player, settings};
use harness::scratch;
use serde::{Deserialize, Serialize};
use sortie_prefs::Prefs;

use crate::bounds::{Comparison, bound, compare, growth, warm_frame};
use crate::meter::Meter;

pub fn check() {
    growth("prefs/save-and-open", "keys", 10_000, save_and_open);
    growth("prefs/json", "items", 10_000, export_and_import_json);
    growth("prefs/unity", "keys", 10_000, import_unity);
    growth("prefs/load-map", "keys", 10_000, store_and_load_map);
    check_new_fields(1000);
    check_new_fields(100_000);
    check_large_value("prefs/set-100-mb", Call::Set);
    check_large_value("prefs/store-100-mb", Call::Store);
    check_warm_frame();
}

/// Sets each key to an integer, a float or a string. The numbers change with `frame`.
fn set_all(prefs: &mut Prefs, settings: &[Setting], frame: i64) {
    for Setting { key, value } in settings {
        match value % 3 {
            0 => {
                let stored = prefs.get_or(key, *value);
                prefs.set(key, stored + frame);
            }
            1 => prefs.set(key, (value + frame) as f32),
            _ => prefs.set(key, key),
        }
    }
}

/// A saved game, with a board of 256 cells and a long list.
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

/// The next version of [`OldCell`], with three more fields.
#[derive(Serialize, Deserialize, Default)]
struct NewCell {
    terrain: u8,
    height: u8,
    owner: u8,
    wet: bool,
    light: f32,
}

/// Preferences that hold a [`Save`] with this many items, under the key `save`.
fn prefs_with_save<Cell: Serialize + Default>(items: usize) -> Prefs {
    let save = Save::<Cell> {
        board: Default::default(),
        items: player(items, |kind| kind).items,
    };
    let mut prefs = Prefs::in_memory();
    prefs.store("save", &save).unwrap();
    prefs
}

fn save_and_open(keys: usize, meter: &mut Meter) {
    let folder = scratch();
    let settings = settings(keys);
    let open = || Prefs::open(folder.path().join("prefs")).unwrap();

    meter.measure(|| {
        let mut prefs = open();
        set_all(&mut prefs, &settings, 0);
        // Dropping them saves them.
        drop(prefs);
    });
    let reopened = meter.measure(open);
    assert_eq!(reopened.len(), keys);
}

fn export_and_import_json(items: usize, meter: &mut Meter) {
    let mut prefs = prefs_with_save::<OldCell>(items);
    meter.measure(|| {
        let json = prefs.export_json().unwrap();
        prefs.import_json(json).unwrap()
    });
}

fn import_unity(keys: usize, meter: &mut Meter) {
    let mut lines = String::new();
    for Setting { key, value } in settings(keys) {
        lines += &format!("<int name='{key}' value='{value}'/>\n");
    }
    let imported = meter.measure(|| {
        let mut prefs = Prefs::in_memory();
        prefs.import_unity(format!("<map>{lines}</map>"))
    });
    assert_eq!(imported.unwrap(), keys);
}

fn store_and_load_map(keys: usize, meter: &mut Meter) {
    let mut prefs = Prefs::in_memory();
    let map: BTreeMap<String, i64> = settings(keys)
        .into_iter()
        .map(|setting| (setting.key, setting.value))
        .collect();

    meter.measure(|| prefs.store("map", &map).unwrap());
    let loaded: BTreeMap<String, i64> = meter.measure(|| prefs.load_or_default("map").unwrap());
    assert!(loaded == map);
}

/// Compares loading a save whose cells lack three fields with loading one that has them.
fn check_new_fields(items: usize) {
    let current = prefs_with_save::<NewCell>(items);
    let outdated = prefs_with_save::<OldCell>(items);
    let comparison = Comparison {
        baseline: &current,
        baseline_name: "an unchanged load",
        case: &outdated,
        max_times: 10,
    };
    let name = format!("prefs/fill-new-fields/{items}-items");
    compare(&name, comparison, |prefs, meter| {
        let save: Save<NewCell> = meter.measure(|| prefs.load_or_default("save")).unwrap();
        assert_eq!(save.items.len(), items);
    });
}

/// The two calls that can put bytes under a key.
enum Call {
    Set,
    /// This one goes through serde.
    Store,
}

/// Checks the heap while a value of 100 MB is put under a key and saved.
fn check_large_value(name: &str, call: Call) {
    bound(name, "bytes of heap", 400_000_000, || {
        let folder = scratch();
        let bytes = vec![200_u8; 100_000_000];
        let mut prefs = Prefs::open(folder.path().join("prefs")).unwrap();

        let mut meter = Meter::default();
        meter.measure(|| {
            match call {
                Call::Set => prefs.set("world", &bytes),
                Call::Store => prefs.store("world", &bytes).unwrap(),
            }
            prefs.save().unwrap();
        });
        meter.heap
    });
}

fn check_warm_frame() {
    let mut prefs = Prefs::in_memory();
    let settings = settings(1000);
    set_all(&mut prefs, &settings, 0);
    prefs.save().unwrap();

    let mut frame = 0;
    warm_frame("prefs/warm-frame", || {
        set_all(&mut prefs, &settings, frame);
        frame += 1;
    });
}
