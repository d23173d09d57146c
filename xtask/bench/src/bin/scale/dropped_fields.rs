//! The bounds on what it costs `sortie-prefs` to check a load for dropped fields, when the type has
//! not changed.
//!
//! No call loads without the check. So each bound compares a whole `load` with the part of it that
//! the type's own `deserialize` takes.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use harness::prefs::{Item, player};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sortie_prefs::Prefs;

use crate::bounds::{bound, percent};

const ITEMS: usize = 20_000;

/// Each time is the best of this many loads.
const RUNS: usize = 15;

pub fn check() {
    check_list("plain", 110, |item| item);
    check_list("flattened", 400, in_bag);
    check_list("tagged", 400, tagged);
    check_list("flattened-with-hash-map", 400, enchanted);
}

#[derive(Serialize, Deserialize, PartialEq)]
struct ItemInBag {
    bag: u32,
    #[serde(flatten)]
    item: Item<u16>,
}

fn in_bag(item: Item<u16>) -> ItemInBag {
    let bag = item.id % 4;
    ItemInBag { bag, item }
}

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(tag = "type")]
enum TaggedItem {
    Equipment(Item<u16>),
    Supply { id: u32, count: u32 },
}

fn tagged(item: Item<u16>) -> TaggedItem {
    if item.equipped {
        TaggedItem::Equipment(item)
    } else {
        TaggedItem::Supply {
            id: item.id,
            count: item.count,
        }
    }
}

/// A loaded `HashMap` has a new order, so this type does not give the stored bytes again.
#[derive(Serialize, Deserialize, PartialEq)]
struct EnchantedItem {
    #[serde(flatten)]
    item: Item<u16>,
    bonuses: HashMap<String, u32>,
}

fn enchanted(item: Item<u16>) -> EnchantedItem {
    let mut bonuses = HashMap::new();
    for name in ["strength", "speed", "luck", "defence"] {
        bonuses.insert(name.to_owned(), item.count);
    }
    EnchantedItem { item, bonuses }
}

/// Checks the load of a long list. `convert` turns a plain item into one of the list's elements.
fn check_list<T>(case: &str, max_percent: u64, convert: fn(Item<u16>) -> T)
where
    T: Serialize + DeserializeOwned + PartialEq,
{
    let name = format!("prefs/dropped-fields/{case}");
    bound(&name, "percent of `deserialize` alone", max_percent, || {
        let items = player(ITEMS, |kind| kind).items;
        let list: Vec<T> = items.into_iter().map(convert).collect();
        let mut prefs = Prefs::in_memory();
        prefs.store("list", &list).unwrap();

        let mut best_load = Duration::MAX;
        let mut best_deserialize = Duration::MAX;
        for _ in 0..RUNS {
            let start = Instant::now();
            let loaded: Timed<Vec<T>> = prefs.load("list").unwrap().unwrap();
            best_load = best_load.min(start.elapsed());
            best_deserialize = best_deserialize.min(loaded.time);
            assert!(loaded.value == list);
        }
        percent(best_load.as_secs_f64(), best_deserialize.as_secs_f64())
    });
}

/// A value, and how long it took to deserialize. To serde it looks like the value alone.
struct Timed<T> {
    value: T,
    time: Duration,
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Timed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let start = Instant::now();
        let value = T::deserialize(deserializer)?;
        let time = start.elapsed();
        Ok(Self { value, time })
    }
}

impl<T: Serialize> Serialize for Timed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}
