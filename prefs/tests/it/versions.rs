//! A save from one version of a game opens in the next.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sortie_prefs::{Error, Prefs};

use crate::{holding, path_in, reload};

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Serialize, Deserialize, Debug, PartialEq, Clone)] $item)* };
}

macro_rules! default {
    ($type:ident = $value:expr) => {
        impl Default for $type {
            fn default() -> Self {
                $value
            }
        }
    };
}

fn filled<T: DeserializeOwned + Serialize + Default>(old: &impl Serialize) -> Result<T, Error> {
    holding(old).load_or_default("player")
}

types! {
    struct OldStats { hp: i32 }
    struct Stats { hp: i32, luck: u8 }
}
const OLD: OldStats = OldStats { hp: 3 };
const DEFAULT: Stats = Stats { hp: 10, luck: 7 };
const FILLED: Stats = Stats { hp: 3, luck: 7 };

#[test]
fn fields_may_be_reordered_removed_widened_and_aliased() {
    types! {
        struct Old { a: i32, b: i32, gone: Vec<Stats>, speed: f32, pet: u8, hit_points: u8 }
        struct New {
            #[serde(alias = "hit_points")]
            hp: u8,
            pet: Option<u8>,
            speed: f64,
            b: i64,
            a: i64,
            added: Option<u8>,
        }
    }
    let old = Old {
        a: 1,
        b: -2,
        gone: vec![DEFAULT],
        speed: 0.1,
        pet: 4,
        hit_points: 9,
    };
    let new = New {
        hp: 9,
        pet: Some(4),
        speed: 0.1_f32.into(),
        b: -2,
        a: 1,
        added: None,
    };
    let nested = BTreeMap::from([(1, vec![old.clone(), old])]);
    assert_eq!(
        reload::<BTreeMap<u8, Vec<New>>>(&nested).unwrap()[&1],
        [new.clone(), new]
    );
}

#[test]
fn two_fields_of_one_type_are_not_swapped() {
    types! {
        struct Old { x: i32, y: i32 }
        struct New { y: i32, x: i32 }
    }
    let old = Old { x: 1, y: 2 };
    assert_eq!(
        reload::<(Old, New)>(&(&old, &old)).unwrap().1,
        New { x: 1, y: 2 }
    );
    assert_eq!(path_in(reload::<New>(&(1, 2))), "player");
}

#[test]
fn variants_go_by_name() {
    types! {
        enum Old { Sword, Bow(u8), Axe }
        enum New { Staff, Bow(u16), Sword }
    }
    assert_eq!(
        reload::<Vec<New>>(&[Old::Sword, Old::Bow(2)]).unwrap(),
        [New::Sword, New::Bow(2)]
    );
    let error = reload::<Vec<New>>(&[Old::Sword, Old::Axe])
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("player[1]: unknown variant `Axe`"),
        "{error}"
    );
}

#[test]
fn a_number_that_no_longer_fits_is_an_error() {
    assert_eq!(path_in(reload::<Vec<u8>>(&[1, 300])), "player[1]");
    assert_eq!(path_in(reload::<f32>(&1e300)), "player");
    assert_eq!(path_in(reload::<(i32, i32)>(&(1, 2, 3))), "player");
}

#[test]
fn a_changed_type_names_its_path_and_can_be_migrated() {
    types! {
        struct Old { class: u8 }
        enum Class { Knight, Archer }
        struct New { class: Class }
    }
    let mut prefs = holding(&Old { class: 1 });
    assert_eq!(path_in(prefs.load::<New>("player")), "player.class");
    let old: Old = prefs.load("player").unwrap().unwrap();
    let class = [Class::Knight, Class::Archer][usize::from(old.class)].clone();
    prefs.store("player", &New { class }).unwrap();
    assert_eq!(
        prefs.load("player").unwrap(),
        Some(New {
            class: Class::Archer
        })
    );
}

