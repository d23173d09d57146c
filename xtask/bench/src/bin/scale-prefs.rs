//! Every feature of `sortie-prefs` that has no row, through the library and the program.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use harness::prefs::{player, settings};
use harness::{Heap, Meter, Scale, program, scratch};
use serde::{Deserialize, Serialize};
use sortie_prefs::Prefs;

#[global_allocator]
static HEAP: Heap = Heap;

const KEYS: usize = 10_000;

/// Integers, floats and strings.
fn fill(prefs: &mut Prefs, settings: &[(String, i64)]) {
    for (key, n) in settings {
        match n % 3 {
            0 => prefs.set(key, n),
            1 => prefs.set(key, *n as f32 / 8.0),
            _ => prefs.set(key, key),
        }
    }
}

fn filled(mut prefs: Prefs, keys: usize) -> Prefs {
    fill(&mut prefs, &settings(keys));
    prefs.save().unwrap();
    prefs
}

fn on_disk(folder: &Path, keys: usize) -> PathBuf {
    let path = folder.join("prefs");
    filled(Prefs::open(&path).unwrap(), keys);
    path
}

/// Wipes blocks from the middle of the file. Two are a pair.
fn damaged(folder: &Path, keys: usize, blocks: usize) -> PathBuf {
    let path = on_disk(folder, keys);
    let mut bytes = fs::read(&path).unwrap();
    bytes[10 * 4096..][..blocks * 4096].fill(0);
    fs::write(&path, bytes).unwrap();
    path
}

fn in_memory(scale: &Scale) {
    // Ten times this still fits the processor's cache. Past it, the growth seen is the cache's.
    const KEYS: usize = 1000;
    let feature = |name: &str, work: fn(&mut Prefs, &[(String, i64)])| {
        scale.feature(name, "keys", KEYS, |keys, meter| {
            let (mut prefs, settings) = (filled(Prefs::in_memory(), keys), settings(keys));
            meter.time(|| work(&mut prefs, &settings));
        });
    };
    feature("prefs/fill", |_, settings| {
        fill(&mut Prefs::in_memory(), settings)
    });
    feature("prefs/keys", |prefs, settings| {
        assert_eq!(prefs.keys().len(), settings.len())
    });
    feature("prefs/remove-and-save", |prefs, settings| {
        assert!(settings.iter().all(|s| prefs.remove(&s.0)));
        prefs.save().unwrap();
    });
    feature("prefs/clear-and-discard", |prefs, _| {
        (prefs.clear(), prefs.discard()).0
    });
    feature("prefs/export-json", |prefs, _| {
        drop(prefs.export_json().unwrap())
    });
    scale.bound("prefs/warm-frame", "bytes allocated", 0, || {
        let (mut prefs, settings) = (filled(Prefs::in_memory(), 1000), settings(1000));
        let mut meter = Meter::default();
        meter.time(|| {
            for (key, _) in &settings {
                if let Some(n) = prefs.get::<i64>(key) {
                    prefs.set(key, n + 1);
                } else if let Some(x) = prefs.get::<f32>(key) {
                    prefs.set(key, x + 1.0);
                }
            }
        });
        meter.heap()
    });
}

fn files(scale: &Scale) {
    scale.feature("prefs/save-all", "keys", KEYS, |keys, meter| {
        let folder = scratch();
        let mut prefs = Prefs::open(folder.path().join("prefs")).unwrap();
        fill(&mut prefs, &settings(keys));
        meter.time(|| prefs.close().unwrap());
    });
    scale.feature("prefs/save-bytes", "bytes", 4_000_000, |len, meter| {
        let (folder, bytes) = (scratch(), vec![7; len]);
        let mut prefs = Prefs::open(folder.path().join("prefs")).unwrap();
        meter.time(|| (prefs.set("world", &bytes), prefs.close().unwrap()));
    });
    // Only the game's own thread is timed.
    scale.feature(
        "prefs/save-in-background",
        "changed keys",
        KEYS,
        |keys, meter| {
            let folder = scratch();
            let mut prefs = Prefs::open(folder.path().join("prefs")).unwrap();
            fill(&mut prefs, &settings(keys));
            meter.time(|| prefs.save_in_background()).wait().unwrap();
        },
    );
    scale.feature("prefs/open-read-only", "keys", KEYS, |keys, meter| {
        let folder = scratch();
        let path = on_disk(folder.path(), keys);
        assert_eq!(
            meter.time(|| Prefs::open_read_only(path)).unwrap().len(),
            keys
        );
    });
    scale.feature("prefs/repair", "keys", KEYS, |keys, meter| {
        let folder = scratch();
        let path = damaged(folder.path(), keys, 1);
        meter.time(|| Prefs::open(path).unwrap().close().unwrap());
    });
    scale.feature("prefs/salvage", "keys", KEYS, |keys, meter| {
        let folder = scratch();
        let path = damaged(folder.path(), keys, 2);
        assert_eq!(meter.time(|| Prefs::salvage(path)).unwrap().1.lost.len(), 1);
    });
    scale.feature("prefs/program-salvage", "keys", KEYS, |keys, meter| {
        let folder = scratch();
        meter.run(
            program("sortie-prefs")
                .arg("salvage")
                .arg(damaged(folder.path(), keys, 2)),
        );
    });
    scale.feature("prefs/program-export", "keys", KEYS, |keys, meter| {
        let folder = scratch();
        meter.run(
            program("sortie-prefs")
                .arg("export")
                .arg(on_disk(folder.path(), keys)),
        );
    });
}

