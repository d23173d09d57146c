//! Changed types under `flatten` and in untagged enums, where serde names no missing field.

use super::*;

#[test]
fn flattened_structs_are_filled_and_only_where_needed() {
    types! {
        struct Charm { luck: Option<u8> }
        struct Body { first: Charm, stats: Stats, last: Charm, age: u8 }
        struct Hero { #[serde(flatten)] body: Body }
    }
    const fn hero(luck: Option<u8>, stats: Stats) -> Hero {
        Hero {
            body: Body {
                first: Charm { luck },
                stats,
                last: Charm { luck },
                age: 20,
            },
        }
    }
    default!(Hero = hero(Some(1), DEFAULT));
    let old = json!({ "first": {}, "stats": OLD, "last": {} });
    assert_eq!(filled::<Hero>(&old).unwrap(), hero(None, FILLED));
}

#[test]
fn a_flattened_variant_is_never_filled_from_another() {
    types! {
        #[serde(tag = "type")]
        enum Kind { Sword { luck: u8 }, Bow { luck: u8 } }
        struct Item { id: u32, #[serde(flatten)] kind: Kind, price: u8 }
    }
    default!(
        Item = Item {
            id: 0,
            kind: Kind::Sword { luck: 7 },
            price: 5
        }
    );

    let sword = filled::<Item>(&json!({ "id": 1, "type": "Sword" })).unwrap();
    assert_eq!((sword.kind, sword.price), (Kind::Sword { luck: 7 }, 5));
    let bow = filled::<Item>(&json!({ "id": 1, "type": "Bow", "price": 2 }));
    assert_eq!(path_in(bow), "player.luck");
    let bow = filled::<Item>(&json!({ "id": 1, "type": "Bow", "luck": 3 })).unwrap();
    assert_eq!((bow.kind, bow.price), (Kind::Bow { luck: 3 }, 5));
}

#[test]
fn a_flattened_option_keeps_its_value_when_that_gains_a_field() {
    types! {
        struct Pet { pet: String, stats: Stats, age: u8, toy: Option<u8> }
        struct Horse { horse: String }
        struct Hero {
            gold: u8,
            #[serde(flatten)] pet: Option<Pet>,
            #[serde(flatten)] horse: Option<Horse>,
        }
    }
    fn pet(name: &str, stats: Stats, toy: Option<u8>) -> Option<Pet> {
        Some(Pet {
            pet: name.into(),
            stats,
            age: 2,
            toy,
        })
    }
    default!(
        Hero = Hero {
            gold: 5,
            pet: pet("Cat", DEFAULT, Some(1)),
            horse: Some(Horse {
                horse: "Ash".into()
            })
        }
    );

    let hero = |gold, pet| Hero {
        gold,
        pet,
        horse: None,
    };
    let old = json!({ "gold": 1, "pet": "Rex", "stats": OLD, "removed": 0 });
    let (new, dropped) = reload_lenient(&old, Hero::default());
    assert_eq!(new, hero(1, pet("Rex", FILLED, None)));
    assert_eq!(dropped, ["player.removed"]);
    let also_no_gold = json!({ "pet": "Rex", "stats": FILLED });
    assert_eq!(
        filled::<Hero>(&also_no_gold).unwrap(),
        hero(5, pet("Rex", FILLED, None))
    );
    assert_eq!(filled::<Hero>(&hero(1, None)).unwrap(), hero(1, None));
    assert_eq!(filled::<Hero>(&json!({})).unwrap(), hero(5, None));
}

#[test]
fn an_untagged_default_variant_is_filled_and_the_others_stay_what_they_are() {
    types! {
        #[serde(untagged)]
        enum Reward {
            Chest { gold: f32, keys: u8, luck: u8 },
            Item { gold: u8, id: u8, stats: Stats },
            Coins { gold: f32 },
        }
        struct Quest { reward: Reward, level: u8 }
    }
    default!(
        Quest = Quest {
            reward: Reward::Chest {
                gold: 0.5,
                keys: 1,
                luck: 7
            },
            level: 4
        }
    );

    // With and without another new field beside it.
    for quest in [json!({ "level": 4 }), json!({})] {
        let load = |reward| {
            let mut quest = quest.clone();
            quest["reward"] = reward;
            filled::<Quest>(&quest).map(|quest| quest.reward)
        };
        let chest = Reward::Chest {
            gold: 2.0,
            keys: 3,
            luck: 7,
        };
        assert_eq!(load(json!({ "gold": 2.0, "keys": 3 })).unwrap(), chest);
        for whole in [
            Reward::Coins { gold: 2.0 },
            Reward::Item {
                gold: 2,
                id: 9,
                stats: FILLED,
            },
        ] {
            assert_eq!(load(json!(whole)).unwrap(), whole);
        }
        assert!(load(json!({ "id": 9 })).is_err());
    }
}

#[test]
fn an_untagged_variant_with_a_field_of_another_type_stays_what_it_is() {
    types! {
        #[serde(untagged)]
        enum Price { Metered { amount: f32, unit: u8 }, Fixed { amount: i32 } }
        struct Ware { price: Price, stock: u8 }
    }
    default!(
        Ware = Ware {
            price: Price::Metered {
                amount: 0.5,
                unit: 1
            },
            stock: 4
        }
    );
    let ware = filled::<Ware>(&json!({ "price": { "amount": 3 } })).unwrap();
    assert_eq!((ware.price, ware.stock), (Price::Fixed { amount: 3 }, 4));
}

#[test]
fn a_struct_with_a_flattened_field_may_lose_all_its_fields() {
    types! {
        struct Old { #[serde(flatten)] stats: Stats }
        struct New;
    }
    let (_, dropped) = reload_lenient(&Old { stats: DEFAULT }, New);
    assert_eq!(dropped, ["player.hp", "player.luck"]);
}
