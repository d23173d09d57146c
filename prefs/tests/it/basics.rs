//! Keys and scalars.

use std::net::Ipv4Addr;

use sortie_prefs::{Error, Prefs, Salvage, Saving};

use crate::scratch;

#[test]
fn every_scalar_comes_back_after_a_reopen() {
    let (_folder, path) = scratch();
    let mut prefs = Prefs::open(&path).unwrap();
    prefs.set("int", -18);
    prefs.set("u64", u64::MAX);
    prefs.set("u128", u128::MAX);
    prefs.set("i128", i128::MIN);
    prefs.set("f32", 114.514_f32);
    prefs.set("f64", 0.1);
    prefs.set("bool", true);
    prefs.set("text", "田鼠浩二");
    prefs.set("bytes", [0, 255, 7]);
    prefs.close().unwrap();

    let prefs = Prefs::open(&path).unwrap();
    assert_eq!(prefs.get("int"), Some(-18_i8));
    assert_eq!(prefs.get("u64"), Some(u64::MAX));
    assert_eq!(prefs.get("u128"), Some(u128::MAX));
    assert_eq!(prefs.get("i128"), Some(i128::MIN));
    assert_eq!(prefs.get("f32"), Some(114.514_f32));
    assert_eq!(prefs.get("f64"), Some(0.1_f64));
    assert_eq!(prefs.get("bool"), Some(true));
    assert_eq!(prefs.get("text"), Some("田鼠浩二"));
    assert_eq!(prefs.get("bytes"), Some(vec![0, 255, 7]));
}

#[test]
fn the_wrong_kind_or_a_number_that_does_not_fit_is_none() {
    let mut prefs = Prefs::in_memory();
    prefs.set("n", 300);
    assert_eq!(prefs.get::<u8>("n"), None);
    assert_eq!(prefs.get::<bool>("n"), None);
    assert_eq!(prefs.get_or("n", "default"), "default");
    prefs.set("n", -1);
    assert_eq!(prefs.get::<u64>("n"), None);
    prefs.set("n", 1e300);
    assert_eq!(prefs.get::<f32>("n"), None);
    assert_eq!(prefs.get_or("n", 7), 7);
    prefs.set("n", 0.5);
    assert_eq!(prefs.get("n"), Some(0.5_f32));
    prefs.set("n", "text");
    assert_eq!(prefs.get("n"), Some("text"));
    assert_eq!(prefs.len(), 1);
}

#[test]
fn an_integer_reads_as_a_float_that_holds_it_exactly() {
    let mut prefs = Prefs::in_memory();
    for (n, as_f32, as_f64) in [
        (0, Some(0.0), Some(0.0)),
        (-(1 << 24), Some(-16_777_216.0), Some(-16_777_216.0)),
        ((1 << 24) + 1, None, Some(16_777_217.0)),
        ((1 << 53) + 1, None, None),
        (
            i128::MIN,
            Some(-(2_f32.powi(127))),
            Some(-(2_f64.powi(127))),
        ),
        (i128::MAX, None, None),
    ] {
        prefs.set("n", n);
        assert_eq!(prefs.get::<f32>("n"), as_f32, "{n}");
        assert_eq!(prefs.get::<f64>("n"), as_f64, "{n}");
    }
    prefs.set("n", u128::MAX);
    assert_eq!(prefs.get::<f32>("n"), None);
}

#[test]
fn a_list_that_starts_with_bytes_may_go_on_with_anything() {
    let mut prefs = Prefs::in_memory();
    prefs.store("list", &[0, 255, 256, 1]).unwrap();
    assert_eq!(prefs.get::<&[u8]>("list"), None);
    assert_eq!(prefs.load("list").unwrap(), Some([0, 255, 256, 1]));
    prefs.store("tuple", &(200, [1, 2], "a")).unwrap();
    assert_eq!(prefs.load("tuple").unwrap(), Some((200, [1, 2], 'a')));
}

#[test]
fn zero_and_one_read_as_bools() {
    let mut prefs = Prefs::in_memory();
    for (n, expected) in [(0, false), (1, true)] {
        prefs.set("sound", n);
        assert_eq!(prefs.get("sound"), Some(expected));
        assert_eq!(prefs.load("sound").unwrap(), Some(expected));
    }
}