#[test]
fn a_field_that_swallows_its_error_does_not_shift_the_next() {
    fn or_none<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Stats>, D::Error> {
        Ok(Stats::deserialize(from).ok())
    }
    types! {
        struct Old<T> { pet: T, gold: u8 }
        struct New { #[serde(deserialize_with = "or_none")] pet: Option<Stats>, gold: u8 }
    }
    for pet in [json!([1, 2]), json!({ "hp": "text", "luck": 1 }), json!(1)] {
        assert_eq!(
            reload::<New>(&Old { pet, gold: 9 }).unwrap(),
            New { pet: None, gold: 9 }
        );
    }
}

#[test]
fn new_fields_come_from_the_default_through_nested_structs() {
    types! {
        enum Class { Knight, Archer }
        enum Mount<S> { Horse { stats: S } }
        struct Old {
            class: Class,
            stats: OldStats,
            pet: Option<OldStats>,
            hands: [OldStats; 2],
            mount: Mount<OldStats>,
            foe: OldStats,
        }
        struct New {
            class: Class,
            stats: Stats,
            pet: Option<Stats>,
            hands: [Stats; 2],
            mount: Mount<Stats>,
            #[serde(alias = "foe")]
            rival: Stats,
            twin: Stats,
            title: Option<String>,
            #[serde(default)]
            gold: u32,
        }
    }
    let new = |class, stats: Stats, title, gold| New {
        class,
        pet: Some(stats.clone()),
        hands: [stats.clone(), stats.clone()],
        mount: Mount::Horse {
            stats: stats.clone(),
        },
        rival: stats.clone(),
        twin: DEFAULT,
        stats,
        title,
        gold,
    };
    default!(
        New = New {
            class: Class::Knight,
            stats: DEFAULT,
            pet: Some(DEFAULT),
            hands: [DEFAULT; 2],
            mount: Mount::Horse { stats: DEFAULT },
            rival: DEFAULT,
            twin: DEFAULT,
            title: Some("Sir".into()),
            gold: 50,
        }
    );
    let mount = Mount::Horse { stats: OLD };
    let old = Old {
        class: Class::Archer,
        stats: OLD,
        pet: Some(OLD),
        hands: [OLD; 2],
        mount,
        foe: OLD,
    };
    assert_eq!(
        filled::<New>(&old).unwrap(),
        new(Class::Archer, FILLED, None, 0)
    );
    assert_eq!(path_in(reload::<New>(&old)), "player.stats.luck");
    assert_eq!(
        Prefs::in_memory().load_or_default::<New>("absent").unwrap(),
        New::default()
    );
}

#[test]
fn lists_and_maps_are_never_filled() {
    types! { struct Bag { items: Vec<Stats>, named: BTreeMap<String, Stats> } }
    default!(
        Bag = Bag {
            items: vec![DEFAULT; 4],
            named: [("cat".into(), DEFAULT)].into()
        }
    );

    let emptied = Bag {
        items: vec![],
        named: BTreeMap::new(),
    };
    assert_eq!(
        filled::<Bag>(&json!({ "named": {} })).unwrap().named,
        emptied.named
    );
    assert_eq!(filled::<Bag>(&emptied).unwrap(), emptied);
    let in_list = json!({ "items": [FILLED, FILLED, FILLED, OLD], "named": {} });
    assert_eq!(path_in(filled::<Bag>(&in_list)), "player.items[3].luck");
    let in_map = json!({ "items": [], "named": { "cat": OLD } });
    assert_eq!(
        path_in(filled::<Bag>(&in_map)),
        r#"player.named["cat"].luck"#
    );
}

#[test]
fn a_long_list_comes_through_a_fill_untouched() {
    types! {
        struct Old { items: Vec<Stats> }
        struct New { items: Vec<Stats>, stats: Stats }
    }
    default!(
        New = New {
            items: vec![],
            stats: DEFAULT
        }
    );
    let items = vec![FILLED; 1000];
    let new = filled::<New>(&Old {
        items: items.clone(),
    })
    .unwrap();
    assert_eq!(
        new,
        New {
            items,
            stats: DEFAULT
        }
    );
}

#[test]
fn a_field_skipped_when_stored_is_not_filled() {
    types! {
        struct Hero {
            #[serde(skip_serializing_if = "Vec::is_empty")]
            potions: Vec<u8>,
        }
    }
    default!(
        Hero = Hero {
            potions: vec![1, 2, 3]
        }
    );
    assert_eq!(
        path_in(filled::<Hero>(&Hero { potions: vec![] })),
        "player.potions"
    );
}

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
fn one_variant_is_never_filled_from_another() {
    types! {
        #[serde(tag = "type")]
        enum Internal { Sword { hp: i32, luck: u8 }, Bow { hp: i32, luck: u8 } }
        #[serde(tag = "t", content = "c")]
        enum Adjacent { Sword(Stats), Bow(Stats) }
        enum External { Sword(Stats), Bow(Stats) }
        struct Named { name: String, luck: u8 }
    }
    default!(Internal = Internal::Sword { hp: 10, luck: 7 });
    default!(Adjacent = Adjacent::Sword(DEFAULT));
    default!(External = External::Sword(DEFAULT));
    default!(
        Named = Named {
            name: "Sword".into(),
            luck: 7
        }
    );

    let internal = |tag| filled::<Internal>(&json!({ "type": tag, "hp": 3 }));
    assert_eq!(
        internal("Sword").unwrap(),
        Internal::Sword { hp: 3, luck: 7 }
    );
    assert_eq!(path_in(internal("Bow")), "player.luck");
    let adjacent =
        |tag| filled::<Adjacent>(&BTreeMap::from([("t", json!(tag)), ("c", json!(OLD))]));
    assert_eq!(adjacent("Sword").unwrap(), Adjacent::Sword(FILLED));
    assert!(path_in(adjacent("Bow")).ends_with(".luck"));
    assert_eq!(
        path_in(filled::<External>(&json!({ "Bow": OLD }))),
        "player.Bow.luck"
    );
    assert_eq!(filled::<Named>(&json!({ "name": "Bow" })).unwrap().luck, 7);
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

#[cfg(feature = "json")]
#[test]
fn an_imported_export_is_filled_like_its_original() {
    types! {
        struct Rest { gold: u8 }
        struct Save<S> { stats: S, #[serde(flatten)] rest: Rest }
    }
    type New = Save<Stats>;
    default!(
        New = Save {
            stats: DEFAULT,
            rest: Rest { gold: 0 }
        }
    );

    let original = holding(&Save {
        stats: OLD,
        rest: Rest { gold: 9 },
    });
    let mut imported = Prefs::in_memory();
    imported
        .import_json(original.export_json().unwrap().as_bytes())
        .unwrap();
    for prefs in [original, imported] {
        let save: New = prefs.load_or_default("player").unwrap();
        assert_eq!((save.stats, save.rest.gold), (FILLED, 9));
    }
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
    assert_eq!(
        filled::<Hero>(&old).unwrap(),
        hero(1, pet("Rex", FILLED, None))
    );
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
fn a_unit_variant_or_struct_may_gain_and_lose_fields() {
    types! {
        struct OldFlags;
        struct Flags { #[serde(default)] hard: bool }
        enum Old { Pause, Shop, Map }
        enum New { Pause { #[serde(default)] cursor: u8 }, Shop(Option<u8>), Map { zoom: u8 } }
    }
    default!(New = New::Map { zoom: 3 });
    let new = [New::Pause { cursor: 0 }, New::Shop(None)];
    assert_eq!(reload::<Vec<New>>(&[Old::Pause, Old::Shop]).unwrap(), new);
    assert_eq!(path_in(reload::<New>(&Old::Map)), "player.Map.zoom");
    assert_eq!(filled::<New>(&Old::Map).unwrap(), New::default());
    assert_eq!(
        reload::<Old>(&New::Pause { cursor: 1 }).unwrap(),
        Old::Pause
    );
    assert_eq!(reload::<Flags>(&OldFlags).unwrap(), Flags { hard: false });
    assert_eq!(reload::<OldFlags>(&Flags { hard: true }).unwrap(), OldFlags);
}

#[test]
fn a_unit_struct_that_gains_fields_is_filled_and_none_stays_none() {
    types! {
        struct OldStats;
        struct Hero<S> { stats: S, pet: Option<S> }
    }
    type New = Hero<Stats>;
    default!(
        New = Hero {
            stats: DEFAULT,
            pet: Some(DEFAULT)
        }
    );
    let (stats, pet) = (OldStats, None);
    let new = filled::<New>(&Hero { stats, pet }).unwrap();
    assert_eq!((new.stats, new.pet), (DEFAULT, None));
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
fn each_element_of_an_array_is_filled_from_its_own_default_in_a_few_loads() {
    static LOADS: AtomicUsize = AtomicUsize::new(0);
    fn counted<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
        LOADS.fetch_add(1, Ordering::Relaxed);
        u8::deserialize(from)
    }
    types! {
        struct Old { first: u8, cells: [[OldStats; 16]; 16] }
        struct New { #[serde(deserialize_with = "counted")] first: u8, cells: [[Stats; 16]; 16] }
    }
    fn cells(hp: i32) -> [[Stats; 16]; 16] {
        from_fn(|y| {
            from_fn(|x| Stats {
                hp,
                luck: (16 * y + x) as u8,
            })
        })
    }
    default!(
        New = New {
            first: 0,
            cells: cells(10)
        }
    );
    let old = Old {
        first: 1,
        cells: from_fn(|_| [OLD; 16]),
    };
    assert_eq!(filled::<New>(&old).unwrap().cells, cells(OLD.hp));
    assert_eq!(LOADS.load(Ordering::Relaxed), 3);
}

#[test]
fn the_elements_of_an_array_may_be_different_variants() {
    types! {
        #[serde(tag = "type")]
        enum Weapon { Sword { luck: u8 }, Bow { luck: u8 } }
        struct Rack([Weapon; 4]);
    }
    default!(Rack = Rack(from_fn(|_| Weapon::Sword { luck: 7 })));
    let rack = |last| ["Sword", "Sword", "Sword", last].map(|tag| json!({ "type": tag }));
    assert_eq!(filled::<Rack>(&rack("Sword")).unwrap(), Rack::default());
    assert_eq!(path_in(filled::<Rack>(&rack("Bow"))), "player[3].luck");
}

#[test]
fn serde_default_on_a_struct_fills_a_lists_elements() {
    types! { #[serde(default)] struct Unit { hp: i32, moves: u8 } }
    default!(Unit = Unit { hp: 10, moves: 5 });
    assert_eq!(
        reload::<Vec<Unit>>(&[OLD]).unwrap(),
        [Unit { hp: 3, moves: 5 }]
    );
}

#[test]
fn a_struct_with_a_flattened_field_may_lose_all_its_fields() {
    types! {
        struct Old { #[serde(flatten)] stats: Stats }
        struct New;
    }
    assert_eq!(reload::<New>(&Old { stats: DEFAULT }).unwrap(), New);
}
