//! Other programs delete and replace a real file while it is open.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, mem, panic, thread};

use fastrand::Rng;
#[cfg(unix)]
use sortie_prefs::Error;
use sortie_prefs::{Prefs, Saved};

use crate::scratch;

type State = BTreeMap<String, Vec<u8>>;

fn state(prefs: &Prefs) -> State {
    let entry = |key: &str| (key.into(), prefs.get(key).unwrap());
    prefs.keys().map(entry).collect()
}

/// Few keys and mostly equal lengths, so that two devices' files look much alike.
fn change(prefs: &mut Prefs, rng: &mut Rng) {
    let len = if rng.u8(..20) == 0 { 40_000 } else { 4 };
    let key = ["gold", "turn", "map"][rng.usize(..3)];
    let old = prefs.get_or(key, &[0][..])[0];
    prefs.set(key, vec![old.wrapping_add(rng.u8(1..3)); len]);
}

/// The file `start`, or a new one, after some saves on another device.
fn played_elsewhere(start: Option<&Vec<u8>>, saves: usize, rng: &mut Rng) -> Vec<u8> {
    let (_folder, path) = scratch();
    if let Some(start) = start {
        fs::write(&path, start).unwrap();
    }
    let mut prefs = Prefs::open(&path).unwrap();
    for _ in 0..saves {
        change(&mut prefs, rng);
        prefs.save().unwrap();
    }
    fs::read(path).unwrap()
}

/// Deletes the file or its folder, or puts the same, an older, a newer or another file there.
fn meddle(path: &Path, versions: &[Vec<u8>], rng: &mut Rng) {
    let folder = path.parent().unwrap();
    let bytes = match rng.u8(..7) {
        0 => {
            let _ = fs::remove_file(path);
            return;
        }
        // Windows may keep a folder until the lock file in it is closed.
        1 if cfg!(unix) => {
            let _ = fs::remove_dir_all(folder);
            return;
        }
        1 | 2 => versions[versions.len() - 1].clone(),
        3 => rng.choice(versions).unwrap().clone(),
        4 => played_elsewhere(versions.last(), 1, rng),
        5 => played_elsewhere(rng.choice(versions), 2, rng),
        _ => played_elsewhere(None, 2, rng),
    };
    fs::create_dir_all(folder).unwrap();
    if rng.bool() {
        fs::write(path, bytes).unwrap();
    } else {
        fs::write(folder.join("download"), bytes).unwrap();
        fs::rename(folder.join("download"), path).unwrap();
    }
}

fn conflict_copies(path: &Path) -> Vec<Vec<u8>> {
    let copies = Prefs::conflicts(path).unwrap().into_iter();
    copies.map(|copy| fs::read(copy).unwrap()).collect()
}

/// The ways in which a game saves.
#[derive(Clone, Copy)]
enum Way {
    Close,
    Drop,
    InBackground,
    Save,
}

impl Way {
    fn random(rng: &mut Rng) -> Self {
        match rng.u8(..6) {
            0 => Self::Close,
            1 => Self::Drop,
            2 | 3 => Self::InBackground,
            _ => Self::Save,
        }
    }

    /// Whether the game must open the file again afterwards.
    fn frees_file(self) -> bool {
        matches!(self, Self::Close | Self::Drop)
    }

    /// A drop gives no result.
    fn save(self, prefs: &mut Prefs) -> Option<Saved> {
        let result = match self {
            Self::Close => mem::replace(prefs, Prefs::in_memory()).close(),
            Self::InBackground => prefs.save_in_background().wait(),
            Self::Save => prefs.save(),
            Self::Drop => {
                *prefs = Prefs::in_memory();
                return None;
            }
        };
        Some(result.unwrap())
    }
}

fn trial(rng: &mut Rng) {
    let (folder, _) = scratch();
    let path = &folder.path().join("saves/slot");
    let mut prefs = Prefs::open(path).unwrap();
    let mut versions = vec![fs::read(path).unwrap()];
    for _ in 0..4 {
        for _ in 0..rng.u8(..3) {
            meddle(path, &versions, rng);
        }
        let found = fs::read(path).ok();
        let mut expected_copies: BTreeSet<_> = conflict_copies(path).into_iter().collect();

        let has_changes = rng.u8(..4) > 0;
        let mut replaced = None;
        if has_changes {
            change(&mut prefs, rng);
            if let Some(found) = &found
                && Some(found) != versions.last()
            {
                expected_copies.insert(found.clone());
                replaced = Some(found.clone());
            }
        }
        let expected = state(&prefs);

        let way = Way::random(rng);
        if let Some(saved) = way.save(&mut prefs) {
            let reported = saved.conflict.map(|copy| fs::read(copy.path()).unwrap());
            assert!(reported == replaced);
        }

        let mut copies = conflict_copies(path);
        copies.sort();
        assert!(copies.iter().eq(&expected_copies));
        if has_changes {
            assert!(state(&Prefs::open_read_only(path).unwrap()) == expected);
        } else {
            assert!(fs::read(path).ok() == found);
        }

        if way.frees_file() {
            prefs = Prefs::open(path).unwrap();
        }
        if way.frees_file() || has_changes {
            versions.push(fs::read(path).unwrap());
        }
    }
}

