//! Three builds of one game take turns on a slot. No field is lost without an error and a copy.
//!
//! Every number that a build stores is a new one, so the model only has to count numbers.

use std::collections::BTreeSet;
use std::path::Path;

use fastrand::Rng;
use serde_json::Value;

use super::*;

trait Build: Serialize + DeserializeOwned + Default {
    /// Puts `number`, which is not 0, into the field that `choice` picks, and loses none.
    fn gain(&mut self, choice: u8, number: u32);
}

types! {
    #[serde(tag = "type")]
    enum FirstItem { Sword { edge: u32 } }
    #[derive(Default)]
    struct First { gold: Vec<u32>, items: Vec<FirstItem> }

    #[serde(tag = "type")]
    enum SecondItem { Sword { edge: u32, enchantment: Option<u32> } }
    #[derive(Default)]
    struct Pet { tricks: Vec<u32> }
    #[derive(Default)]
    struct Second {
        gold: Vec<u32>,
        items: Vec<SecondItem>,
        gems: Option<Vec<u32>>,
        #[serde(flatten)] pet: Option<Pet>,
    }

    #[derive(Default)]
    struct ThirdPet { tricks: Vec<u32>, toys: Vec<u32> }
    #[derive(Default)]
    struct Purse { gems: Vec<u32> }
    #[derive(Default)]
    struct Third {
        #[serde(alias = "gold")] coins: Vec<u32>,
        items: Vec<SecondItem>,
        purse: Option<Purse>,
        #[serde(flatten)] pet: Option<ThirdPet>,
    }
}

impl Build for First {
    fn gain(&mut self, choice: u8, number: u32) {
        match choice {
            0 | 1 => self.gold.push(number),
            _ => self.items.push(FirstItem::Sword { edge: number }),
        }
    }
}

impl Build for Second {
    fn gain(&mut self, choice: u8, number: u32) {
        match choice {
            0 => self.gold.push(number),
            1 => self.gems.get_or_insert_default().push(number),
            2 => self.pet.get_or_insert_default().tricks.push(number),
            _ => self.items.push(SecondItem::Sword {
                edge: 0,
                enchantment: Some(number),
            }),
        }
    }
}

impl Build for Third {
    fn gain(&mut self, choice: u8, number: u32) {
        match choice {
            0 => self.coins.push(number),
            1 => self.purse.get_or_insert_default().gems.push(number),
            2 => self.pet.get_or_insert_default().toys.push(number),
            _ => self.items.push(SecondItem::Sword {
                edge: number,
                enchantment: None,
            }),
        }
    }
}

/// The numbers in a value, but for 0.
fn numbers_in(value: &Value) -> BTreeSet<u64> {
    match value {
        Value::Array(elements) => elements.iter().flat_map(numbers_in).collect(),
        Value::Object(fields) => fields.values().flat_map(numbers_in).collect(),
        other => other
            .as_u64()
            .filter(|&number| number != 0)
            .into_iter()
            .collect(),
    }
}

fn numbers_saved_in(slot: &Path) -> BTreeSet<u64> {
    let prefs = Prefs::open_read_only(slot).unwrap();
    numbers_in(&prefs.load_or_default("player").unwrap())
}

/// One launch of a build, which starts over if its load fails. Returns whether it did.
fn play<B: Build>(slot: &Path, number: u32, rng: &mut Rng) -> bool {
    let mut prefs = Prefs::open(slot).unwrap();
    let before = numbers_saved_in(slot);
    let loaded = prefs.load_or_default::<B>("player");
    let has_failed = loaded.is_err();

    let mut game = loaded.unwrap_or_default();
    game.gain(rng.u8(..4), number);
    prefs.store("player", &game).unwrap();
    let saved = prefs.close().unwrap();

    assert_eq!(saved.backup.is_some(), has_failed);
    let holder = saved.backup.as_ref().map_or(slot, |copy| copy.path());
    assert!(numbers_saved_in(holder).is_superset(&before));
    has_failed
}

#[test]
fn no_field_is_lost_without_an_error_and_a_copy() {
    const LAUNCHES: u32 = 12;
    let mut failures = 0;
    for seed in 0..25 {
        let (_folder, slot) = scratch();
        let mut rng = Rng::with_seed(seed);
        for number in 1..=LAUNCHES {
            let build = [play::<First>, play::<Second>, play::<Third>][rng.usize(..3)];
            failures += u32::from(build(&slot, number, &mut rng));
        }

        let mut everywhere = numbers_saved_in(&slot);
        for copy in Prefs::conflicts(&slot).unwrap() {
            everywhere.extend(numbers_saved_in(&copy));
        }
        assert!(
            everywhere.into_iter().eq(1..=LAUNCHES.into()),
            "seed {seed}"
        );
    }
    // Both outcomes must be common, or the test shows little.
    assert!((50..200).contains(&failures), "{failures}");
}
