//! The version numbers of saved forms.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// Reads a format's version. One that is past `NEWEST` is refused before any field can be misread.
pub(super) fn read<'de, const NEWEST: u32, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<u32, D::Error> {
    let version = u32::deserialize(deserializer)?;
    check(version, NEWEST)?;
    Ok(version)
}

/// Refuses a version that this build does not know.
pub(super) fn check<E: Error>(version: u32, newest: u32) -> Result<(), E> {
    if (1..=newest).contains(&version) {
        return Ok(());
    }
    Err(E::custom(format_args!(
        "this was saved in format {version}, and the newest that this build reads is {newest}"
    )))
}
