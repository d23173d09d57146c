//! Before a save overwrites a value whose last load was not whole, it keeps a copy.

use std::path::Path;

use super::*;

default!(OldStats = OLD);

/// Opens a slot that a newer build has saved.
fn newer_slot(path: &Path) -> Prefs {
    let mut newer = Prefs::open(path).unwrap();
    newer.store("player", &DEFAULT).unwrap();
    newer.set("turn", 12);
    newer.close().unwrap();
    Prefs::open(path).unwrap()
}

/// What games do with a failed load.
fn load_or_start_over(prefs: &mut Prefs) {
    let player: OldStats = prefs.load_or_default("player").unwrap_or_default();
    prefs.store("player", &player).unwrap();
}

#[track_caller]
fn assert_one_whole_copy(path: &Path) {
    let copies = Prefs::conflicts(path).unwrap();
    assert_eq!(copies.len(), 1);
    let copy = Prefs::open_read_only(&copies[0]).unwrap();
    assert_eq!(copy.load("player").unwrap(), Some(DEFAULT));
    assert_eq!(copy.get("turn"), Some(12));
}

#[test]
fn every_way_to_overwrite_such_a_value_keeps_one_copy() {
    let ways: [fn(&mut Prefs); 6] = [
        load_or_start_over,
        |prefs| {
            prefs.load::<u8>("player").unwrap_err();
            prefs.set("player", 0);
        },
        |prefs| {
            let loaded = prefs.load_lenient("player", OLD).unwrap();
            prefs.store("player", &loaded.value).unwrap();
        },
        |prefs| {
            prefs.load::<OldStats>("player").unwrap_err();
            prefs.clear();
        },
        // The load of the new value says nothing of the saved one.
        |prefs| {
            load_or_start_over(prefs);
            prefs.load::<OldStats>("player").unwrap();
        },
        // The value is overwritten only by a later save.
        |prefs| {
            prefs.load::<OldStats>("player").unwrap_err();
            prefs.set("volume", 1);
            assert_eq!(prefs.save().unwrap().backup, None);
            prefs.store("player", &OLD).unwrap();
        },
    ];
    for overwrite in ways {
        let (_folder, path) = scratch();
        let mut prefs = newer_slot(&path);
        overwrite(&mut prefs);
        let backup = prefs.save_in_background().wait().unwrap().backup.unwrap();
        assert_eq!(Prefs::conflicts(&path).unwrap(), [backup.path()]);

        prefs.set("player", 1);
        assert_eq!(prefs.save().unwrap().backup, None);
        assert_one_whole_copy(&path);
    }
}

#[test]
fn a_drop_keeps_the_copy_too() {
    let (_folder, path) = scratch();
    load_or_start_over(&mut newer_slot(&path));
    assert_one_whole_copy(&path);
}

#[test]
fn a_later_whole_load_makes_the_copy_needless() {
    let (_folder, path) = scratch();
    let mut prefs = newer_slot(&path);
    prefs.load::<OldStats>("player").unwrap_err();
    prefs.load::<Stats>("player").unwrap();
    prefs.store("player", &FILLED).unwrap();
    assert_eq!(prefs.close().unwrap().backup, None);
}

#[test]
fn the_value_stays_if_its_copy_cannot_be_made_and_is_still_guarded_after_a_discard() {
    let (_folder, path) = scratch();
    let mut prefs = newer_slot(&path);
    let obstacle = path.with_extension("sortie-copy");
    std::fs::create_dir(&obstacle).unwrap();
    load_or_start_over(&mut prefs);
    prefs.save().unwrap_err();
    assert_eq!(
        Prefs::open_read_only(&path)
            .unwrap()
            .load("player")
            .unwrap(),
        Some(DEFAULT)
    );

    std::fs::remove_dir(&obstacle).unwrap();
    prefs.discard();
    prefs.store("player", &OLD).unwrap();
    prefs.save().unwrap();
    assert_one_whole_copy(&path);
}

#[test]
fn the_value_is_kept_even_if_its_file_has_gone() {
    let (_folder, path) = scratch();
    let mut prefs = newer_slot(&path);
    std::fs::remove_file(&path).unwrap();
    load_or_start_over(&mut prefs);
    prefs.save().unwrap();
    assert_one_whole_copy(&path);
}

#[test]
fn writing_back_to_the_slot_keeps_a_copy_and_writing_to_another_needs_none() {
    let (folder, path) = scratch();
    drop(newer_slot(&path));
    let mut prefs = Prefs::open_read_only(&path).unwrap();
    load_or_start_over(&mut prefs);
    assert_eq!(
        prefs.copy_to(folder.path().join("other")).unwrap().backup,
        None
    );
    assert!(prefs.switch_to(&path).unwrap().backup.is_some());
    assert_one_whole_copy(&path);
}

#[cfg(feature = "json")]
#[test]
fn an_imported_value_may_drop_fields_and_is_then_kept() {
    let (_folder, path) = scratch();
    let mut prefs = Prefs::open(&path).unwrap();
    prefs
        .import_json(r#"{"player": {"hp": 10, "luck": 7}}"#)
        .unwrap();
    let player: OldStats = prefs.load("player").unwrap().unwrap();
    prefs.store("player", &player).unwrap();
    let backup = Prefs::open_read_only(prefs.save().unwrap().backup.unwrap()).unwrap();
    assert_eq!(backup.load("player").unwrap(), Some(DEFAULT));
}

#[test]
fn switching_away_and_back_keeps_a_copy() {
    let (folder, path) = scratch();
    let mut prefs = newer_slot(&path);
    load_or_start_over(&mut prefs);
    prefs.switch_to(folder.path().join("other")).unwrap();
    assert!(prefs.switch_to(&path).unwrap().backup.is_some());
    assert_one_whole_copy(&path);
}

#[test]
fn an_unread_value_that_was_never_saved_does_not_hide_the_saved_one() {
    let (_folder, path) = scratch();
    let mut prefs = newer_slot(&path);
    let undone = prefs.transaction(|keys| {
        keys.set("player", "never saved");
        keys.load::<OldStats>("player")
    });
    assert!(undone.is_err());
    load_or_start_over(&mut prefs);
    prefs.save().unwrap();

    let copies = Prefs::conflicts(&path).unwrap();
    let first = Prefs::open_read_only(&copies[0]).unwrap();
    assert_eq!(first.load("player").unwrap(), Some(DEFAULT));
}