#[test]
fn random_trials_lose_no_save_and_no_other_file() {
    // File calls are many times slower on Windows.
    let trials = if cfg!(windows) { 100 } else { 1000 };

    // Threads share the waits for the disk.
    const THREADS: usize = 8;
    thread::scope(|scope| {
        for first_seed in 0..THREADS as u64 {
            scope.spawn(move || {
                for seed in (first_seed..trials).step_by(THREADS) {
                    let result = panic::catch_unwind(|| trial(&mut Rng::with_seed(seed)));
                    assert!(result.is_ok(), "seed {seed}");
                }
            });
        }
    });
}

#[test]
fn each_distinct_foreign_file_is_kept_once_until_the_game_deletes_it() {
    let (_folder, path) = scratch();
    for (launch, foreign) in ["one", "two", "one"].into_iter().enumerate() {
        let mut prefs = Prefs::open(&path).unwrap();
        fs::write(&path, foreign).unwrap();
        prefs.set("launch", launch);
    }
    assert_eq!(conflict_copies(&path), [b"one", b"two"]);
    Prefs::delete(&Prefs::conflicts(&path).unwrap()[0]).unwrap();
    assert_eq!(conflict_copies(&path), [b"two"]);
}

#[cfg(unix)]
#[test]
fn a_handle_whose_lock_another_took_overwrites_nothing() {
    for second_closes_first in [false, true] {
        let (_folder, path) = scratch();
        let mut first = Prefs::open(&path).unwrap();
        fs::remove_file(path.with_extension("lock")).unwrap();
        let mut second = Prefs::open(&path).unwrap();
        first.set("owner", 1);
        second.set("owner", 2);
        if !second_closes_first {
            assert!(matches!(first.save(), Err(Error::InUse { .. })));
        }
        second.close().unwrap();
        let result = first.save_in_background().wait();
        assert!(matches!(result, Err(Error::InUse { .. })));
        drop(first);
        assert_eq!(Prefs::open(&path).unwrap().get("owner"), Some(2));
    }
}

#[cfg(unix)]
#[test]
fn a_lock_file_that_is_deleted_or_restored_is_locked_again() {
    for restored in [false, true] {
        let (_folder, path) = scratch();
        let mut prefs = Prefs::open(&path).unwrap();
        let lock = path.with_extension("lock");
        let backup = fs::read(&lock).unwrap();
        fs::remove_file(&lock).unwrap();
        if restored {
            fs::write(&lock, backup).unwrap();
        }
        prefs.set("n", 1);
        prefs.save().unwrap();
        assert!(matches!(Prefs::open(&path), Err(Error::InUse { .. })));
    }
}

#[cfg(unix)]
#[test]
fn a_lock_file_from_another_device_is_taken_unless_a_handle_here_took_it_first() {
    for taken_here in [false, true] {
        let (_folder, path) = scratch();
        let (_device, elsewhere) = scratch();
        let mut prefs = Prefs::open(&path).unwrap();
        drop(Prefs::open(&elsewhere).unwrap());
        let lock = path.with_extension("lock");
        fs::remove_file(&lock).unwrap();
        fs::copy(elsewhere.with_extension("lock"), lock).unwrap();
        if taken_here {
            Prefs::open(&path).unwrap().set("owner", 2);
        }
        prefs.set("owner", 1);
        match prefs.close() {
            Ok(_) => assert!(!taken_here),
            Err(error) => assert!(taken_here && matches!(error, Error::InUse { .. })),
        }
        let owner = Prefs::open(&path).unwrap().get("owner");
        assert_eq!(owner, Some(if taken_here { 2 } else { 1 }));
    }
}

#[cfg(unix)]
#[test]
fn a_lock_file_that_is_moved_back_from_an_earlier_launch_is_locked_again() {
    let (_folder, path) = scratch();
    let lock = path.with_extension("lock");
    let backup = path.with_extension("backup");
    drop(Prefs::open(&path).unwrap());
    fs::rename(&lock, &backup).unwrap();
    let mut prefs = Prefs::open(&path).unwrap();
    fs::rename(backup, lock).unwrap();
    prefs.set("n", 1);
    prefs.close().unwrap();
}

#[cfg(unix)]
#[test]
fn a_save_follows_the_name_when_a_file_replaces_its_link() {
    let (_folder, path) = scratch();
    std::os::unix::fs::symlink("target", &path).unwrap();
    let mut prefs = Prefs::open(&path).unwrap();
    fs::remove_file(&path).unwrap();
    fs::write(&path, "restored").unwrap();
    prefs.set("n", 1);
    prefs.close().unwrap();
    assert_eq!(Prefs::open(&path).unwrap().get("n"), Some(1));
    assert_eq!(conflict_copies(&path), [b"restored"]);
}
