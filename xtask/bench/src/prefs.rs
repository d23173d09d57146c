//! The data that both benchmarks of `sortie-prefs` work on.

use serde::{Deserialize, Serialize};

/// Keys as games name them, of 6 to 31 bytes and in no order, each with an integer.
pub fn settings(count: usize) -> Vec<(String, i64)> {
    let mut rng = fastrand::Rng::with_seed(1);
    let setting = |n| {
        let key = match rng.u8(..8) {
            0 => format!("coins{n}"),
            1 | 2 => format!("level.{n}.stars"),
            3 => format!("quest_{n}_done"),
            4 => format!("KeyBinding{n}"),
            5 => format!("inventory/{n}/count"),
            6 => format!("BEST_SCORE_{n}"),
            _ => format!("Achievement {n} Unlock Time"),
        };
        (key, rng.i64(0..100_000))
    };
    let mut settings: Vec<_> = (0..count).map(setting).collect();
    rng.shuffle(&mut settings);
    settings
}

/// An item with five fields. `Kind` is a number, or a name that each load must allocate.
#[derive(Serialize, Deserialize, Debug, PartialEq)]
pub struct Item<Kind> {
    pub id: u32,
    pub kind: Kind,
    pub count: u32,
    pub durability: f32,
    pub equipped: bool,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
pub struct Player<Kind> {
    pub name: String,
    pub gold: u64,
    pub items: Vec<Item<Kind>>,
}

pub fn player<Kind>(items: usize, kind: impl Fn(u16) -> Kind) -> Player<Kind> {
    let mut rng = fastrand::Rng::with_seed(2);
    let item = |_| Item {
        id: rng.u32(..100_000),
        kind: kind(rng.u16(..300)),
        count: rng.u32(1..100),
        durability: rng.f32(),
        equipped: rng.bool(),
    };
    Player {
        name: "田鼠浩二".into(),
        gold: 114_514,
        items: (0..items).map(item).collect(),
    }
}
