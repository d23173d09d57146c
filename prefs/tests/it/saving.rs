//! Saves to real files, from threads and processes.

use std::io::{BufRead, BufReader};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, fs, thread};

use sortie_prefs::{Error, Prefs, Transaction};

use crate::scratch;

fn saved(path: &Path, key: &str) -> Option<i64> {
    Prefs::open_read_only(path).unwrap().get(key)
}

#[test]
fn a_change_reaches_the_disk_on_save_close_or_drop() {
    let (folder, _) = scratch();
    let path = folder.path().join("new/folders/slot 1");
    let mut prefs = Prefs::open(&path).unwrap();
    prefs.set("n", 1);
    assert_eq!(saved(&path, "n"), None);
    prefs.save().unwrap();
    assert_eq!(saved(&path, "n"), Some(1));
    prefs.set("n", 2);
    prefs.close().unwrap();
    assert_eq!(saved(&path, "n"), Some(2));
    Prefs::open(&path).unwrap().set("n", 3);
    assert_eq!(saved(&path, "n"), Some(3));
}

#[test]
fn a_drop_during_a_panic_saves_nothing() {
    let (_folder, path) = scratch();
    let mut prefs = Prefs::open(&path).unwrap();
    let game = thread::spawn(move || {
        prefs.set("gold", 100);
        let _started = prefs.save_in_background();
        prefs.set("gold", 0);
        panic!("before the sword was given");
    });
    assert!(game.join().is_err());
    assert_eq!(Prefs::open(&path).unwrap().get("gold"), Some(100));
}

#[test]
fn a_transaction_that_fails_or_panics_leaves_nothing_for_the_drop_to_save() {
    let (_folder, path) = scratch();
    let mut prefs = Prefs::open(&path).unwrap();
    prefs.set("map", 1);
    prefs.save().unwrap();
    prefs.set("unsaved", 1);
    let half = |slot: &mut Transaction<'_>| {
        slot.clear();
        slot.store("map", &2).unwrap();
        slot.set("map", 3);
        slot.set("units", 3);
        assert_eq!(slot.get("map"), Some(3));
        assert_eq!(slot.len(), 2);
    };
    let failed = prefs.transaction(|slot| {
        half(slot);
        Err::<(), _>("early return")
    });
    assert_eq!(failed, Err("early return"));
    let panics = AssertUnwindSafe(|| {
        prefs.transaction(|slot| -> Result<(), ()> {
            half(slot);
            panic!("in the middle")
        })
    });
    assert!(catch_unwind(panics).is_err());
    drop(prefs);
    let keys = ["map", "unsaved", "units"];
    assert_eq!(keys.map(|key| saved(&path, key)), [Some(1), Some(1), None]);
}

#[test]
fn discard_goes_back_to_the_last_save() {
    let (_folder, path) = scratch();
    for mut prefs in [Prefs::open(&path).unwrap(), Prefs::in_memory()] {
        prefs.set("kept", 1);
        prefs.set("changed", 2);
        let _started = prefs.save_in_background();
        prefs.remove("kept");
        prefs.set("changed", "text");
        prefs.set("added", 3);
        prefs.discard();
        assert_eq!(prefs.get("kept"), Some(1));
        assert_eq!(prefs.get("changed"), Some(2));
        assert_eq!(prefs.len(), 2);
    }
    assert_eq!(saved(&path, "added"), None);
}

#[test]
fn background_saves_land_in_order() {
    let (_folder, path) = scratch();
    let mut prefs = Prefs::open(&path).unwrap();
    let mut savings = Vec::new();
    for turn in 0..300 {
        prefs.set("turn", turn);
        prefs.set("padding", vec![turn as u8; 1000]);
        savings.push(prefs.save_in_background());
    }
    savings[150].wait().unwrap();
    assert!(
        savings[..150]
            .iter()
            .all(|saving| matches!(saving.poll(), Some(Ok(_))))
    );
    assert!(saved(&path, "turn") >= Some(150));
    prefs.set("turn", 300);
    prefs.save().unwrap();
    assert!(savings[299].poll().is_some());
    assert_eq!(saved(&path, "turn"), Some(300));
}

