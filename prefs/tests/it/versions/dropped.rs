//! A load gives all that is stored, or an error.

use std::collections::{HashMap, HashSet};

use serde::de::IgnoredAny;
use sortie_prefs::MAX_PROBES;

use super::*;

#[test]
fn an_older_build_refuses_a_newer_save_at_any_depth() {
    types! {
        enum Mount<S> { Horse { stats: S }, Dragon(S) }
        struct Save<S> { mount: Option<Mount<S>> }
    }
    type Old = OldStats;
    assert_eq!(unknown_field(reload::<Old>(&DEFAULT)), "player.luck");
    assert_eq!(
        unknown_field(reload::<Vec<(u8, Old)>>(&[(1, DEFAULT)])),
        "player[0][1].luck"
    );
    let by_name = HashMap::from([("cat", DEFAULT)]);
    assert_eq!(
        unknown_field(reload::<HashMap<String, Old>>(&by_name)),
        r#"player["cat"].luck"#
    );
    let by_cell = HashMap::from([((1, 2), DEFAULT)]);
    assert_eq!(
        unknown_field(reload::<HashMap<(u8, u8), Old>>(&by_cell)),
        "player[0].luck"
    );
    let horse = Save {
        mount: Some(Mount::Horse { stats: DEFAULT }),
    };
    assert_eq!(
        unknown_field(reload::<Save<Old>>(&horse)),
        "player.mount.Horse.stats.luck"
    );
    assert_eq!(
        unknown_field(reload::<Mount<Old>>(&Mount::Dragon(DEFAULT))),
        "player.Dragon.luck"
    );
}

