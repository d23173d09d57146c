//! The rows that store and load whole structs. The peers, too, keep fields by name.

use std::hint::black_box;
use std::mem;

use harness::prefs::{Player, player};
use harness::{Row, Work, with_setup};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sortie_prefs::Prefs;

const ITEMS: usize = 1000;

trait Data: Serialize + DeserializeOwned + PartialEq {}
impl<T: Serialize + DeserializeOwned + PartialEq> Data for T {}

fn player_with_numbers() -> Player<u16> {
    player(ITEMS, |kind| kind)
}

fn player_with_strings() -> Player<String> {
    player(ITEMS, |kind| format!("Iron sword +{kind}"))
}

pub fn store(row: &Row) {
    store_case(row, "numbers", player_with_numbers);
    store_case(row, "a string in each item", player_with_strings);
}

fn store_case<Kind: Data>(row: &Row, name: &str, new_player: fn() -> Player<Kind>) {
    let mut prefs = Prefs::in_memory();
    let ours = change_and_store(new_player(), |_, player| {
        prefs.store("player", player).unwrap();
    });
    let rmp = change_and_store(new_player(), |buffer, player| {
        rmp_serde::encode::write_named(buffer, player).unwrap();
    });
    let cbor = change_and_store(new_player(), |buffer, player| {
        *buffer = cbor4ii::serde::to_vec(mem::take(buffer), player).unwrap();
    });
    let json = change_and_store(new_player(), |buffer, player| {
        serde_json::to_writer(buffer, player).unwrap();
    });
    row.case(name, ours)
        .peer("rmp-serde", rmp)
        .peer("cbor4ii", cbor)
        .peer("serde_json", json)
        .run();

    let stored: Player<Kind> = prefs.load("player").unwrap().unwrap();
    assert!(stored.items == new_player().items);
}

/// Changes the player and stores it. `store` is given the same buffer each time, emptied, so that a
/// peer need not allocate.
fn change_and_store<Kind>(
    mut player: Player<Kind>,
    mut store: impl FnMut(&mut Vec<u8>, &Player<Kind>),
) -> impl Work {
    let mut buffer = Vec::new();
    move || {
        player.gold ^= 1;
        buffer.clear();
        store(&mut buffer, black_box(&player));
        black_box(&buffer);
    }
}

pub fn load(row: &Row) {
    load_case(row, "numbers", &player_with_numbers());
    load_case(row, "a string in each item", &player_with_strings());
}

fn load_case<T: Data>(row: &Row, name: &str, player: &T) {
    let mut prefs = Prefs::in_memory();
    prefs.store("player", player).unwrap();
    let rmp_bytes = rmp_serde::to_vec_named(player).unwrap();
    let cbor_bytes = cbor4ii::serde::to_vec(Vec::new(), player).unwrap();
    let json_text = serde_json::to_string(player).unwrap();

    let ours = checked_load(player, || prefs.load("player").unwrap().unwrap());
    let rmp = checked_load(player, || rmp_serde::from_slice(&rmp_bytes).unwrap());
    let cbor = checked_load(player, || cbor4ii::serde::from_slice(&cbor_bytes).unwrap());
    let json = checked_load(player, || serde_json::from_str(&json_text).unwrap());
    row.case(name, ours)
        .peer("rmp-serde", rmp)
        .peer("cbor4ii", cbor)
        .peer("serde_json", json)
        .run();
}

/// Checks that `load` gives `expected`. The work is to load it, without the drop of the result.
fn checked_load<T: PartialEq>(expected: &T, load: impl Fn() -> T) -> impl Work {
    assert!(load() == *expected);
    with_setup(|| (), move |()| load())
}
