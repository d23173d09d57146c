//! Power cuts, dead processes and failed calls, at every call of a game.

use std::io::ErrorKind;

use allocation_counter::measure;
use fastrand::Rng;

use super::simulated::{Fault, Lock, Placement, Simulated};
use super::{State, filler, state};
use crate::{Error, Prefs};

/// The sizes of a game's saves: within a block and across blocks, enough to fill the log twice.
const SAVES: [usize; 12] = [
    10, 3000, 9000, 7000, 7000, 7000, 5, 4500, 9000, 9000, 7000, 7,
];

fn play_turn(prefs: &mut Prefs, turn: usize) {
    prefs.set("turn", [turn as u8]);
    prefs.set(&format!("slot {}", turn % 2), filler(turn, SAVES[turn]));
    prefs.remove(&format!("slot {}", (turn + 1) % 2));
}

/// How a game stood when a call failed, or at its end.
#[derive(Default)]
struct Played {
    /// `None` if the file did not even open.
    prefs: Option<Prefs>,
    /// The state that was last reported as saved.
    saved: State,
    /// The state that was being saved.
    attempted: State,
}

impl Played {
    /// What the file may hold now.
    fn allowed(&self) -> [State; 2] {
        [self.saved.clone(), self.attempted.clone()]
    }
}

/// Plays until a call fails.
fn play(disk: &Simulated, fault: Option<Fault>) -> Played {
    disk.machine().fault = fault;
    let Ok(mut prefs) = disk.open() else {
        return Played::default();
    };
    let mut saved = State::new();
    for turn in 0..SAVES.len() {
        play_turn(&mut prefs, turn);
        if prefs.save().is_err() {
            break;
        }
        saved = state(&prefs);
    }
    let attempted = state(&prefs);
    Played {
        prefs: Some(prefs),
        saved,
        attempted,
    }
}

fn every_call() -> std::ops::RangeInclusive<usize> {
    let disk = Simulated::default();
    play(&disk, None);
    let calls = &disk.machine().calls;
    assert!(
        calls.iter().filter(|&&call| call == "rename").count() >= 3,
        "too few compactions"
    );
    0..=calls.len()
}

#[track_caller]
fn assert_power_cut_leaves(disk: &Simulated, allowed: &[State], tries: u64) {
    for seed in 0..tries {
        let found = disk
            .after_power_cut(&mut Rng::with_seed(seed))
            .open()
            .unwrap();
        assert!(
            allowed.contains(&state(&found)),
            "seed {seed}: {:?}",
            disk.machine().calls
        );
    }
}

#[test]
fn a_power_cut_at_any_call_keeps_all_of_a_save_or_none() {
    for call in every_call() {
        let disk = Simulated::default();
        let allowed = play(&disk, Some(Fault::DeadFrom(call))).allowed();
        assert_power_cut_leaves(&disk, &allowed, 16);
    }
}

#[test]
fn a_save_after_a_dead_process_makes_what_it_inherited_durable_too() {
    for (call, changes) in every_call().flat_map(|call| [(call, true), (call, false)]) {
        let disk = Simulated::default();
        let allowed = play(&disk, Some(Fault::DeadFrom(call))).allowed();
        disk.machine().fault = None;
        let mut prefs = disk.open().unwrap();
        assert!(allowed.contains(&state(&prefs)));
        if changes {
            prefs.set("next run", b"yes");
        }
        prefs.save().unwrap();
        assert_power_cut_leaves(&disk, &[state(&prefs)], 4);
    }
}

#[test]
fn after_any_failed_call_the_changes_stay_pending_and_go_to_a_new_file() {
    for call in every_call() {
        let disk = Simulated::default();
        let played = play(&disk, Some(Fault::FailsAt(call)));
        assert!(!disk.machine().has_draft());
        assert_power_cut_leaves(&disk, &played.allowed(), 4);
        if played.saved == played.attempted {
            continue;
        }

        let mut prefs = played.prefs.unwrap();
        disk.machine().fault = None;
        disk.machine().calls.clear();
        prefs.save().unwrap();
        assert_eq!(disk.machine().calls[0], "create");
        assert_power_cut_leaves(&disk, &[played.attempted], 4);
        assert!(disk.machine().conflict_copies.is_empty());
    }
}