#[test]
fn a_second_handle_is_told_and_can_read_a_copy() {
    let (_folder, path) = scratch();
    let mut owner = Prefs::open(&path).unwrap();
    owner.set("n", 1);
    owner.save().unwrap();
    assert!(matches!(Prefs::open(&path), Err(Error::InUse { .. })));
    assert!(matches!(Prefs::salvage(&path), Err(Error::InUse { .. })));

    let mut copy = Prefs::open_read_only(&path).unwrap();
    copy.save().unwrap();
    copy.set("n", 2);
    assert!(matches!(copy.save(), Err(Error::ReadOnly { .. })));
    drop(copy);
    drop(owner);
    assert_eq!(Prefs::open(&path).unwrap().get("n"), Some(1));
}

#[test]
fn reading_a_missing_file_creates_nothing() {
    let (folder, path) = scratch();
    assert!(matches!(
        Prefs::open_read_only(&path),
        Err(Error::Io { .. })
    ));
    assert!(matches!(Prefs::salvage(&path), Err(Error::Io { .. })));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    let error = Prefs::open(folder.path()).unwrap_err().to_string();
    assert!(error.contains("is a directory"), "{error}");
}

#[cfg(unix)]
#[test]
fn a_link_shares_the_lock_and_outlives_a_compaction() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, path) = scratch();
    let link = folder.path().join("link");
    symlink("prefs", &link).unwrap();
    let mut prefs = Prefs::open(&link).unwrap();
    assert!(matches!(Prefs::open(&path), Err(Error::InUse { .. })));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    prefs.set("too big for the log", vec![1; 100_000]);
    prefs.close().unwrap();
    assert!(link.is_symlink());
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(Prefs::open(&path).unwrap().len(), 1);
}

const CHILD: &str = "SORTIE_PREFS_CHILD";

/// This test program again, running only `test`, which finds `path` in its environment.
fn child(test: &str, path: &Path) -> Child {
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .args(["--exact", test, "--nocapture"])
        .env(CHILD, path);
    command.stdout(Stdio::piped()).spawn().unwrap()
}

#[test]
fn another_process_is_locked_out_reads_whole_saves_and_takes_over_after_a_kill() {
    if let Some(path) = env::var_os(CHILD) {
        let mut prefs = Prefs::open(path).unwrap();
        for turn in prefs.get_or("first", 0_i64) + 1.. {
            prefs.set("first", turn);
            prefs.set("padding", vec![turn as u8; 3000]);
            prefs.set("last", turn);
            prefs.save().unwrap();
            println!("saved {turn}");
        }
    }
    let (_folder, path) = scratch();
    for round in 1..6 {
        let name = thread::current().name().unwrap().to_owned();
        let mut game = child(&name, &path);
        let lines = BufReader::new(game.stdout.take().unwrap())
            .lines()
            .map_while(Result::ok);
        let mut turns = lines.filter_map(|line| line.split("saved ").nth(1)?.parse::<i64>().ok());
        for turn in turns.by_ref().take(7 * round) {
            assert!(matches!(Prefs::open(&path), Err(Error::InUse { .. })));
            let copy = Prefs::open_read_only(&path).unwrap();
            assert_eq!(copy.get::<i64>("first"), copy.get("last"));
            assert!(copy.get("last") >= Some(turn));
        }
        game.kill().unwrap();
        game.wait().unwrap();
        let prefs = Prefs::open(&path).unwrap();
        assert_eq!(prefs.get::<i64>("first"), prefs.get("last"));
        assert!(prefs.get("last") >= turns.last().max(Some(7)));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn open_app_saves_in_the_platforms_data_folder() {
    if env::var_os(CHILD).is_some() {
        Prefs::open_app("..", "a/b").unwrap().set("n", 1);
        return;
    }
    let (folder, _) = scratch();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap()]);
    command.env(CHILD, "").env("XDG_DATA_HOME", folder.path());
    assert!(command.output().unwrap().status.success());
    assert_eq!(saved(&folder.path().join(".%2E/a%2Fb/prefs"), "n"), Some(1));
}

#[test]
fn a_read_only_file_opens_and_closes() {
    let (_folder, path) = scratch();
    Prefs::open(&path).unwrap().set("n", 1);
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let prefs = Prefs::open(&path).unwrap();
    assert_eq!(prefs.get("n"), Some(1));
    prefs.close().unwrap();
}
