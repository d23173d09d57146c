//! The stored form of a machine. The names here and in `Step`, and their order, are the format: a
//! change is a new variant of `Saved`.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Machine;

/// Generic, so that saving borrows what loading owns.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Machine")]
enum Saved<Stack, Step> {
    V1 {
        /// The states, bottom first, each with the time spent in it.
        stack: Stack,
        /// The pending step.
        owed: Step,
    },
}

impl<S: Serialize> Serialize for Machine<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let (stack, owed) = (&self.stack, &self.pending);
        Saved::V1 { stack, owed }.serialize(serializer)
    }
}

/// The machine goes on where it was saved: its states get `loaded`, and no `enter`.
impl<'de, S: Deserialize<'de>> Deserialize<'de> for Machine<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved::V1 { stack, owed } = Saved::deserialize(deserializer)?;
        Ok(Self {
            stack,
            pending: owed,
            just_loaded: true,
        })
    }
}
