//! Fields and variants that were reordered, removed, renamed or given another type.

use super::*;

#[test]
fn fields_may_be_reordered_retired_widened_and_aliased() {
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
            #[serde(default, skip_serializing)]
            gone: Vec<Stats>,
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
        gone: vec![DEFAULT],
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
        let (new, _) = reload_lenient(&Old { pet, gold: 9 }, New { pet: None, gold: 0 });
        assert_eq!(new, New { pet: None, gold: 9 });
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
    let (old, dropped) = reload_lenient(&New::Pause { cursor: 1 }, Old::Shop);
    assert_eq!(old, Old::Pause);
    assert_eq!(dropped, ["player.Pause.cursor"]);
    assert_eq!(reload::<Flags>(&OldFlags).unwrap(), Flags { hard: false });
    let (_, dropped) = reload_lenient(&Flags { hard: true }, OldFlags);
    assert_eq!(dropped, ["player.hard"]);
}
