//! Prefs in a game's own storage, and as bytes.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex};

use sortie_prefs::{Error, Prefs, Salvage, Slot, Storage};

const NAME: &str = "slot";

/// A storage of at most `quota` bytes in all.
#[derive(Clone)]
struct Memory {
    items: Arc<Mutex<BTreeMap<String, Vec<u8>>>>,
    quota: usize,
}

impl Storage for Memory {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.items.lock().unwrap().get(name).cloned())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut items = self.items.lock().unwrap();
        let others = items.iter().filter(|(other, _)| *other != name);
        let used: usize = others.map(|(_, bytes)| bytes.len()).sum();
        if used + bytes.len() > self.quota {
            return Err(ErrorKind::StorageFull.into());
        }
        items.insert(name.into(), bytes.into());
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.items
            .lock()
            .unwrap()
            .remove(name)
            .expect("the item is there");
        Ok(())
    }
}

impl Memory {
    fn new(quota: usize) -> Self {
        Self {
            items: Arc::default(),
            quota,
        }
    }

    fn slot(&self, name: &str) -> Slot {
        Slot::new(self.clone(), name)
    }

    fn tab(&self) -> Prefs {
        Prefs::open(self.slot(NAME)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        self.items.lock().unwrap().keys().cloned().collect()
    }
}

#[test]
fn a_slot_screen_looks_copies_switches_and_deletes() {
    let storage = Memory::new(1000);
    let slots = ["1", "2", "3"].map(|name| storage.slot(name));
    let turn_in = |slot: &Slot| match Prefs::open_read_only(slot) {
        Ok(prefs) => prefs.get::<u8>("turn"),
        Err(Error::Io { cause, .. }) if cause.kind() == ErrorKind::NotFound => None,
        Err(error) => panic!("{error}"),
    };

    let mut game = Prefs::open(&slots[0]).unwrap();
    game.set("turn", 1);
    game.save_in_background().wait().unwrap();
    game.copy_to(&slots[1]).unwrap();
    assert_eq!(slots.each_ref().map(turn_in), [Some(1), Some(1), None]);

    game.set("turn", 2);
    game.switch_to(&slots[2]).unwrap();
    game.set("turn", 3);
    drop(game);
    Prefs::delete(&slots[1]).unwrap();
    Prefs::delete(&slots[1]).unwrap();
    assert_eq!(slots.each_ref().map(turn_in), [Some(1), None, Some(3)]);
}

#[test]
fn copies_are_listed_past_a_deleted_one_and_go_with_their_slot() {
    let storage = Memory::new(1000);
    let slot = storage.slot(NAME);
    for junk in [b"one", b"two", b"one", b"six"] {
        storage.write(NAME, junk).unwrap();
        let copy = Prefs::in_memory().copy_to(&slot).unwrap().conflict.unwrap();
        let name = copy.path().to_str().unwrap();
        assert_eq!(storage.read(name).unwrap().unwrap(), junk);
    }
    let copies = Prefs::conflicts(&slot).unwrap();
    assert_eq!(copies.len(), 3);
    Prefs::delete(&copies[0]).unwrap();
    Prefs::delete(&copies[1]).unwrap();
    assert_eq!(Prefs::conflicts(&slot).unwrap(), copies[2..]);

    Prefs::delete(&slot).unwrap();
    assert_eq!(storage.names(), [""; 0]);
}

#[test]
fn a_value_that_did_not_load_is_kept_before_it_is_overwritten() {
    let storage = Memory::new(1000);
    storage.tab().set("gold", "plenty");
    let mut prefs = storage.tab();
    let gold: u32 = prefs.load_or_default("gold").unwrap_or_default();
    prefs.set("gold", gold);
    let backup = prefs.save().unwrap().backup.unwrap();
    assert_eq!(
        Prefs::open_read_only(backup).unwrap().get("gold"),
        Some("plenty")
    );
}

#[test]
fn a_save_of_equal_values_writes_an_item_that_is_gone_and_leaves_another_tabs() {
    let storage = Memory::new(1000);
    let mut prefs = storage.tab();
    prefs.set("n", 1);
    prefs.save().unwrap();
    for junk in [None, Some(b"junk")] {
        match junk {
            Some(junk) => storage.write(NAME, junk).unwrap(),
            None => storage.remove(NAME).unwrap(),
        }
        prefs.set("n", 1);
        assert_eq!(prefs.save().unwrap().conflict.is_some(), junk.is_some());
        assert_eq!(storage.tab().get("n"), Some(1));
    }

    storage.tab().set("n", 2);
    prefs.set("n", 1);
    assert!(prefs.save().unwrap().left_other_save);
    assert_eq!(storage.tab().get("n"), Some(2));
}

#[test]
fn salvage_keeps_a_damaged_item_and_lets_the_game_go_on() {
    // Two of the longer one do not fit.
    for damaged in [
        b"sortie-prefs 1 \0\0\0\0\x01n\x02\x04\x02".to_vec(),
        vec![b'x'; 60],
    ] {
        let storage = Memory::new(100);
        storage.write(NAME, &damaged).unwrap();
        storage.write("slot.damaged-1", b"older").unwrap();
        let (mut prefs, report) = Prefs::salvage(storage.slot(NAME)).unwrap();
        assert_eq!(report.copy, Some("slot.damaged-2".into()));
        assert_eq!(storage.read("slot.damaged-2").unwrap(), Some(damaged));
        prefs.set("n", 1);
        drop(prefs);
        assert_eq!(storage.tab().get("n"), Some(1));

        let (_, second_report) = Prefs::salvage(storage.slot(NAME)).unwrap();
        assert_eq!(second_report, Salvage::default());
    }
}

#[test]
fn salvage_leaves_an_item_that_is_newer_or_has_no_room_for_a_copy() {
    for bytes in [b"sortie-prefs 3 ".to_vec(), vec![b'x'; 95]] {
        let storage = Memory::new(100);
        storage.write(NAME, &bytes).unwrap();
        assert!(Prefs::salvage(storage.slot(NAME)).is_err());
        assert_eq!(storage.read(NAME).unwrap(), Some(bytes));
    }
}

#[test]
fn a_full_storage_keeps_the_old_state_and_the_changes() {
    let storage = Memory::new(100);
    let mut prefs = storage.tab();
    prefs.set("n", 1);
    prefs.save().unwrap();
    prefs.set("n", 2);
    prefs.set("big", [0; 100]);
    assert!(matches!(prefs.save(), Err(Error::Io { .. })));
    assert_eq!(storage.tab().get("n"), Some(1));
    prefs.remove("big");
    prefs.save().unwrap();
    assert_eq!(storage.tab().get("n"), Some(2));
}

#[test]
fn one_tab_does_not_overwrite_another() {
    let storage = Memory::new(100);
    let mut first = storage.tab();
    let mut second = storage.tab();
    first.set("n", 1);
    first.save().unwrap();
    second.set("n", 2);
    assert!(matches!(second.close(), Err(Error::InUse { .. })));
    assert_eq!(storage.tab().get("n"), Some(1));
}

/// A storage whose every write lands, and which then does `after`.
struct Unreliable {
    memory: Memory,
    after: fn() -> io::Result<()>,
}

impl Storage for Unreliable {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        self.memory.read(name)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.memory.write(name, bytes)?;
        (self.after)()
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.memory.remove(name)
    }
}

