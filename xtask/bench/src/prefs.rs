//! The data that the rows and the bounds of `sortie-prefs` work on.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

#[derive(Clone)]
pub struct Setting {
    pub key: String,
    pub value: i64,
}

/// Settings with distinct keys, in no order.
pub fn settings(count: usize) -> Vec<Setting> {
    let mut rng = Rng::with_seed(1);
    let mut settings = Vec::with_capacity(count);
    for number in 0..count {
        let key = random_key(&mut rng, number);
        let value = rng.i64(0..100_000);
        settings.push(Setting { key, value });
    }
    rng.shuffle(&mut settings);
    settings
}

/// A key as games name them, of 6 to 31 bytes.
fn random_key(rng: &mut Rng, number: usize) -> String {
    match rng.u8(..8) {
        0 => format!("coins{number}"),
        1 | 2 => format!("level.{number}.stars"),
        3 => format!("quest_{number}_done"),
        4 => format!("KeyBinding{number}"),
        5 => format!("inventory/{number}/count"),
        6 => format!("BEST_SCORE_{number}"),
        _ => format!("Achievement {number} Unlock Time"),
    }
}

/// The same settings in another order. A game does not ask for its keys in the order in which it
/// made them.
pub fn shuffled(settings: &[Setting]) -> Vec<Setting> {
    // Shuffling before cloning lays the keys out in memory in the order in which they are read.
    let mut order: Vec<&Setting> = settings.iter().collect();
    Rng::with_seed(3).shuffle(&mut order);
    order.into_iter().cloned().collect()
}

/// The sum of the values.
pub fn total(settings: &[Setting]) -> i64 {
    settings.iter().map(|setting| setting.value).sum()
}

/// An item with five fields. `Kind` is a number, or a name that each load must allocate.
#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[cfg_attr(feature = "prefs", derive(savefile::prelude::Savefile))]
pub struct Item<Kind> {
    pub id: u32,
    pub kind: Kind,
    pub count: u32,
    pub durability: f32,
    pub equipped: bool,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[cfg_attr(feature = "prefs", derive(savefile::prelude::Savefile))]
pub struct Player<Kind> {
    pub name: String,
    pub gold: u64,
    pub items: Vec<Item<Kind>>,
}

/// A player with random items. `make_kind` turns a random number into an item's kind.
pub fn player<Kind>(item_count: usize, make_kind: impl Fn(u16) -> Kind) -> Player<Kind> {
    let mut rng = Rng::with_seed(2);
    let mut items = Vec::with_capacity(item_count);
    for _ in 0..item_count {
        items.push(Item {
            id: rng.u32(..100_000),
            kind: make_kind(rng.u16(..300)),
            count: rng.u32(1..100),
            durability: rng.f32(),
            equipped: rng.bool(),
        });
    }
    Player {
        name: "田鼠浩二".into(),
        gold: 114_514,
        items,
    }
}
