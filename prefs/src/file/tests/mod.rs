//! The promises about files, on a simulated disk.

mod damage;
mod model;
mod power;
mod simulated;

use std::collections::BTreeMap;

use crate::Prefs;

type State = BTreeMap<String, Vec<u8>>;

fn state(prefs: &Prefs) -> State {
    prefs
        .keys()
        .map(|key| (key.into(), prefs.get(key).unwrap()))
        .collect()
}

/// Bytes that differ from key to key and from turn to turn, and are never zero.
fn filler(seed: usize, len: usize) -> Vec<u8> {
    let cycle: Vec<u8> = (1..=255).collect();
    let cycles = cycle.repeat(len / 255 + 2);
    let start = seed % 255;
    cycles[start..start + len].into()
}
