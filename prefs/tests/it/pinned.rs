//! Files of each format. Every later release must open them.

use std::collections::BTreeMap;
use std::fs;

use serde::{Deserialize, Serialize};
use sortie_prefs::Prefs;

use crate::scratch;

const FILE: &[u8] = include_bytes!("../files/version-1.prefs");
/// The same keys, with a stamp at the end of each save.
const STAMPED: &[u8] = include_bytes!("../files/version-1-stamped.prefs");
/// The same keys, with the mark on `save`, and a compressed value that has been removed.
const VERSION_2: &[u8] = include_bytes!("../files/version-2.prefs");
/// The same keys and a compressed one, as a storage holds them.
const BYTES_2: &[u8] = include_bytes!("../files/version-2.bytes");

#[derive(Serialize, Deserialize, Debug, PartialEq)]
enum Class {
    Knight,
    Mage { mana: u16 },
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Unit {
    class: Class,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    name: String,
}

/// With the scalars below, this uses every tag.
#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Save {
    units: Vec<Unit>,
    #[expect(
        clippy::option_option,
        reason = "only a nested option has the tag for `Some`"
    )]
    cells: BTreeMap<(i8, i8), Option<Option<bool>>>,
    #[serde(flatten)]
    rest: BTreeMap<String, f64>,
}

fn save() -> Save {
    let unit = |class, name: &str| Unit {
        class,
        name: name.into(),
    };
    Save {
        units: vec![
            unit(Class::Knight, "田鼠"),
            unit(Class::Mage { mana: 300 }, ""),
        ],
        cells: [((0, -1), Some(None)), ((2, 3), Some(Some(false)))].into(),
        rest: [("time".into(), 0.1)].into(),
    }
}

#[test]
fn each_format_opens_and_takes_more_saves() {
    for file in [FILE, STAMPED, VERSION_2] {
        let (_folder, path) = scratch();
        fs::write(&path, file).unwrap();
        for _ in 0..2 {
            let mut prefs = Prefs::open(&path).unwrap();
            assert_holds_the_sample(&prefs);
            prefs.set("more", 1);
            prefs.save().unwrap();
            prefs.remove("more");
        }
        assert!(Prefs::conflicts(&path).unwrap().is_empty());
    }
}

fn assert_holds_the_sample(prefs: &Prefs) {
    assert_eq!(prefs.len(), 7);
    assert_eq!(prefs.load("save").unwrap(), Some(save()));
    assert_eq!(prefs.get("above"), Some(u128::MAX));
    assert_eq!(prefs.get("below"), Some(i128::MIN));
    assert_eq!(prefs.get("float"), Some(1.5_f32));
    assert_eq!(prefs.get("bool"), Some(true));
    assert_eq!(prefs.get("bytes"), Some(vec![1]));
    assert_eq!(prefs.load("list").unwrap(), Some([2, 3]));
}

#[test]
fn the_same_calls_write_the_same_bytes() {
    let (_folder, path) = scratch();
    let mut prefs = Prefs::open(&path).unwrap();
    prefs.set("removed", vec![7; 50_000]);
    prefs.store("save", &save()).unwrap();
    prefs.close().unwrap();
    // A repair turns that save into a snapshot.
    let mut flawed = fs::read(&path).unwrap();
    flawed.push(0);
    fs::write(&path, flawed).unwrap();
    let mut prefs = Prefs::open(&path).unwrap();
    prefs.save().unwrap();
    prefs.set("above", u128::MAX);
    prefs.set("below", i128::MIN);
    prefs.set("float", 1.5_f32);
    prefs.set("bool", true);
    prefs.save().unwrap();
    prefs.remove("removed");
    prefs.set("bytes", [1]);
    prefs.store("list", &[2, 3]).unwrap();
    prefs.close().unwrap();
    assert!(fs::read(&path).unwrap() == VERSION_2);

    let mut prefs = Prefs::open(&path).unwrap();
    prefs.set("large", vec![7; 50_000]);
    assert!(prefs.to_bytes().unwrap() == BYTES_2);
}

#[test]
fn the_bytes_of_the_second_format_open() {
    let mut prefs = Prefs::from_bytes(BYTES_2).unwrap();
    assert_eq!(prefs.get("large"), Some(vec![7; 50_000]));
    prefs.remove("large");
    assert_holds_the_sample(&prefs);
}

#[test]
fn a_value_of_the_first_format_may_drop_fields_and_is_then_kept() {
    #[derive(Serialize, Deserialize)]
    struct OnlyUnits {
        units: Vec<Unit>,
    }
    for file in [FILE, STAMPED] {
        let (_folder, path) = scratch();
        fs::write(&path, file).unwrap();
        let mut prefs = Prefs::open(&path).unwrap();
        let smaller: OnlyUnits = prefs.load("save").unwrap().unwrap();
        prefs.store("save", &smaller).unwrap();
        let backup = prefs.save().unwrap().backup.unwrap();
        assert_holds_the_sample(&Prefs::open_read_only(backup).unwrap());
    }
}

#[test]
fn a_file_is_in_the_second_format_only_while_it_has_a_value_that_needs_it() {
    /// The first byte of the header, after a block's mark and a frame's head.
    const VERSION_AT: usize = 8 + 20;
    let changes: [fn(&mut Prefs); 2] = [
        |prefs| prefs.store("new", &save()).unwrap(),
        |prefs| prefs.set("new", vec![7; 10_000]),
    ];
    for change in changes {
        let (_folder, path) = scratch();
        let version = || fs::read(&path).unwrap()[VERSION_AT];
        let mut prefs = Prefs::open(&path).unwrap();
        prefs.set("volume", 0.5);
        prefs.store("names", &["Ada", "Lin"]).unwrap();
        prefs.save().unwrap();
        assert_eq!(version(), 1);
        change(&mut prefs);
        prefs.save().unwrap();
        assert_eq!(version(), 2);

        prefs.remove("new");
        assert!(prefs.to_bytes().unwrap().starts_with(b"sortie-prefs 1 "));
    }
}
