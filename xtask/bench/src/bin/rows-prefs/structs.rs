//! The rows about whole structs: store and load. The peers, too, keep fields by name.

use std::fmt::Debug;
use std::hint::black_box;

use harness::prefs::{Player, player};
use harness::{Bencher, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sortie_prefs::Prefs;

trait Kind: Serialize + DeserializeOwned + PartialEq + Debug {}
impl Kind for u16 {}
impl Kind for String {}

const ITEMS: usize = 1000;

fn name(kind: u16) -> String {
    format!("Iron sword +{kind}")
}

pub fn store(row: &Row) {
    store_case(row, "numbers", |kind| kind);
    store_case(row, "a string in each item", name);
}

pub fn load(row: &Row) {
    load_case(row, "numbers", |kind| kind);
    load_case(row, "a string in each item", name);
}

fn message_pack<K: Kind>(player: &Player<K>, out: &mut Vec<u8>) {
    rmp_serde::encode::write_named(out, player).unwrap();
}

fn cbor<K: Kind>(player: &Player<K>, out: &mut Vec<u8>) {
    *out = cbor4ii::serde::to_vec(std::mem::take(out), player).unwrap();
}

fn json<K: Kind>(player: &Player<K>, out: &mut Vec<u8>) {
    serde_json::to_writer(out, player).unwrap();
}

fn store_case<K: Kind>(row: &Row, case: &str, kind: fn(u16) -> K) {
    /// The value changes each time, and a peer keeps its buffer.
    fn each<K>(
        mut player: Player<K>,
        mut store: impl FnMut(&Player<K>, &mut Vec<u8>),
    ) -> impl FnMut(&mut Bencher) {
        let mut buffer = Vec::new();
        move |bencher| {
            bencher.iter(|| {
                player.gold ^= 1;
                buffer.clear();
                store(black_box(&player), &mut buffer);
                black_box(&buffer);
            });
        }
    }
    let mut prefs = Prefs::in_memory();
    row.case(case)
        .ours(each(player(ITEMS, kind), |player, _| {
            prefs.store("player", player).unwrap()
        }))
        .peer("rmp-serde", each(player(ITEMS, kind), message_pack))
        .peer("cbor4ii", each(player(ITEMS, kind), cbor))
        .peer("serde_json", each(player(ITEMS, kind), json))
        .run();
    let stored: Player<K> = prefs.load("player").unwrap().unwrap();
    assert_eq!(stored.items, player(ITEMS, kind).items);
}

fn load_case<K: Kind>(row: &Row, case: &str, kind: fn(u16) -> K) {
    fn each<K: Kind>(player: &Player<K>, load: impl Fn() -> Player<K>) -> impl FnMut(&mut Bencher) {
        assert_eq!(load(), *player);
        move |bencher| bencher.iter_batched(|| (), |()| load(), harness::BatchSize::PerIteration)
    }
    let player = player(ITEMS, kind);
    let mut prefs = Prefs::in_memory();
    prefs.store("player", &player).unwrap();
    let [message_pack, cbor, json] = [message_pack, cbor, json].map(|encode| {
        let mut out = Vec::new();
        encode(&player, &mut out);
        out
    });
    let json = String::from_utf8(json).unwrap();
    row.case(case)
        .ours(each(&player, || prefs.load("player").unwrap().unwrap()))
        .peer(
            "rmp-serde",
            each(&player, || rmp_serde::from_slice(&message_pack).unwrap()),
        )
        .peer(
            "cbor4ii",
            each(&player, || cbor4ii::serde::from_slice(&cbor).unwrap()),
        )
        .peer(
            "serde_json",
            each(&player, || serde_json::from_str(&json).unwrap()),
        )
        .run();
}
