//! The rows about whole structs: store and load. The peers, too, keep fields by name.

use std::hint::black_box;

use harness::prefs::{Player, player};
use harness::{Row, Work, with_setup};
use serde::{Serialize, de::DeserializeOwned};
use sortie_prefs::Prefs;

trait Data: Serialize + DeserializeOwned + PartialEq {}
impl<T: Serialize + DeserializeOwned + PartialEq> Data for T {}

const NUMBERS: fn() -> Player<u16> = || player(1000, |kind| kind);
const STRINGS: fn() -> Player<String> = || player(1000, |kind| format!("Iron sword +{kind}"));

pub fn store(row: &Row) {
    store_case(row, "numbers", NUMBERS);
    store_case(row, "a string in each item", STRINGS);
}

pub fn load(row: &Row) {
    load_case(row, "numbers", &NUMBERS());
    load_case(row, "a string in each item", &STRINGS());
}

fn store_case<K: Data>(row: &Row, case: &str, player: fn() -> Player<K>) {
    /// The value changes each time, and a peer keeps its buffer.
    fn each<K>(mut value: Player<K>, mut store: impl FnMut(&mut Vec<u8>, &Player<K>)) -> impl Work {
        let mut buffer = Vec::new();
        move || {
            value.gold ^= 1;
            buffer.clear();
            store(&mut buffer, black_box(&value));
            black_box(&buffer);
        }
    }
    let mut prefs = Prefs::in_memory();
    let ours = |_: &mut _, player: &_| prefs.store("player", player).unwrap();
    let rmp = |out: &mut _, player: &_| rmp_serde::encode::write_named(out, player).unwrap();
    let cbor = |out: &mut _, p: &_| *out = cbor4ii::serde::to_vec(std::mem::take(out), p).unwrap();
    let json = |out: &mut Vec<u8>, player: &_| serde_json::to_writer(out, player).unwrap();
    row.case(case, each(player(), ours))
        .peer("rmp-serde", each(player(), rmp))
        .peer("cbor4ii", each(player(), cbor))
        .peer("serde_json", each(player(), json))
        .run();
    let stored: Player<K> = prefs.load("player").unwrap().unwrap();
    assert!(stored.items == player().items);
}

fn load_case<T: Data>(row: &Row, case: &str, value: &T) {
    fn each<T: PartialEq>(value: &T, load: impl Fn() -> T) -> impl Work {
        assert!(load() == *value);
        with_setup(|| (), move |()| load())
    }
    let mut prefs = Prefs::in_memory();
    prefs.store("player", value).unwrap();
    let rmp = rmp_serde::to_vec_named(value).unwrap();
    let cbor = cbor4ii::serde::to_vec(Vec::new(), value).unwrap();
    let json = serde_json::to_string(value).unwrap();
    let rmp = || rmp_serde::from_slice(&rmp).unwrap();
    let cbor = || cbor4ii::serde::from_slice(&cbor).unwrap();
    let json = || serde_json::from_str(&json).unwrap();
    row.case(case, each(value, || prefs.load("player").unwrap().unwrap()))
        .peer("rmp-serde", each(value, rmp))
        .peer("cbor4ii", each(value, cbor))
        .peer("serde_json", each(value, json))
        .run();
}
