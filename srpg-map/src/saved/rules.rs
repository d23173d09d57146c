//! The saved forms of a movement class and a range.
//!
//! Version 1 of each is a rising list, and has no version number. Version 2 adds a jump or a
//! vertical reach, and is written only for a value that has one. Text formats give it a field.
//! Binary formats may have no field names, so there the list starts with a header:
//!
//! ```text
//! class   (2, 0) (2, 0) (jump, 0)   (terrain, cost) ...
//! range   255 0 2 up down           distance ...
//! ```
//!
//! The 2 is the version. A list of version 1 never starts like this, because it rises.

use alloc::vec::Vec;
use core::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::check_version;
use crate::{MoveClass, Range, Terrain};

const VERSION: u8 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename = "MoveClass")]
struct TextClass {
    costs: Vec<(Terrain, u8)>,
    jump: u8,
}

impl Serialize for MoveClass {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (costs, jump) = (Vec::from_iter(self.table()), self.jump);
        let header = [VERSION, VERSION, jump].map(|byte| (Terrain(byte), 0));
        match jump {
            u8::MAX => costs.serialize(serializer),
            _ if serializer.is_human_readable() => TextClass { costs, jump }.serialize(serializer),
            _ => [&header[..], &costs].concat().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for MoveClass {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => deserializer.deserialize_any(ClassVisitor),
            false => deserializer.deserialize_seq(ClassVisitor),
        }
    }
}

struct ClassVisitor;

impl<'de> Visitor<'de> for ClassVisitor {
    type Value = MoveClass;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of terrains with their costs, or `costs` and `jump`")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<MoveClass, A::Error> {
        let TextClass { costs, jump } = TextClass::deserialize(MapAccessDeserializer::new(fields))?;
        Ok(MoveClass::new(costs).jumping(jump))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<MoveClass, A::Error> {
        let list = Vec::<(Terrain, u8)>::deserialize(SeqAccessDeserializer::new(items))?;
        match list[..] {
            [(version, 0), (again, 0), (jump, 0), ..] if version == again => {
                check_version(version.0.into(), VERSION.into())?;
                Ok(MoveClass::new(list.into_iter().skip(3)).jumping(jump.0))
            }
            _ => Ok(MoveClass::new(list)),
        }
    }
}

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
    match deserializer.is_human_readable() {
        true => Option::deserialize(deserializer),
        false => Ok(None),
    }
}

impl Serialize for Range {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut saved = SavedRange {
            distances: self.distances.iter().map(|it| it as u8).collect(),
            in_sight: self.limits.needs_sight,
            vertical: self.limits.vertical,
        };
        if let Some((up, down)) = saved.vertical.take_if(|_| !serializer.is_human_readable()) {
            saved.distances.splice(..0, [255, 0, VERSION, up, down]);
        }
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Range {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut saved = SavedRange::deserialize(deserializer)?;
        if let [255, 0, version, up, down, ref distances @ ..] = saved.distances[..] {
            check_version(version.into(), VERSION.into())?;
            (saved.vertical, saved.distances) = (Some((up, down)), distances.into());
        }
        let mut range = (saved.distances.iter()).fold(Self::default(), |all, &it| all.and(it..=it));
        (range.limits.needs_sight, range.limits.vertical) = (saved.in_sight, saved.vertical);
        Ok(range)
    }
}