#[test]
fn a_full_disk_is_reported_and_the_save_goes_through_once_there_is_room() {
    let disk = Simulated::default();
    let mut prefs = disk.open().unwrap();
    disk.machine().fault = Some(Fault::Full);
    for turn in 0..4 {
        play_turn(&mut prefs, turn);
        let error = prefs.save_in_background().wait().unwrap_err();
        assert!(matches!(error, Error::Io { cause, .. } if cause.kind() == ErrorKind::StorageFull));
        assert_power_cut_leaves(&disk, &[State::new()], 4);
    }
    disk.machine().fault = None;
    let expected = state(&prefs);
    drop(prefs);
    assert_power_cut_leaves(&disk, &[expected], 4);
}

#[test]
fn discard_forgets_a_failed_save_even_if_the_file_got_it() {
    let disk = Simulated::default();
    let mut prefs = disk.open().unwrap();
    prefs.set("doomed", b"1");
    let sync = disk.machine().calls.len() + 2;
    disk.machine().fault = Some(Fault::FailsAt(sync));
    prefs.save().unwrap_err();
    assert_eq!(Simulated::holding(disk.bytes()).open().unwrap().len(), 1);
    prefs.discard();
    assert!(prefs.is_empty());
    drop(prefs);
    assert!(disk.open().unwrap().is_empty());
}

#[test]
fn a_background_save_does_not_wait_for_the_disk() {
    let disk = Simulated::default();
    let mut prefs = disk.open().unwrap();
    disk.stall(true);
    let mut savings = Vec::new();
    for turn in 0..SAVES.len() {
        play_turn(&mut prefs, turn);
        savings.push(prefs.save_in_background());
    }
    let expected = state(&prefs);
    prefs.set("later", b"unsaved");
    let none_ended = savings.iter().all(|saving| saving.poll().is_none());
    disk.stall(false);
    assert!(none_ended);
    savings.last().unwrap().wait().unwrap();
    assert_power_cut_leaves(&disk, &[expected], 4);
}

#[test]
fn nothing_is_written_when_nothing_changed() {
    let disk = Simulated::default();
    let set_all = |prefs: &mut Prefs| {
        prefs.set("int", 1);
        prefs.set("nan", f32::NAN);
        prefs.store("list", &["a", "b"]).unwrap();
    };
    set_all(&mut disk.open().unwrap());
    disk.machine().calls.clear();
    drop(disk.open().unwrap());
    assert!(disk.machine().calls.is_empty());

    let mut prefs = disk.open().unwrap();
    for _ in 0..2 {
        set_all(&mut prefs);
        prefs.store("int", &1_u64).unwrap();
        prefs.remove("absent");
        prefs.set("passing", 1);
        prefs.remove("passing");
        prefs.set("int", 5);
        prefs.set("int", 1);
        prefs.save().unwrap();
    }
    assert_eq!(disk.machine().calls, ["sync", "sync folder"]);
    prefs.set("int", 2);
    prefs.close().unwrap();
    assert_eq!(disk.machine().calls[2..], ["write", "write", "sync"]);
}

#[test]
fn a_million_saves_leave_the_file_no_larger() {
    let disk = Simulated::default();
    let mut prefs = disk.open().unwrap();
    let first_len = disk.bytes().len();
    for turn in 0..1_000_000 {
        prefs.set(["a", "b", "c"][turn % 3], turn);
        prefs.save().unwrap();
        disk.machine().calls.clear();
    }
    assert_eq!(disk.bytes().len(), first_len);
    assert_eq!(disk.open().unwrap().get("a"), Some(999_999));
}

#[test]
fn the_file_shrinks_with_its_data() {
    let disk = Simulated::default();
    let mut prefs = disk.open().unwrap();
    let first_len = disk.bytes().len();
    let shrinks: [fn(&mut Prefs); 3] = [
        Prefs::clear,
        |prefs| prefs.set("world", 1),
        |prefs| prefs.set("world", ""),
    ];
    for shrink in shrinks {
        prefs.set("world", filler(0, 3_000_000));
        prefs.close().unwrap();
        prefs = disk.open().unwrap();
        disk.machine().calls.clear();
        prefs.set("turn", first_len + prefs.get_or("turn", 0));
        prefs.save().unwrap();
        assert!(!disk.machine().calls.contains(&"rename"));
        shrink(&mut prefs);
        prefs.save_in_background().wait().unwrap();
        assert_eq!(disk.bytes().len(), first_len);
    }
}

