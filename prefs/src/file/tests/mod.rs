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

/// Bytes that differ from key to key and from turn to turn, are never zero, and do not compress.
fn filler(seed: usize, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed as u64).fill(&mut bytes);
    bytes.into_iter().map(|byte| byte.max(1)).collect()
}
