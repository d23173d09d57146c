//! Saving to an item, on a stand-in for `localStorage`.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::*;
use crate::Prefs;

const NAME: &str = "sortie-prefs/Studio/a%2Fb";

/// Items of at most 100 characters in all.
#[derive(Clone, Default)]
struct Small(Arc<Mutex<BTreeMap<String, String>>>);

impl Items for Small {
    fn get(&self, name: &str) -> io::Result<Option<String>> {
        Ok(self.0.lock().unwrap().get(name).cloned())
    }

    fn set(&self, name: &str, text: &str) -> io::Result<()> {
        let mut items = self.0.lock().unwrap();
        let others = items.iter().filter(|(other, _)| *other != name);
        let used: usize = others.map(|(_, text)| text.len()).sum();
        if used + text.len() > 100 {
            return Err(io::ErrorKind::StorageFull.into());
        }
        items.insert(name.into(), text.into());
        Ok(())
    }
}

impl Small {
    fn holding(text: &str) -> Self {
        let items = Self::default();
        items.set(NAME, text).unwrap();
        items
    }

    fn tab(&self) -> Result<Prefs, Error> {
        open(self.clone(), &item_name("Studio", "a/b")).map(Prefs::new)
    }
}

#[test]
fn salvage_keeps_a_damaged_item_and_lets_the_game_go_on() {
    // Two of the longer one do not fit.
    for damaged in ["sortie-prefs 1 AAAAAAFuAgQC".into(), "x".repeat(60)] {
        let items = Small::holding(&damaged);
        items.set(&format!("{NAME}.damaged-1"), "older").unwrap();
        let (storage, report) = salvage(items.clone(), NAME).unwrap();
        let copy = format!("{NAME}.damaged-2");
        assert_eq!(report.copy, Some(copy.clone().into()));
        assert_eq!(items.get(&copy).unwrap(), Some(damaged));
        Prefs::new(storage).set("n", 1);
        assert_eq!(items.tab().unwrap().get("n"), Some(1));

        let (_, second_report) = salvage(items, NAME).unwrap();
        assert_eq!(second_report, Salvage::default());
    }
}

#[test]
fn salvage_leaves_an_item_that_is_newer_or_has_no_room_for_a_copy() {
    for text in ["sortie-prefs 2 ".into(), "x".repeat(95)] {
        let items = Small::holding(&text);
        assert!(salvage(items.clone(), NAME).is_err());
        assert_eq!(items.get(NAME).unwrap(), Some(text));
    }
}

#[test]
fn the_first_format_opens_and_others_are_named() {
    let open = |text| Small::holding(text).tab();
    assert_eq!(
        open("sortie-prefs 1 2y5dqQFuAgQC").unwrap().get("n"),
        Some(1)
    );
    assert!(matches!(
        open("sortie-prefs 1 AAAAAAFuAgQC"),
        Err(Error::Damaged { .. })
    ));
    assert!(matches!(
        open("sortie-prefs 2 "),
        Err(Error::NewerFormat { version: 2, .. })
    ));
    assert!(matches!(open("{}"), Err(Error::NotPrefs { .. })));
}

#[test]
fn a_full_storage_keeps_the_old_state_and_the_changes() {
    let storage = Small::default();
    let mut prefs = storage.tab().unwrap();
    prefs.set("n", 1);
    prefs.save().unwrap();
    prefs.set("n", 2);
    prefs.set("big", [0; 100]);
    assert!(matches!(prefs.save(), Err(Error::Io { .. })));
    assert_eq!(storage.tab().unwrap().get("n"), Some(1));
    prefs.remove("big");
    prefs.save().unwrap();
    assert_eq!(storage.tab().unwrap().get("n"), Some(2));
}

#[test]
fn one_tab_does_not_overwrite_another() {
    let storage = Small::default();
    let mut first = storage.tab().unwrap();
    let mut second = storage.tab().unwrap();
    first.set("n", 1);
    first.save().unwrap();
    second.set("n", 2);
    assert!(matches!(second.close(), Err(Error::InUse { .. })));
    assert_eq!(storage.tab().unwrap().get("n"), Some(1));
}