#[test]
fn a_write_that_landed_and_failed_is_not_taken_for_another_tabs() {
    let memory = Memory::new(100);
    let storage = Unreliable {
        memory: memory.clone(),
        after: || Err(ErrorKind::TimedOut.into()),
    };
    let mut prefs = Prefs::open(Slot::new(storage, NAME)).unwrap();
    for turn in 0..3 {
        prefs.set("n", turn);
        assert!(matches!(prefs.save(), Err(Error::Io { .. })));
        assert_eq!(memory.tab().get("n"), Some(turn));
    }
}

#[test]
fn a_storage_that_panics_in_the_background_gives_an_error() {
    let storage = Unreliable {
        memory: Memory::new(100),
        after: || panic!("the storage broke"),
    };
    let mut prefs = Prefs::open(Slot::new(storage, NAME)).unwrap();
    prefs.set("n", 1);
    let error = prefs.save_in_background().wait().unwrap_err();
    assert_eq!(error.to_string(), "slot: the storage panicked");
}

#[test]
fn bytes_with_any_change_or_cut_are_refused() {
    let mut prefs = Prefs::in_memory();
    prefs.store("range", &(1..2)).unwrap();
    let bytes = prefs.to_bytes().unwrap();
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 0x10;
        assert!(Prefs::from_bytes(changed).is_err(), "byte {at}");
        assert!(Prefs::from_bytes(&bytes[..at]).is_err(), "cut at {at}");
    }
}

#[test]
fn prefs_from_bytes_save_only_once_they_have_a_slot() {
    let storage = Memory::new(100);
    let mut prefs = Prefs::from_bytes(Prefs::in_memory().to_bytes().unwrap()).unwrap();
    prefs.set("n", 1);
    assert!(matches!(prefs.save(), Err(Error::ReadOnly { .. })));
    prefs.switch_to(storage.slot(NAME)).unwrap();
    prefs.set("m", 2);
    prefs.close().unwrap();
    assert!(storage.tab().keys().eq(["m", "n"]));
}

#[test]
fn a_switch_to_the_own_slot_does_not_lose_another_tabs_save() {
    let storage = Memory::new(1000);
    let slot = storage.slot(NAME);
    let mut prefs = Prefs::open(&slot).unwrap();
    storage.tab().set("n", 2);
    prefs.set("n", 1);
    assert!(matches!(prefs.switch_to(&slot), Err(Error::InUse { .. })));

    let copy = prefs
        .switch_to(storage.slot(NAME))
        .unwrap()
        .conflict
        .unwrap();
    assert_eq!(Prefs::open_read_only(copy).unwrap().get("n"), Some(2));
    prefs.set("n", 3);
    assert_eq!(prefs.switch_to(storage.slot(NAME)).unwrap().conflict, None);
}
