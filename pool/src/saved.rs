//! The stored form of `Slots`. Names and their order are the format: a change is a new variant
//! of `Saved`.

use alloc::{format, string::String, vec, vec::Vec};
use core::{mem, num::NonZeroU64};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{Handle, Slots};

/// Every slot is in exactly one of the lists. Idle objects hold no values, and are left out.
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

impl<T: Serialize> Serialize for Slots<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (free, retired) = self.unused();
        let live = Vec::from_iter(self);
        Saved::V1 {
            live,
            free,
            retired,
        }
        .serialize(serializer)
    }
}

/// Old handles find what they found before, and new spawns get the handles that they would have.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Slots<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved::V1 {
            live,
            free,
            retired,
        } = Saved::<Vec<(Handle<T>, T)>, Vec<Handle<T>>>::deserialize(deserializer)?;
        let count = live.len() + free.len() + retired.len();
        let (mut handles, objects): (Vec<_>, _) = live.into_iter().unzip();
        handles.extend(free);
        let slots = handles.iter().map(|handle| handle.slot());
        let slots = slots.chain(retired.iter().map(|&slot| slot as usize));
        check_each_once(slots, count).map_err(D::Error::custom)?;
        Ok(Self::from_parts(handles, objects, count))
    }
}

fn check_each_once(slots: impl Iterator<Item = usize>, count: usize) -> Result<(), String> {
    let mut seen = vec![false; count];
    for slot in slots {
        let Some(seen) = seen.get_mut(slot) else {
            return Err(format!(
                "saved slots name slot {slot}, but hold only {count}"
            ));
        };
        if mem::replace(seen, true) {
            return Err(format!("saved slots name slot {slot} twice"));
        }
    }
    Ok(())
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
