//! The saved form of `Slots` and `Handle`.
//!
//! The names in `Saved` and their order are the format. To change it, add a variant.

use alloc::{format, string::String, vec, vec::Vec};
use core::num::NonZeroU64;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{Slots, table::HandleTable};
use crate::Handle;

/// Every slot is in exactly one of the lists. Idle objects hold no values, and are left out.
///
/// The lists are generic so that saving can borrow what loading must own.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Slots")]
enum Saved<Live, Free> {
    V1 {
        /// Pairs of a handle and its object, in the order of iteration.
        live: Live,
        /// The handles of the next spawns, in order.
        free: Free,
        /// The slots that have used up their generations.
        retired: Vec<u32>,
    },
}

/// `Saved`, as it is loaded.
type Loaded<T> = Saved<Vec<(Handle<T>, T)>, Vec<Handle<T>>>;

impl<T: Serialize> Serialize for Slots<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let live: Vec<(Handle<T>, &T)> = self.iter().collect();
        let saved = Saved::V1 {
            live,
            free: self.table.free_handles(),
            retired: self.table.retired_slots(),
        };
        saved.serialize(serializer)
    }
}

/// Old handles find what they found before, and new spawns get the handles that they would have.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Slots<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved::V1 {
            live,
            free,
            retired,
        } = Loaded::deserialize(deserializer)?;

        let (mut handles, objects): (Vec<Handle<T>>, Vec<T>) = live.into_iter().unzip();
        handles.extend(free);
        let slot_count = check_slots(&handles, &retired).map_err(D::Error::custom)?;

        let table = HandleTable::from_handles(handles, objects.len(), slot_count);
        Ok(Self {
            objects,
            table,
            ..Self::new()
        })
    }
}

/// Checks that the two lists together name each slot exactly once, and gives the number of slots.
fn check_slots<T>(handles: &[Handle<T>], retired: &[u32]) -> Result<usize, String> {
    let count = handles.len() + retired.len();
    let handle_slots = handles.iter().map(|handle| handle.slot());
    let retired_slots = retired.iter().map(|&slot| slot as usize);

    let mut seen = vec![false; count];
    for slot in handle_slots.chain(retired_slots) {
        if slot >= count {
            return Err(format!(
                "saved slots name slot {slot}, but hold only {count}"
            ));
        }
        if seen[slot] {
            return Err(format!("saved slots name slot {slot} twice"));
        }
        seen[slot] = true;
    }
    Ok(count)
}

/// As its `u64`.
impl<T> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        u64::from(*self).serialize(serializer)
    }
}

impl<'de, T> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        NonZeroU64::deserialize(deserializer).map(Self::from_bits)
    }
}
