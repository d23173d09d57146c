//! New fields, which are filled from a default.

use super::*;

mod every_kind_of_field {
    use super::*;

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

    #[test]
    fn new_fields_come_from_the_default_through_nested_structs() {
        let old = Old {
            class: Class::Archer,
            stats: OLD,
            pet: Some(OLD),
            hands: [OLD; 2],
            mount: Mount::Horse { stats: OLD },
            foe: OLD,
        };
        let expected = New {
            class: Class::Archer,
            stats: FILLED,
            pet: Some(FILLED),
            hands: [FILLED; 2],
            mount: Mount::Horse { stats: FILLED },
            rival: FILLED,
            twin: DEFAULT,
            title: None,
            gold: 0,
        };
        assert_eq!(filled::<New>(&old).unwrap(), expected);
        assert_eq!(path_in(reload::<New>(&old)), "player.stats.luck");
        assert_eq!(
            Prefs::in_memory().load_or_default::<New>("absent").unwrap(),
            New::default()
        );
    }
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
    let old = Hero {
        stats: OldStats,
        pet: None,
    };
    let new = filled::<New>(&old).unwrap();
    assert_eq!((new.stats, new.pet), (DEFAULT, None));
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
fn each_element_of_a_long_tuple_is_filled_as_its_own_type() {
    types! {
        struct Old { volume: u8 }
        struct Sfx { volume: u8, muted: bool }
        struct Music { volume: u8, #[serde(default)] muted: bool }
        struct Sound((Sfx, Music, u8, u8));
    }
    let default = Sound((
        Sfx {
            volume: 9,
            muted: true,
        },
        Music {
            volume: 9,
            muted: true,
        },
        0,
        0,
    ));
    let (Sound((sfx, music, ..)), _) =
        reload_lenient(&(Old { volume: 1 }, Old { volume: 2 }, 3, 4), default);
    assert_eq!(
        sfx,
        Sfx {
            volume: 1,
            muted: true
        }
    );
    // `serde(default)` wins over the type's default.
    assert_eq!(
        music,
        Music {
            volume: 2,
            muted: false
        }
    );
}
