//! Random operations, reopens, crashes and other programs' doings, against a map.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::simulated::{Fault, Lock, Simulated};
use super::{State, filler, state};
use crate::file::blocks::BLOCK;
use crate::{Error, Prefs};

#[derive(Clone, Debug)]
enum Operation {
    Set(u8, usize),
    Remove(u8),
    Clear,
    /// Sets one key and removes another, then commits or not.
    Transaction(u8, u8, bool),
    Discard,
    Save,
    SaveInBackground,
    Reopen,
    /// Closes, and garbles one block.
    Damage(usize),
    /// Saves, with the power cut after this many calls.
    Crash(usize, u64),
    DeleteFile,
    DeleteLock,
    /// Saves while another handle has the lock.
    LoseLock,
    /// Puts back one of the file's earlier versions, perhaps played on elsewhere, in place or not.
    Replace {
        version: usize,
        played: bool,
        in_place: bool,
    },
}

fn operation() -> impl Strategy<Value = Operation> {
    prop_oneof![
        8 => (0..12_u8, 0..40_usize).prop_map(|(key, len)| Operation::Set(key, len)),
        3 => (0..12_u8, 0..15_000_usize).prop_map(|(key, len)| Operation::Set(key, len)),
        3 => (0..12_u8).prop_map(Operation::Remove),
        1 => Just(Operation::Clear),
        2 => (0..12_u8, 0..12_u8, any::<bool>())
            .prop_map(|(a, b, ok)| Operation::Transaction(a, b, ok)),
        1 => Just(Operation::Discard),
        4 => Just(Operation::Save),
        2 => Just(Operation::SaveInBackground),
        1 => Just(Operation::Reopen),
        1 => any::<usize>().prop_map(Operation::Damage),
        2 => (0..12_usize, any::<u64>()).prop_map(|(calls, seed)| Operation::Crash(calls, seed)),
        1 => Just(Operation::DeleteFile),
        1 => Just(Operation::DeleteLock),
        1 => Just(Operation::LoseLock),
        3 => (0..4_usize, any::<bool>(), any::<bool>()).prop_map(|(version, played, in_place)| {
            Operation::Replace { version, played, in_place }
        }),
    ]
}

fn state_of(bytes: Option<Vec<u8>>) -> State {
    let disk = bytes.map(Simulated::holding).unwrap_or_default();
    state(&disk.open().unwrap())
}

struct Game {
    disk: Simulated,
    prefs: Prefs,
    now: State,
    saved: State,
    /// A save has failed, so the next may write even though `now` is `saved`.
    failed: bool,
    /// The file after each save, newest last.
    versions: Vec<Vec<u8>>,
}

impl Game {
    fn launch(disk: Simulated, versions: Vec<Vec<u8>>) -> Self {
        disk.machine().lock = Lock::Held;
        let prefs = disk.open().unwrap();
        let now = state(&prefs);
        Self {
            disk,
            prefs,
            saved: now.clone(),
            now,
            failed: false,
            versions,
        }
    }

    /// Saves in some way, and checks what that did to the file.
    fn save(&mut self, save: impl FnOnce(&mut Prefs) -> Result<(), Error>) {
        let before = self.disk.bytes_if_any();
        let found = state_of(before.clone());
        save(&mut self.prefs).unwrap();
        let after = self.disk.bytes_if_any();
        if self.now == self.saved && !self.failed {
            assert!(
                after == before || found == self.saved,
                "wrote over another file"
            );
            assert!(state_of(after) == found);
            return;
        }
        assert!(state_of(after.clone()) == self.now, "lost a save");
        if let Some(before) = before.filter(|_| found != self.saved) {
            assert!(
                self.disk.machine().conflict_copies.contains(&before),
                "lost a file"
            );
        }
        self.versions.extend(after);
        (self.saved, self.failed) = (self.now.clone(), false);
    }

    fn close(&mut self) {
        self.save(|prefs| std::mem::replace(prefs, Prefs::in_memory()).close());
    }