#[test]
fn set_and_store_reach_the_same_values() {
    let mut prefs = Prefs::in_memory();
    prefs.store("n", &5_u8).unwrap();
    prefs.store("some", &Some(6)).unwrap();
    prefs.store("address", &Ipv4Addr::LOCALHOST).unwrap();
    prefs.store("list", &vec![1_u8, 200]).unwrap();
    assert_eq!(prefs.get("n"), Some(5));
    assert_eq!(prefs.get("some"), Some(6));
    assert_eq!(prefs.get("address"), Some("127.0.0.1"));
    assert_eq!(prefs.get("list"), Some(&[1_u8, 200][..]));
    assert_eq!(prefs.load("list").unwrap(), Some([1_i64, 200]));

    prefs.set("x", 1.5_f32);
    prefs.set("bytes", b"abc");
    assert_eq!(prefs.load("x").unwrap(), Some(1.5_f64));
    assert_eq!(prefs.load("bytes").unwrap(), Some(b"abc".to_vec()));
    assert_eq!(prefs.load::<i32>("absent").unwrap(), None);
}

#[test]
fn any_text_is_a_key() {
    let (_folder, path) = scratch();
    let keys = ["", "A", "a", "a\nb", "a/b", "a=b", "静音"];
    let mut prefs = Prefs::open(&path).unwrap();
    for key in keys.iter().rev() {
        prefs.set(key, key);
    }
    drop(prefs);
    let prefs = Prefs::open(&path).unwrap();
    assert_eq!(prefs.keys().collect::<Vec<_>>(), keys);
    assert!(keys.iter().all(|&key| prefs.get(key) == Some(key)));
}

#[test]
fn keys_of_every_length_differ_by_any_one_byte() {
    let mut keys = Vec::new();
    for len in 0..70 {
        keys.push("a".repeat(len));
        for at in 0..len {
            let before = "a".repeat(at);
            let after = "a".repeat(len - at - 1);
            keys.push(format!("{before}b{after}"));
        }
    }
    let mut prefs = Prefs::in_memory();
    for (index, key) in keys.iter().enumerate() {
        prefs.set(key, index);
    }
    for (index, key) in keys.iter().enumerate() {
        assert_eq!(prefs.get(key), Some(index));
    }
}

#[test]
fn removed_keys_stay_removed() {
    let (_folder, path) = scratch();
    let mut prefs = Prefs::open(&path).unwrap();
    for number in 0..500 {
        prefs.set(&format!("old {number}"), number);
    }
    prefs.save().unwrap();
    assert!(prefs.remove("old 0"));
    assert!(!prefs.remove("old 0"));
    assert!(!prefs.contains("old 0"));
    prefs.clear();
    assert!(prefs.is_empty());
    for n in 0..2000 {
        prefs.set(&format!("passing {n}"), n);
        prefs.remove(&format!("passing {n}"));
    }
    prefs.set("old 7", 70);
    drop(prefs);
    assert_eq!(
        Prefs::open(&path).unwrap().keys().collect::<Vec<_>>(),
        ["old 7"]
    );
}

#[test]
fn keys_that_come_and_go_do_not_pile_up_in_memory() {
    let mut prefs = Prefs::in_memory();
    let used = allocation_counter::measure(|| {
        for n in 0..20_000 {
            prefs.set(&n.to_string(), n);
            if n > 10_000 {
                prefs.save().unwrap();
            }
            prefs.remove(&n.to_string());
        }
    });
    assert!(used.bytes_max < 100_000, "{used:?}");
}

#[test]
fn warm_gets_and_sets_allocate_nothing() {
    let mut prefs = Prefs::in_memory();
    let long = "a key that is too long to be held inline";
    let frame = |prefs: &mut Prefs, n: usize| {
        prefs.set("int", n);
        prefs.set(long, n as f64);
        prefs.set("bool", n.is_multiple_of(2));
        prefs.set("text", &long[n % 10..]);
        assert_eq!(prefs.get("int"), Some(n));
        assert_eq!(prefs.get(long), Some(n as f64));
        assert_eq!(prefs.get("text"), Some(&long[n % 10..]));
    };
    frame(&mut prefs, 0);
    prefs.save().unwrap();
    let used = allocation_counter::measure(|| {
        for number in 1..100 {
            frame(&mut prefs, number);
        }
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn app_names_never_leave_the_data_folder() {
    let usual = Prefs::app_path("Studio", "Game").unwrap();
    assert!(usual.ends_with("Studio/Game/prefs"));
    let data = usual.ancestors().nth(3).unwrap();
    let odd = Prefs::app_path("..", "a/b").unwrap();
    assert_eq!(odd, data.join(".%2E/a%2Fb/prefs"));
}

#[test]
fn what_a_game_keeps_can_be_a_resource() {
    fn resource<T: Send + Sync + 'static>() {}
    resource::<(Prefs, Saving, Salvage, Error)>();
}