#[test]
fn tagged_and_flattened_types_refuse_a_newer_save_too() {
    types! {
        #[serde(tag = "type")] enum Internal<S> { Sword(S) }
        #[serde(tag = "t", content = "c")] enum Adjacent<S> { Sword(S) }
        #[serde(untagged)] enum Untagged<S> { Sword(S) }
        struct Flat<S> { #[serde(flatten)] stats: S }
    }
    type Old = OldStats;
    assert_eq!(
        unknown_field(reload::<Internal<Old>>(&Internal::Sword(DEFAULT))),
        "player.luck"
    );
    assert_eq!(
        unknown_field(reload::<Adjacent<Old>>(&Adjacent::Sword(DEFAULT))),
        "player.c.luck"
    );
    assert_eq!(
        unknown_field(reload::<Untagged<Old>>(&Untagged::Sword(DEFAULT))),
        "player.luck"
    );
    assert_eq!(
        unknown_field(reload::<Flat<Old>>(&Flat { stats: DEFAULT })),
        "player.luck"
    );
}

#[test]
fn the_error_says_what_may_be_wrong_and_what_to_do() {
    let message = reload::<OldStats>(&DEFAULT).unwrap_err().to_string();
    for part in [
        "player.luck",
        "newer build",
        "alias",
        "skip_serializing",
        "load_lenient",
    ] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn a_field_that_is_renamed_nested_or_flattened_is_not_lost_to_its_default() {
    types! {
        #[derive(Default)] struct Bag { #[serde(default)] items: Vec<u8> }
        #[derive(Default)] struct Coins { coins: u32 }
        #[derive(Default)] struct Nested { bag: Bag }
        #[derive(Default)] struct Flattened { #[serde(flatten)] bag: Bag }
    }
    assert_eq!(
        unknown_field(filled::<Coins>(&json!({ "gold": 9000 }))),
        "player.gold"
    );
    let bag = Bag { items: vec![1] };
    assert_eq!(unknown_field(filled::<Nested>(&bag)), "player.items");
    assert_eq!(
        unknown_field(filled::<Flattened>(&Nested { bag })),
        "player.bag"
    );
}

#[test]
fn a_flattened_option_or_untagged_variant_that_gains_a_field_does_not_shrink() {
    types! {
        #[derive(Default)] struct Hero { #[serde(flatten)] pet: Option<Stats> }
        #[serde(untagged)] enum Reward { Chest { gold: u8, keys: u8, luck: u8 }, Coins { gold: u8 } }
    }
    assert_eq!(unknown_field(reload::<Hero>(&OLD)), "player.hp");
    assert_eq!(unknown_field(filled::<Hero>(&OLD)), "player.hp");
    let chests = [json!({ "gold": 1 }), json!({ "gold": 1, "keys": 2 })];
    assert_eq!(
        unknown_field(reload::<Vec<Reward>>(&chests)),
        "player[1].keys"
    );
}

#[test]
fn a_dropped_none_is_no_loss() {
    types! { struct New { hp: i32, pet: Option<u8> } }
    assert_eq!(reload::<OldStats>(&New { hp: 3, pet: None }).unwrap(), OLD);
    let mixed = [
        New { hp: 3, pet: None },
        New {
            hp: 3,
            pet: Some(0),
        },
    ];
    assert_eq!(
        unknown_field(reload::<Vec<OldStats>>(&mixed)),
        "player[1].pet"
    );
}

#[test]
fn a_field_is_retired_with_its_old_type_or_with_none() {
    #[derive(Serialize, Deserialize, Debug)]
    struct Retired<T: Default> {
        hp: i32,
        #[serde(default, skip_serializing)]
        #[expect(dead_code, reason = "it is retired")]
        horse: T,
    }
    #[derive(Serialize, Deserialize, Debug)]
    struct Flat<T> {
        #[serde(flatten)]
        inner: T,
    }
    let old = json!({ "hp": 3, "horse": DEFAULT });
    assert_eq!(reload::<Retired<Option<Stats>>>(&old).unwrap().hp, 3);
    assert_eq!(reload::<Retired<IgnoredAny>>(&old).unwrap().hp, 3);
    assert_eq!(
        reload::<Flat<Retired<Option<Stats>>>>(&old)
            .unwrap()
            .inner
            .hp,
        3
    );
    assert_eq!(
        reload::<Flat<Retired<IgnoredAny>>>(&old).unwrap().inner.hp,
        3
    );
}

#[test]
fn a_field_that_is_dropped_inside_an_alias_is_found() {
    types! {
        struct Hero { #[serde(alias = "foe")] rival: OldStats }
        enum Mount { #[serde(alias = "Pony")] Horse(OldStats) }
    }
    assert_eq!(
        unknown_field(reload::<Hero>(&json!({ "foe": DEFAULT }))),
        "player.foe.luck"
    );
    assert_eq!(
        unknown_field(reload::<Mount>(&json!({ "Pony": DEFAULT }))),
        "player.Pony.luck"
    );
}

#[test]
fn one_variant_does_not_answer_for_another_with_the_same_fields() {
    types! {
        #[derive(Eq, Hash)]
        #[serde(tag = "type")]
        enum New { Sword { edge: u8 }, Axe { edge: u8 }, Bow { edge: u8 } }
        #[derive(Eq, Hash)]
        #[serde(tag = "type")]
        enum Old { Sword { edge: u8 }, Axe { #[serde(default, skip_serializing)] edge: u8 }, Bow {} }
    }
    let items = vec![
        New::Sword { edge: 1 },
        New::Axe { edge: 1 },
        New::Bow { edge: 1 },
    ];
    assert_eq!(unknown_field(reload::<Vec<Old>>(&items)), "player[2].edge");
    // A set is written in another order each time.
    for _ in 0..20 {
        assert_eq!(
            unknown_field(reload::<HashSet<Old>>(&items)),
            "player[2].edge"
        );
    }
}

#[test]
fn a_lenient_load_names_every_dropped_field() {
    types! { #[derive(Default)] struct Summary { turn: u8, units: Vec<OldStats> } }
    let game = json!({ "gems": 500, "pet": DEFAULT, "turn": 12, "units": [DEFAULT, OLD, DEFAULT] });
    let (summary, dropped) = reload_lenient(&game, Summary::default());
    assert_eq!(summary.turn, 12);
    assert_eq!(
        dropped,
        [
            "player.gems",
            "player.pet",
            "player.units[0].luck",
            "player.units[2].luck"
        ]
    );

    let absent = Prefs::in_memory().load_lenient("player", OLD).unwrap();
    assert_eq!(absent.value, OLD);
    assert!(absent.dropped.is_empty());
}

#[test]
fn a_long_list_with_a_retired_field_takes_a_few_loads() {
    static LOADS: AtomicUsize = AtomicUsize::new(0);
    fn counted<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
        LOADS.fetch_add(1, Ordering::Relaxed);
        u8::deserialize(from)
    }
    types! {
        #[serde(tag = "type")]
        enum Old { Sword { name: String, edge: u8 } }
        #[serde(tag = "type")]
        enum New { Sword { name: String, #[serde(default, skip_serializing)] edge: u8 } }
        struct Save<I> { #[serde(deserialize_with = "counted")] first: u8, items: Vec<I> }
    }
    let items = (0..2000).map(|number| Old::Sword {
        name: format!("sword {number}"),
        edge: 1,
    });
    let old = Save {
        first: 0,
        items: items.collect(),
    };
    assert_eq!(reload::<Save<New>>(&old).unwrap().items.len(), 2000);
    let loads = LOADS.load(Ordering::Relaxed);
    assert!(loads <= 10, "{loads}");
}

#[test]
fn past_the_limit_of_probes_a_load_succeeds_and_a_copy_is_kept() {
    types! {
        struct Old { turn: u8, #[serde(flatten)] flags: BTreeMap<String, u8> }
        struct New { turn: u8, #[serde(flatten, skip_serializing)] flags: BTreeMap<String, u8> }
    }
    for count in [MAX_PROBES, MAX_PROBES + 1] {
        let (_folder, path) = scratch();
        let mut prefs = Prefs::open(&path).unwrap();
        let keys = (0..count).map(|number| (number.to_string(), 1));
        let old = Old {
            turn: 1,
            flags: keys.collect(),
        };
        prefs.store("player", &old).unwrap();
        let new: New = prefs.load("player").unwrap().unwrap();
        prefs.store("player", &new).unwrap();
        assert_eq!(prefs.save().unwrap().backup.is_some(), count > MAX_PROBES);
    }
}

#[test]
fn a_retired_field_does_not_answer_for_an_unknown_variant() {
    types! {
        #[serde(tag = "type")]
        enum New { Sword { power: u8 }, Wand { power: u8 } }
        #[serde(tag = "type")]
        enum Old { Sword { #[serde(default, skip_serializing)] power: u8 }, #[serde(other)] Unknown }
    }
    let items = vec![New::Sword { power: 1 }, New::Wand { power: 1 }];
    assert_eq!(unknown_field(reload::<Vec<Old>>(&items)), "player[1].power");
}
