//! The saved form of a weapon's range.
//!
//! Version 1 has a rising list of distances, and no version number. Version 2 adds the vertical
//! reach, and is written only for a range that has one. Text formats give it a field. Binary
//! formats may have no field names, so there the list starts with a header:
//!
//! ```text
//! 255 0 2 up down   distance ...
//! ```
//!
//! The 2 is the version. A list of version 1 never starts like this, because it rises.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::version;
use crate::rules::Range;

const VERSION: u8 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Range")]
struct SavedRange {
    distances: Vec<u8>,
    in_sight: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "only_in_text")]
    vertical: Option<(u8, u8)>,
}

/// Reads nothing from a binary format, where the next bytes belong to another value.
fn only_in_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<(u8, u8)>, D::Error> {
    if deserializer.is_human_readable() {
        Option::deserialize(deserializer)
    } else {
        Ok(None)
    }
}

impl Serialize for Range {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut saved = SavedRange {
            distances: Vec::new(),
            in_sight: self.limits.needs_sight,
            vertical: None,
        };
        if serializer.is_human_readable() {
            saved.vertical = self.limits.vertical;
        } else if let Some((up, down)) = self.limits.vertical {
            saved.distances.extend([255, 0, VERSION, up, down]);
        }
        let distances = self.distances.iter().map(|distance| distance as u8);
        saved.distances.extend(distances);
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Range {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedRange::deserialize(deserializer)?;
        let mut range = Self::default();
        range.limits.needs_sight = saved.in_sight;
        range.limits.vertical = saved.vertical;

        let mut distances = saved.distances.as_slice();
        if let [255, 0, version, up, down, ref after_header @ ..] = *distances {
            version::check(version.into(), VERSION.into())?;
            range.limits.vertical = Some((up, down));
            distances = after_header;
        }
        for &distance in distances {
            range.distances.insert(distance);
        }
        Ok(range)
    }
}