/// The next version of `Player`, with fields reordered, removed, widened and added.
#[derive(Serialize, Deserialize, Default)]
struct NextPlayer {
    items: Vec<NextItem>,
    lives: u8,
    title: String,
    visited: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct NextItem {
    count: u64,
    id: u64,
    rarity: Option<u8>,
}

fn structs(scale: &Scale) {
    scale.feature(
        "prefs/load-next-version",
        "items",
        10_000,
        |items, meter| {
            let mut prefs = Prefs::in_memory();
            prefs.store("player", &player(items, |kind| kind)).unwrap();
            let next: NextPlayer = meter.time(|| prefs.load_or_default("player")).unwrap();
            assert_eq!(next.items.len(), items);
        },
    );
    scale.feature(
        "prefs/struct-through-json",
        "items",
        10_000,
        |items, meter| {
            let mut prefs = Prefs::in_memory();
            prefs.store("player", &player(items, |kind| kind)).unwrap();
            meter.time(|| prefs.import_json(prefs.export_json().unwrap()).unwrap());
        },
    );
    scale.feature(
        "prefs/store-and-load-bytes",
        "bytes",
        1_000_000,
        |len, meter| {
            let (mut prefs, bytes) = (Prefs::in_memory(), vec![200_u8; len]);
            meter.time(|| prefs.store("world", &bytes).unwrap());
            assert!(meter.time(|| prefs.load("world").unwrap()) == Some(bytes));
        },
    );
}

/// A form of file, and its start, its line for a key and a number, and its end.
type Form = (
    &'static str,
    &'static str,
    fn(&str, i64) -> String,
    &'static str,
);

const FORMS: [Form; 5] = [
    ("json", "{", |key, n| format!("{key:?}: {n}.5,"), "\"\": 0}"),
    (
        "reg",
        "REGEDIT4\n[Game]",
        |key, n| format!("\"{key}_h{n}\"=hex:{:02x},\\\n  00", n % 99),
        "",
    ),
    (
        "linux",
        "<unity_prefs>",
        |key, _| format!("<pref name={key:?} type='string'>WA==</pref>"),
        "</unity_prefs>",
    ),
    (
        "android",
        "<map>",
        |key, n| format!("<int name={key:?} value='{n}'/>"),
        "</map>",
    ),
    (
        "plist",
        "<plist><dict>",
        |key, n| format!("<key>{key}</key><real>{n}</real>"),
        "</dict></plist>",
    ),
];

fn imports(scale: &Scale) {
    for (form, start, line, end) in FORMS {
        let text = |keys| {
            let mut text = format!("{start}\n");
            settings(keys)
                .iter()
                .for_each(|(key, n)| writeln!(text, "{}", line(key, *n)).unwrap());
            text + end
        };
        scale.feature(
            &format!("prefs/import-{form}"),
            "keys",
            KEYS,
            |keys, meter| {
                let (mut prefs, text) = (Prefs::in_memory(), text(keys));
                let import = if form == "json" {
                    Prefs::import_json
                } else {
                    Prefs::import_unity
                };
                assert!(meter.time(|| import(&mut prefs, &text)).unwrap() >= keys);
            },
        );
        scale.feature(
            &format!("prefs/program-import-{form}"),
            "keys",
            KEYS,
            |keys, meter| {
                let folder = scratch();
                fs::write(folder.path().join("file"), text(keys)).unwrap();
                meter.run(
                    program("sortie-prefs")
                        .args(["import", "prefs", "file"])
                        .current_dir(&folder),
                );
            },
        );
    }
}

fn main() {
    let scale = Scale::from_args();
    in_memory(&scale);
    files(&scale);
    structs(&scale);
    imports(&scale);
}