    fn apply(mut self, operation: Operation, step: usize) -> Self {
        let name = |key: u8| "key".repeat(key.into());
        let (disk, prefs, now) = (&self.disk, &mut self.prefs, &mut self.now);
        match operation {
            Operation::Set(key, len) => {
                prefs.set(&name(key), filler(step, len));
                now.insert(name(key), filler(step, len));
            }
            Operation::Remove(key) => {
                assert_eq!(prefs.remove(&name(key)), now.remove(&name(key)).is_some())
            }
            Operation::Clear => (prefs.clear(), now.clear()).0,
            Operation::Transaction(set, removed, commits) => {
                let result = prefs.transaction(|prefs| {
                    prefs.set(&name(set), filler(step, 20));
                    prefs.remove(&name(removed));
                    commits.then_some(()).ok_or(())
                });
                if result.is_ok() {
                    now.insert(name(set), filler(step, 20));
                    now.remove(&name(removed));
                }
            }
            Operation::Discard => {
                prefs.discard();
                (self.now, self.failed) = (self.saved.clone(), false);
            }
            Operation::Save => self.save(Prefs::save),
            Operation::SaveInBackground => self.save(|prefs| prefs.save_in_background().wait()),
            Operation::Reopen => {
                self.save(|prefs| {
                    *prefs = Prefs::in_memory();
                    Ok(())
                });
                return Self::launch(self.disk, self.versions);
            }
            Operation::Damage(block) => {
                self.close();
                let Some(mut bytes) = self.disk.bytes_if_any() else {
                    return Self::launch(self.disk, self.versions);
                };
                let sound = state_of(Some(bytes.clone()));
                let at = block % (bytes.len() / BLOCK) * BLOCK;
                Rng::with_seed(block as u64).fill(&mut bytes[at..at + BLOCK]);
                let game = Self::launch(Simulated::holding(bytes), self.versions);
                assert!(game.now == sound);
                return game;
            }
            Operation::Crash(calls, seed) => {
                let before = state_of(disk.bytes_if_any());
                let cut = disk.machine().calls.len() + calls;
                disk.machine().fault = Some(Fault::DeadFrom(cut));
                let has_changes = self.now != self.saved || self.failed;
                let finished = self.prefs.close().is_ok() && has_changes;
                let disk = self.disk.after_power_cut(&mut Rng::with_seed(seed));
                let game = Self::launch(disk, self.versions);
                assert!(game.now == self.now || (!finished && game.now == before));
                return game;
            }
            Operation::DeleteFile => disk.delete_file(),
            Operation::DeleteLock => disk.machine().lock = Lock::Deleted,
            Operation::LoseLock => {
                disk.machine().lock = Lock::TakenByAnother;
                let before = disk.bytes_if_any();
                self.failed |= *now != self.saved;
                assert_eq!(
                    matches!(prefs.save(), Err(Error::InUse { .. })),
                    self.failed
                );
                assert!(disk.bytes_if_any() == before);
                disk.machine().lock = Lock::Deleted;
            }
            Operation::Replace {
                version,
                played,
                in_place,
            } => {
                let earlier = self.versions.iter().nth_back(version).cloned();
                let other = earlier.map(Simulated::holding).unwrap_or_default();
                let mut elsewhere = other.open().unwrap();
                if played {
                    elsewhere.set("key", filler(step, 9));
                }
                elsewhere.close().unwrap();
                disk.put_file(other.bytes(), in_place);
            }
        }
        self
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn prefs_behave_as_a_map(operations in prop::collection::vec(operation(), 0..80)) {
        let mut game = Game::launch(Simulated::default(), Vec::new());
        for (step, operation) in operations.into_iter().enumerate() {
            game = game.apply(operation, step);
            prop_assert!(state(&game.prefs) == game.now, "after step {}", step);
            prop_assert_eq!(game.prefs.len(), game.now.len());
        }
    }
}
