//! Reads any bytes as a value, in every way that there is.

#![no_main]

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Serialize, Deserialize, Default)] $item)* };
}

types! {
    struct Save {
        #[serde(alias = "old")]
        stats: Stats,
        pair: (Stats, Option<Option<bool>>),
        list: Vec<Stats>,
        map: BTreeMap<(i8, char), u128>,
        order: Order,
        flat: Flat,
    }
    struct Stats { hp: i32, speed: f32, name: String }
    struct Flat { tagged: Tagged, untagged: [Untagged; 4], #[serde(flatten)] stats: Stats }
    enum Order { #[default] Wait, Then(Box<Order>), Move(u8, u64), Pause { cursor: Option<u8> } }
}

/// An enum whose default has fields, so that they can be filled.
macro_rules! fillable {
    ($name:ident, $($tagging:tt)*) => {
        #[derive(Serialize, Deserialize)]
        #[serde($($tagging)*)]
        enum $name { A(Stats), B { hp: i32 } }
        impl Default for $name {
            fn default() -> Self { Self::A(Stats::default()) }
        }
    };
}
fillable!(Tagged, tag = "t");
fillable!(Untagged, untagged);

libfuzzer_sys::fuzz_target!(|value: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, fuzz::holding(value)).unwrap();
    let prefs = sortie_prefs::Prefs::open_read_only(&file).unwrap();
    let _ = (prefs.get::<f32>("key"), prefs.get::<&[u8]>("key"));
    let _ = (prefs.get::<&str>("key"), prefs.load::<Vec<u8>>("key"));
    let _ = prefs.load::<serde::de::IgnoredAny>("key");
    let _ = prefs.load_or_default::<Save>("key");
    if let Ok(json) = prefs.export_json() {
        fuzz::check_import(|copy| copy.import_json(json));
    }
});
