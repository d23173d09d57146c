//! The saved forms of a movement class and a range.
//!
//! Version 1 of each is a rising list, and has no version number. Version 2 adds a jump or a
//! vertical reach, and is written only for a value that has one. Text formats give it a field.
//! Binary formats may have no field names, so there it follows the list's items:
//!
//! ```text
//! class   (terrain, cost) ...   (0, 0) (0, 0)   (2, jump)
//! range   distance ...          255 0           2 up down
//!                               the mark        the version, and its data
//! ```

use alloc::vec::Vec;
use core::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{MoveClass, Range, Terrain};

type Cost = (Terrain, u8);

const CLASS_MARK: [Cost; 2] = [(Terrain(0), 0); 2];
const RANGE_MARK: [u8; 2] = [255, 0];
const UNKNOWN_VERSION: &str = "this was saved in a format that is newer than this build";

#[derive(Serialize, Deserialize)]
#[serde(rename = "MoveClass")]
struct TextClass {
    costs: Vec<Cost>,
    jump: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Range")]
struct TextRange {
    distances: Vec<u8>,
    in_sight: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    vertical: Option<(u8, u8)>,
}

#[derive(Deserialize)]
#[serde(rename = "Range")]
struct BinaryRange {
    distances: Vec<u8>,
    in_sight: bool,
}

/// The items before a mark, and those after it if there is one.
fn split_at_mark<'a, T: PartialEq>(list: &'a [T], mark: &[T; 2]) -> (&'a [T], Option<&'a [T]>) {
    let position = list.windows(2).position(|pair| pair == mark);
    position.map_or((list, None), |at| (&list[..at], Some(&list[at + 2..])))
}

impl Serialize for MoveClass {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut costs, jump): (Vec<_>, _) = (self.table().collect(), self.jump);
        if jump < u8::MAX {
            if serializer.is_human_readable() {
                return TextClass { costs, jump }.serialize(serializer);
            }
            costs.extend(CLASS_MARK.into_iter().chain([(Terrain(2), jump)]));
        }
        costs.serialize(serializer)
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
        let list = Vec::deserialize(SeqAccessDeserializer::new(items))?;
        let (costs, added) = split_at_mark(&list, &CLASS_MARK);
        let class = MoveClass::new(costs.iter().copied());
        match added {
            None => Ok(class),
            Some(&[(Terrain(2), jump)]) => Ok(class.jumping(jump)),
            Some(_) => Err(A::Error::custom(UNKNOWN_VERSION)),
        }
    }
}

impl Serialize for Range {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut saved = TextRange {
            distances: self.distances.iter().map(|it| it as u8).collect(),
            in_sight: self.limits.needs_sight,
            vertical: self.limits.vertical,
        };
        if let Some((up, down)) = saved.vertical.take_if(|_| !serializer.is_human_readable()) {
            saved
                .distances
                .extend(RANGE_MARK.into_iter().chain([2, up, down]));
        }
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Range {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (list, in_sight, vertical) = if deserializer.is_human_readable() {
            TextRange::deserialize(deserializer)
                .map(|it| (it.distances, it.in_sight, it.vertical))?
        } else {
            BinaryRange::deserialize(deserializer).map(|it| (it.distances, it.in_sight, None))?
        };
        let (distances, added) = split_at_mark(&list, &RANGE_MARK);
        let mut range = (distances.iter()).fold(Self::default(), |range, &it| range.and(it..=it));
        range.limits.needs_sight = in_sight;
        range.limits.vertical = match added {
            None => vertical,
            Some(&[2, up, down]) => Some((up, down)),
            Some(_) => return Err(D::Error::custom(UNKNOWN_VERSION)),
        };
        Ok(range)
    }
}
