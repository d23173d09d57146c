//! The forms in which serde saves the crate's types.

mod map;
mod rules;
mod vision;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

/// A format's version. Reading one that is past `NEWEST` fails, before any field can be misread.
#[derive(Clone, Copy, Serialize)]
#[serde(transparent)]
struct Version<const NEWEST: u32>(u32);

impl<'de, const NEWEST: u32> Deserialize<'de> for Version<NEWEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            known if (1..=NEWEST).contains(&known) => Ok(Self(known)),
            other => Err(D::Error::custom(format_args!(
                "this was saved in format {other}, and the newest that this build reads is {NEWEST}"
            ))),
        }
    }
}
