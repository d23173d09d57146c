//! All of serde's data model comes back as it went in.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::fmt::Debug;
use std::net::Ipv4Addr;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sortie_prefs::{MAX_DEPTH, Prefs};

use crate::{holding, path_in, reload, scratch};

/// Compares `Debug` output, which tells `-0.0` from `0.0` and takes NaN for itself.
#[track_caller]
fn comes_back<T: Serialize + DeserializeOwned + Debug>(value: T) {
    let check = |prefs: &Prefs| {
        let loaded: T = prefs.load("player").unwrap().unwrap();
        assert_eq!(format!("{loaded:?}"), format!("{value:?}"));
    };
    check(&holding(&value));
    #[cfg(feature = "json")]
    {
        let mut copy = Prefs::in_memory();
        copy.import_json(holding(&value).export_json().unwrap())
            .unwrap();
        check(&copy);
    }
}

#[derive(Serialize, Deserialize, Debug, PartialEq, Clone)]
struct Item {
    id: u32,
    count: u32,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Player {
    name: String,
    age: i32,
    num: f32,
    sex: bool,
    items: Vec<Item>,
    stash: BTreeMap<String, Item>,
}

#[test]
fn a_player_comes_back_after_a_reopen_and_a_shorter_list_leaves_nothing() {
    let (_folder, path) = scratch();
    let items = vec![
        Item {
            id: 1919,
            count: 114_514,
        },
        Item {
            id: 193,
            count: 615,
        },
    ];
    let stash = [("spare".to_owned(), items[1].clone())].into();
    let mut player = Player {
        name: "田鼠浩二".into(),
        age: 24,
        num: 114.514,
        sex: true,
        items,
        stash,
    };
    for _ in 0..3 {
        Prefs::open(&path)
            .unwrap()
            .store("player", &player)
            .unwrap();
        let prefs = Prefs::open(&path).unwrap();
        assert_eq!(
            prefs.load::<Player>("player").unwrap().as_ref(),
            Some(&player)
        );
        assert_eq!(prefs.len(), 1);
        player.items.pop();
    }
}

#[test]
fn primitives_come_back_exactly() {
    comes_back((
        i8::MIN,
        i64::MIN,
        i128::MIN,
        u8::MAX,
        u64::MAX,
        u128::MAX,
        5_u128,
        -5_i128,
    ));
    comes_back([
        f32::NAN,
        f32::INFINITY,
        -0.0,
        114.514,
        f32::MAX,
        1e-45,
        7.038_531e-26,
    ]);
    comes_back([f64::NAN, f64::NEG_INFINITY, -0.0, 0.1, 1e300, 5e-324, 60.0]);
    comes_back(('鼠', String::new(), (), true, CString::from(c"bytes")));
    let payload = f32::from_bits(0xffc0_1234);
    assert_eq!(
        reload::<f32>(&payload).unwrap().to_bits(),
        payload.to_bits()
    );
}

#[test]
fn options_keep_their_nesting() {
    comes_back([None, Some(None), Some(Some(None)), Some(Some(Some(1)))]);
    comes_back([None, Some(())]);
}

#[test]
fn collections_come_back() {
    comes_back(BTreeMap::from([
        ((1, -2), "cell".to_owned()),
        ((3, 4), String::new()),
    ]));
    comes_back(BTreeMap::from([(7_u64, vec![Duration::from_millis(1500)])]));
    comes_back(BTreeMap::from([("$map".to_owned(), 1)]));
    comes_back(vec![Some(1_u8), Some(2)]);
    comes_back(Vec::<String>::new());
    for len in [127, 128, 20_000] {
        comes_back(vec![(0..len).collect::<Vec<u32>>(), vec![1]]);
    }
}

#[test]
fn every_kind_of_struct_and_variant_comes_back() {
    #[derive(Serialize, Deserialize, Debug)]
    struct Unit;
    #[derive(Serialize, Deserialize, Debug)]
    struct Empty {}
    #[derive(Serialize, Deserialize, Debug)]
    struct Pair(Unit, Empty);
    #[derive(Serialize, Deserialize, Debug)]
    struct Meters(f32);
    #[derive(Serialize, Deserialize, Debug)]
    enum Order {
        Wait,
        Walk(Meters),
        Nothing(()),
        Swap(u8, Pair),
        Attack { target: u32 },
    }
    use Order::*;
    comes_back([
        Wait,
        Walk(Meters(2.0)),
        Nothing(()),
        Swap(1, Pair(Unit, Empty {})),
        Attack { target: 3 },
    ]);
}

#[test]
fn serdes_attributes_work() {
    #[derive(Serialize, Deserialize, Debug)]
    #[serde(untagged)]
    enum Untagged {
        Number(i32),
        Float(f64),
        Bytes(Vec<u8>),
        Point { x: i32, y: i32 },
    }
    #[derive(Serialize, Deserialize, Debug)]
    #[serde(tag = "type")]
    enum Internal {
        Idle,
        Host { address: Ipv4Addr },
    }
    #[derive(Serialize, Deserialize, Debug)]
    #[serde(tag = "t", content = "c")]
    enum Adjacent {
        Idle,
        Pair(i32, i32),
    }
    #[derive(Serialize, Deserialize, Debug)]
    struct Inner {
        address: Ipv4Addr,
        #[expect(clippy::option_option, reason = "the nesting is what must come back")]
        nested: Option<Option<u8>>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tags: Vec<u8>,
        result: Result<f32, ()>,
    }
    #[derive(Serialize, Deserialize, Debug)]
    struct Outer {
        #[serde(flatten)]
        inner: Inner,
        #[serde(flatten)]
        rest: BTreeMap<String, u64>,
    }
    let address = Ipv4Addr::new(10, 0, 0, 1);
    let inner = |tags| Inner {
        address,
        nested: Some(None),
        tags,
        result: Ok(-0.0),
    };
    comes_back([
        Untagged::Number(-1),
        Untagged::Float(2.0),
        Untagged::Point { x: 1, y: 2 },
    ]);
    comes_back(Untagged::Bytes(vec![1, 2]));
    comes_back([Internal::Idle, Internal::Host { address }]);
    comes_back([Adjacent::Idle, Adjacent::Pair(1, 2)]);
    comes_back([inner(vec![]), inner(vec![1]), inner(vec![])]);
    comes_back(Outer {
        inner: inner(vec![]),
        rest: [("extra".into(), u64::MAX)].into(),
    });
}

/// A struct of one field, named at run time.
struct Named(&'static str);

impl Serialize for Named {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut fields = to.serialize_struct("Named", 1)?;
        fields.serialize_field(self.0, &self.0.len())?;
        fields.end()
    }
}

#[test]
fn a_value_may_have_hundreds_of_shapes_but_no_endless_name() {
    let structs: Vec<_> = (0..300).map(|len| Named("n".repeat(len).leak())).collect();
    let maps: Vec<_> = (0..300)
        .map(|len| BTreeMap::from([("n".repeat(len), len)]))
        .collect();
    assert_eq!(
        reload::<Vec<BTreeMap<String, usize>>>(&structs).unwrap(),
        maps
    );
    let endless = Named("n".repeat(sortie_prefs::MAX_NAME + 1).leak());
    assert_eq!(path_in(Prefs::in_memory().store("key", &endless)), "key");
}

#[test]
fn whatever_store_takes_is_shallow_enough_to_load() {
    #[derive(Serialize, Deserialize, Debug)]
    enum Chain {
        End,
        Link(Box<Chain>),
        Map(BTreeMap<u8, Chain>),
    }
    let chain = |len| (0..len).fold(Chain::End, |chain, _| Chain::Link(Box::new(chain)));
    comes_back(chain(MAX_DEPTH));
    comes_back((0..MAX_DEPTH / 2).fold(Chain::End, |chain, _| Chain::Map([(0, chain)].into())));

    let mut prefs = holding(&1);
    let error = prefs.store("player", &chain(MAX_DEPTH + 1)).unwrap_err();
    assert!(
        error.to_string().contains("nested past the limit of 128"),
        "{error}"
    );
    assert_eq!(prefs.get("player"), Some(1));
}

#[test]
fn a_type_that_recurses_without_reading_is_an_error() {
    #[derive(Serialize, Deserialize, Debug)]
    struct Endless(Option<Box<Endless>>);
    assert_eq!(path_in(reload::<Endless>(&1)), "player");
}
