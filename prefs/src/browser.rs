//! Saves to one item of a browser's `localStorage`, which is replaced whole or not at all.

use std::io;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::journal::{self, Journal};
use crate::storage::Storage;
use crate::{Error, Salvage, app};

/// An item is this, a version, a space, then in base64 a checksum and the records.
const MARK: &str = "sortie-prefs ";
const VERSION: u32 = 1;

/// `localStorage`, or a test's stand-in.
pub(crate) trait Items: Send + 'static {
    fn get(&self, name: &str) -> io::Result<Option<String>>;
    fn set(&self, name: &str, text: &str) -> io::Result<()>;
}

pub(crate) fn item_name(studio: &str, game: &str) -> String {
    format!("sortie-prefs/{}/{}", app::escape(studio), app::escape(game))
}

pub(crate) fn open(items: impl Items, name: &str) -> Result<Storage, Error> {
    let path = Path::new(name);
    // What this handle last read or wrote.
    let mut known = items.get(name).map_err(Error::at(path))?;
    let records = known.as_ref().map(|text| parse(text, path.into()));
    let journal = Journal::new(records.transpose()?.unwrap_or_default());
    let save = move |journal: &mut Journal, path: &Path| {
        if !journal.has_pending() {
            return Ok(());
        }
        let name = &path.to_string_lossy();
        // A page cannot hold a lock without waiting, so another tab is detected by its save.
        let current = items.get(name).map_err(Error::at(path))?;
        if current.is_some() && current != known {
            return Err(Error::InUse { path: path.into() });
        }
        let snapshot = journal.snapshot();
        let text = format(&snapshot);
        items.set(name, &text).map_err(Error::at(path))?;
        (known, *journal) = (Some(text), Journal::new(snapshot));
        Ok(())
    };
    Ok(Storage::new(path, journal, Box::new(save)))
}

/// Moves a damaged item aside, and opens an empty one. One checksum covers all of an item, so no
/// part of it can be trusted.
pub(crate) fn salvage(items: impl Items, name: &str) -> Result<(Storage, Salvage), Error> {
    let fail = Error::at(name.as_ref());
    let mut report = Salvage::default();
    if let Some(text) = items.get(name).map_err(fail)?
        && let Err(Error::Damaged { .. } | Error::NotPrefs { .. }) = parse(&text, name.into())
    {
        let mut names = (1..).map(|number| format!("{name}.damaged-{number}"));
        let is_free = |name: &String| !matches!(items.get(name), Ok(Some(_)));
        let copy = names.find(is_free).expect("some name is free");
        let kept = items.set(&copy, &text);
        items.set(name, &format(&[])).map_err(fail)?;
        // If there was no room for both, there is now. Failing that, the damaged item goes back.
        let kept = kept.or_else(|_| items.set(&copy, &text));
        kept.inspect_err(|_| drop(items.set(name, &text)))
            .map_err(fail)?;
        report.copy = Some(copy.into());
        report.lost.push(0..text.len() as u64);
    }
    Ok((open(items, name)?, report))
}

fn format(records: &[u8]) -> String {
    let body = [&crc32fast::hash(records).to_le_bytes()[..], records].concat();
    format!("{MARK}{VERSION} {}", BASE64_STANDARD.encode(body))
}

fn parse(text: &str, path: PathBuf) -> Result<Vec<u8>, Error> {
    let parts = text.strip_prefix(MARK).and_then(|t| t.split_once(' '));
    let body = match parts.map(|(version, body)| (version.parse(), body)) {
        Some((Ok(VERSION), body)) => BASE64_STANDARD.decode(body).unwrap_or_default(),
        Some((Ok(version @ 2..), _)) => return Err(Error::NewerFormat { path, version }),
        _ => return Err(Error::NotPrefs { path }),
    };
    let intact = body.split_first_chunk().filter(|&(checksum, records)| {
        *checksum == crc32fast::hash(records).to_le_bytes() && journal::count(records).is_some()
    });
    let records = intact.map(|(_, records)| records.to_vec());
    records.ok_or(Error::Damaged { path, offset: 0 })
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) mod local {
    use std::io::{self, ErrorKind};

    use web_sys::DomException;
    use web_sys::wasm_bindgen::{JsCast, JsValue};

    /// Holds no JavaScript object, since those are not `Send`.
    pub(crate) struct LocalStorage;

    impl super::Items for LocalStorage {
        fn get(&self, name: &str) -> io::Result<Option<String>> {
            storage()?.get_item(name).map_err(thrown)
        }

        fn set(&self, name: &str, text: &str) -> io::Result<()> {
            storage()?.set_item(name, text).map_err(thrown)
        }
    }

    fn storage() -> io::Result<web_sys::Storage> {
        let storage = web_sys::window().and_then(|window| window.local_storage().transpose());
        let missing = || io::Error::new(ErrorKind::Unsupported, "there is no localStorage here");
        storage.ok_or_else(missing)?.map_err(thrown)
    }

    fn thrown(error: JsValue) -> io::Error {
        match error.dyn_ref::<DomException>() {
            Some(e) if e.name() == "QuotaExceededError" => {
                io::Error::new(ErrorKind::StorageFull, "localStorage is full")
            }
            Some(e) => io::Error::other(format!("localStorage: {}", e.message())),
            None => io::Error::other(format!("localStorage: {error:?}")),
        }
    }
}

#[cfg(test)]
mod tests {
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
            let others = items.iter().filter(|item| item.0 != name);
            if others.map(|item| item.1.len()).sum::<usize>() + text.len() > 100 {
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
            assert_eq!(salvage(items, NAME).unwrap().1, Salvage::default());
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
        let (mut first, mut second) = (storage.tab().unwrap(), storage.tab().unwrap());
        first.set("n", 1);
        first.save().unwrap();
        second.set("n", 2);
        assert!(matches!(second.close(), Err(Error::InUse { .. })));
        assert_eq!(storage.tab().unwrap().get("n"), Some(1));
    }
}
