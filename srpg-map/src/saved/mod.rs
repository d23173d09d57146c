//! The forms in which serde saves the crate's types.

mod map;
mod rules;
mod vision;

use serde::{Deserialize, Deserializer, de::Error};

/// Reads a format's version. One that is past `NEWEST` is refused before any field can be misread.
fn version<'de, const NEWEST: u32, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    u32::deserialize(deserializer).and_then(|version| check_version(version, NEWEST))
}

fn check_version<E: Error>(version: u32, newest: u32) -> Result<u32, E> {
    if (1..=newest).contains(&version) {
        return Ok(version);
    }
    Err(E::custom(format_args!(
        "this was saved in format {version}, and the newest that this build reads is {newest}"
    )))
}
