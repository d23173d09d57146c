//! How much memory large values and undoing take.

use allocation_counter::measure;
use serde::ser::{Serialize, SerializeStruct, Serializer};
use sortie_prefs::{Error, MAX_SIZE, Prefs};

use crate::scratch;

#[test]
fn a_large_value_takes_four_times_its_size_to_save_and_none_once_removed() {
    const LEN: usize = 5_000_000;
    let ways: [fn(&mut Prefs, &Vec<u8>); 2] = [
        |prefs, bytes| prefs.set("world", bytes),
        |prefs, bytes| prefs.store("world", bytes).unwrap(),
    ];
    for set in ways {
        let (_folder, path) = scratch();
        let mut prefs = Prefs::open(&path).unwrap();
        let bytes = vec![200; LEN];
        let used = measure(|| {
            set(&mut prefs, &bytes);
            prefs.set("turn", 1);
            prefs.save().unwrap();
            prefs.remove("world");
            prefs.save().unwrap();
        });
        assert!(used.bytes_max <= 4 * LEN as u64, "{used:?}");
        assert!(used.bytes_current < 2_200_000, "{used:?}");
    }
}

#[test]
fn a_save_past_the_limit_is_refused_before_anything_is_copied() {
    let (_folder, path) = scratch();
    let mut prefs = Prefs::open(&path).unwrap();
    let bytes = vec![0; MAX_SIZE / 32];
    for number in 0..32 {
        prefs.set(&number.to_string(), &bytes);
    }
    let used = measure(|| {
        let results = [
            prefs.save(),
            prefs.save_in_background().wait(),
            prefs.copy_to(path.with_extension("2")),
        ];
        for result in results {
            assert!(matches!(result, Err(Error::TooLarge { .. })));
        }
    });
    assert!(used.bytes_max < 10_000, "{used:?}");
    prefs.clear();
    prefs.set("small", 1);
    prefs.close().unwrap();
    assert_eq!(Prefs::open(&path).unwrap().len(), 1);
}

#[test]
fn undoing_a_change_does_not_rebuild_the_rest() {
    let (_folder, path) = scratch();
    let mut prefs = Prefs::open(&path).unwrap();
    for number in 0..10_000 {
        prefs.set(&number.to_string(), number);
    }
    prefs.save().unwrap();
    let used = measure(|| {
        let failed = prefs.transaction(|prefs| Err::<(), _>(prefs.remove("1")));
        assert_eq!(failed, Err(true));
        prefs.set("2", 0);
        prefs.discard();
    });
    assert!(used.bytes_total < 1000, "{used:?}");
    assert_eq!(prefs.get("1"), Some(1));
    assert_eq!(prefs.get("2"), Some(2));
}

#[test]
fn storing_a_struct_takes_memory_in_proportion_to_its_fields() {
    struct Wide;
    impl Serialize for Wide {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            let mut fields = to.serialize_struct("Wide", 1000)?;
            for _ in 0..1000 {
                fields.serialize_field("option", &true)?;
            }
            fields.end()
        }
    }
    let used = measure(|| Prefs::in_memory().store("settings", &Wide).unwrap());
    assert!(used.bytes_total < 500_000, "{used:?}");
}
