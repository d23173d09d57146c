//! Reads any bytes as a value, in every way that there is.

#![no_main]

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sortie_prefs::Prefs;

#[derive(Serialize, Deserialize, Default)]
struct Save {
    #[serde(alias = "old")]
    stats: Stats,
    pair: (Stats, Option<Option<bool>>),
    list: Vec<Stats>,
    map: BTreeMap<(i8, char), u128>,
    order: Order,
    flat: Flat,
}

#[derive(Serialize, Deserialize, Default)]
struct Stats {
    hp: i32,
    speed: f32,
    name: String,
}

#[derive(Serialize, Deserialize, Default)]
struct Flat {
    tagged: Tagged,
    #[serde(flatten)]
    stats: Stats,
}

#[derive(Serialize, Deserialize, Default)]
enum Order {
    #[default]
    Wait,
    Then(Box<Order>),
    Move(u8, u64),
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "t")]
enum Tagged {
    A(Stats),
    B { hp: i32 },
}

impl Default for Tagged {
    fn default() -> Self {
        Self::A(Stats::default())
    }
}

libfuzzer_sys::fuzz_target!(|value: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, fuzz::holding(value)).unwrap();
    let prefs = Prefs::open_read_only(&file).unwrap();
    let _ = (
        prefs.get::<i128>("key"),
        prefs.get::<&str>("key"),
        prefs.get::<&[u8]>("key"),
    );
    let _ = (
        prefs.load::<serde::de::IgnoredAny>("key"),
        prefs.load::<Vec<u8>>("key"),
    );
    let _ = prefs.load_or_default::<Save>("key");
    if let Ok(json) = prefs.export_json() {
        fuzz::check_import(|copy| copy.import_json(json));
    }
});
