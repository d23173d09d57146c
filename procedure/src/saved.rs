//! The stored form of a machine. The names here and in `Step`, and their order, are the format.
//! To change the format, add a variant to `Saved`.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::machine::{Entry, Machine};

/// The fields are generic so that saving can use references, and loading can use owned values.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Machine")]
enum Saved<Stack, Pending> {
    V1 {
        /// The states, bottom first, each with the time spent in it.
        stack: Stack,
        /// The pending step. The format calls it `owed`.
        #[serde(rename = "owed")]
        pending: Pending,
    },
}

impl<S: Serialize> Serialize for Machine<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let saved = Saved::V1 {
            stack: &self.stack,
            pending: &self.pending,
        };
        saved.serialize(serializer)
    }
}

/// The machine goes on where it was saved: its states get `loaded`, and no `enter`.
impl<'de, S: Deserialize<'de>> Deserialize<'de> for Machine<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved::V1 { stack, pending } = Saved::deserialize(deserializer)?;
        Ok(Self {
            stack,
            pending,
            just_loaded: true,
        })
    }
}

/// An entry is stored as a pair, with no field names.
impl<S: Serialize> Serialize for Entry<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let pair = (&self.state, self.elapsed);
        pair.serialize(serializer)
    }
}

impl<'de, S: Deserialize<'de>> Deserialize<'de> for Entry<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (state, elapsed) = Deserialize::deserialize(deserializer)?;
        Ok(Self { state, elapsed })
    }
}
