//! A save with every shape that serde has, for reading any stored value into.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, Default)]
pub struct Save {
    #[serde(alias = "old")]
    stats: Stats,
    #[expect(clippy::option_option, reason = "a nested option is a shape to test")]
    pair: (Stats, Option<Option<bool>>),
    list: Vec<Stats>,
    map: BTreeMap<(i8, char), u128>,
    order: Order,
    flat: Flat,
}

#[derive(Serialize, Deserialize, Default)]
struct Stats {
    hp: i32,
    speed: f32,
    name: String,
}

#[derive(Serialize, Deserialize, Default)]
enum Order {
    #[default]
    Wait,
    Then(Box<Order>),
    Move(u8, u64),
    Pause {
        cursor: Option<u8>,
    },
}

#[derive(Serialize, Deserialize, Default)]
struct Flat {
    tagged: Tagged,
    untagged: [Untagged; 4],
    #[serde(flatten)]
    stats: Stats,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "t")]
enum Tagged {
    A(Stats),
    B { hp: i32 },
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    A(Stats),
    B { hp: i32 },
}

// The defaults of these two enums have fields, so that a load has missing fields to fill in.

impl Default for Tagged {
    fn default() -> Self {
        Self::A(Stats::default())
    }
}

impl Default for Untagged {
    fn default() -> Self {
        Self::A(Stats::default())
    }
}