#[test]
fn a_file_that_is_not_this_handles_survives_a_failure_at_any_call() {
    let other = Simulated::default();
    other.open().unwrap().set("other device", b"1");
    let other = other.bytes();
    for fault in (0..16).flat_map(|call| [Fault::DeadFrom(call), Fault::FailsAt(call)]) {
        let disk = Simulated::default();
        let mut prefs = disk.open().unwrap();
        disk.put_file(other.clone(), Placement::InPlace);
        disk.machine().calls.clear();
        disk.machine().fault = Some(fault);
        prefs.set("this device", b"1");
        let saved = prefs.save().is_ok();
        let is_kept = disk.machine().conflict_copies.contains(&other);
        assert!(is_kept || (!saved && disk.bytes() == other), "{fault:?}");
    }
}

#[test]
fn no_changes_leave_a_replaced_file_alone_even_when_a_repair_is_due() {
    let sound = Simulated::default();
    sound.open().unwrap().set("backup", b"1");
    let empty = Simulated::default();
    empty.open().unwrap();
    let meanwhile: [&dyn Fn(&Simulated); 3] = [
        &|disk| disk.put_file(sound.bytes(), Placement::InPlace),
        &|disk| disk.delete_file(),
        &|disk| disk.machine().lock = Lock::TakenByAnother,
    ];
    for event in meanwhile {
        let disk = Simulated::holding([empty.bytes(), b"flaw".into()].concat());
        let mut prefs = disk.open().unwrap();
        event(&disk);
        prefs.save().unwrap();
        drop(prefs);
        assert_eq!(disk.machine().calls, [""; 0]);
    }
}

#[test]
fn a_read_only_file_is_an_error_only_if_there_are_changes() {
    let sound = Simulated::default();
    sound.open().unwrap().set("n", b"1");
    for flaw in [&b""[..], b"flaw"] {
        let disk = Simulated::holding([&sound.bytes(), flaw].concat());
        disk.machine().read_only = true;
        disk.open().unwrap().close().unwrap();
        let mut prefs = disk.open().unwrap();
        prefs.set("n", b"2");
        assert!(matches!(prefs.close(), Err(Error::Io { .. })));
    }
}

/// The two files have one length, and the same last save at the same place.
#[test]
fn a_file_that_differs_only_in_an_earlier_save_is_noticed() {
    let device = |gold: &[u8]| {
        let disk = Simulated::default();
        let mut prefs = disk.open().unwrap();
        prefs.set("gold", gold);
        prefs.save().unwrap();
        prefs.set("turn", b"2");
        prefs.save().unwrap();
        (disk, prefs)
    };
    let (disk, mut prefs) = device(b"a");
    let (other, _other_prefs) = device(b"b");
    disk.put_file(other.bytes(), Placement::InPlace);
    prefs.set("turn", b"3");
    prefs.save().unwrap();
    assert_power_cut_leaves(&disk, &[state(&prefs)], 1);
    assert!(disk.machine().conflict_copies == [other.bytes()]);
}

#[test]
fn saves_that_wait_for_the_disk_neither_copy_the_queue_nor_pile_up() {
    const LEN: usize = 1_000_000;
    let disk = Simulated::default();
    let mut prefs = disk.open().unwrap();
    disk.stall(true);
    let mut start_saves = |key, count, len| {
        for turn in 0..count {
            prefs.set(key, filler(turn, len));
            let _started = prefs.save_in_background();
        }
    };
    // The first save may hold up the disk, or be queued. Either way, the second is queued.
    start_saves("world", 2, LEN);
    let small = measure(|| start_saves("turn", 50, 1));
    let large = measure(|| start_saves("world", 50, LEN));
    disk.stall(false);
    assert!(small.bytes_total < 10 * LEN as u64, "{small:?}");
    assert!(large.bytes_max < 20 * LEN as u64, "{large:?}");
    let expected = state(&prefs);
    drop(prefs);
    assert!(state(&disk.open().unwrap()) == expected);
}
