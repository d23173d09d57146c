//! The saved form of a movement class.
//!
//! Version 1 is a list of terrains with their costs, by rising terrain, and has no version number.
//! Version 2 adds the jump, and is written only for a class that has one. Text formats give it a
//! field. Binary formats may have no field names, so there the list starts with a header:
//!
//! ```text
//! (2, 0) (2, 0) (jump, 0)   (terrain, cost) ...
//! ```
//!
//! The 2 is the version. A list of version 1 never starts like this, because it rises.

use alloc::vec::Vec;
use core::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::version;
use crate::board::Terrain;
use crate::rules::MoveClass;

const VERSION: u8 = 2;

/// Version 2 in a text format.
#[derive(Serialize, Deserialize)]
#[serde(rename = "MoveClass")]
struct TextClass {
    costs: Vec<(Terrain, u8)>,
    jump: u8,
}

impl Serialize for MoveClass {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let costs: Vec<(Terrain, u8)> = self.table().collect();
        let jump = self.jump;
        if !self.has_jump_limit() {
            return costs.serialize(serializer);
        }
        if serializer.is_human_readable() {
            return TextClass { costs, jump }.serialize(serializer);
        }
        let header = [VERSION, VERSION, jump].map(|byte| (Terrain(byte), 0));
        let list = [header.as_slice(), &costs].concat();
        list.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for MoveClass {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(ClassVisitor)
        } else {
            deserializer.deserialize_seq(ClassVisitor)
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
        if let [
            (Terrain(version), 0),
            (Terrain(again), 0),
            (Terrain(jump), 0),
            ref costs @ ..,
        ] = list[..]
            && version == again
        {
            version::check(version.into(), VERSION.into())?;
            let class = MoveClass::new(costs.iter().copied());
            return Ok(class.jumping(jump));
        }
        Ok(MoveClass::new(list))
    }
}
