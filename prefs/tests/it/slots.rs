//! What a slot screen does: copy, overwrite and delete, within a cloud quota.

use std::fs;

use fastrand::Rng;
use sortie_prefs::{Error, Prefs};

use crate::scratch;

#[test]
fn save_as_replaces_another_slot_and_leaves_this_one_unsaved() {
    let (folder, path) = scratch();
    let other = folder.path().join("new folder/slot");
    let mut prefs = Prefs::open(&path).unwrap();
    for key in ["first", "second"] {
        prefs.clear();
        prefs.set(key, 1);
        prefs.save_as(&other).unwrap();
        assert!(Prefs::open(&other).unwrap().keys().eq([key]));
    }
    assert!(Prefs::open_read_only(&path).unwrap().is_empty());
    assert!(Prefs::conflicts(&other).unwrap().is_empty());

    let _open = Prefs::open(&other).unwrap();
    for path in [&path, &other] {
        assert!(matches!(prefs.save_as(path), Err(Error::InUse { .. })));
    }
}

#[test]
fn save_as_keeps_a_file_that_does_not_open() {
    let (_folder, path) = scratch();
    fs::write(&path, "notes").unwrap();
    Prefs::in_memory().save_as(&path).unwrap();
    let copies = Prefs::conflicts(&path).unwrap();
    assert_eq!(fs::read(&copies[0]).unwrap(), b"notes");
}

#[test]
fn delete_leaves_nothing_of_a_slot_and_all_of_its_neighbours() {
    let (folder, path) = scratch();
    let beside = |name| folder.path().join(name);
    let neighbours = ["prefs-2", "prefs.conflict-notes"];
    for name in ["prefs", "prefs.sortie-copy", "prefs.conflict-7"]
        .iter()
        .chain(&neighbours)
    {
        fs::write(beside(name), "not prefs").unwrap();
    }
    let (prefs, report) = Prefs::salvage(&path).unwrap();
    drop(Prefs::salvage(report.copy.unwrap()).unwrap());
    fs::write(beside(&"prefs.sortie-draft"), "").unwrap();
    assert!(matches!(Prefs::delete(&path), Err(Error::InUse { .. })));
    assert!(path.exists());
    drop(prefs);

    for path in [&path, &path, &beside(&"no folder/slot")] {
        Prefs::delete(path).unwrap();
    }
    let entries = fs::read_dir(&folder).unwrap();
    let mut left: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    left.sort();
    assert_eq!(left, neighbours);
}

#[test]
fn a_file_is_at_most_three_times_its_keys_and_values_plus_64_kib() {
    let (_folder, path) = scratch();
    let mut prefs = Prefs::open(&path).unwrap();
    let mut rng = Rng::with_seed(5);
    for _ in 0..300 {
        let most = [10, 3000, 150_000][rng.usize(..3)];
        let key = rng.u8(..4).to_string();
        let len = rng.usize(..most);
        prefs.set(&key, vec![1; len]);
        prefs.save().unwrap();
        // A value of bytes is encoded with a tag and up to three bytes of length.
        let size = |key: &str| key.len() + 4 + prefs.get::<&[u8]>(key).unwrap().len();
        let size: usize = prefs.keys().map(size).sum();
        assert!(path.metadata().unwrap().len() <= 3 * size as u64 + 65_536);
    }
}

#[test]
fn a_file_of_tiny_records_is_within_that_limit_and_still_has_a_log() {
    let (_folder, path) = scratch();
    let mut prefs = Prefs::open(&path).unwrap();
    for number in 0..50_000 {
        prefs.set(&format!("{number:04x}"), true);
    }
    prefs.save().unwrap();
    let before = fs::read(&path).unwrap();
    assert!(before.len() <= 3 * 5 * 50_000 + 65_536);
    prefs.set("0000", [0; 10_000]);
    prefs.save().unwrap();
    assert!(fs::read(&path).unwrap()[..4096] == before[..4096]);
}
