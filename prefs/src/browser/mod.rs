//! Saves to one item of a browser's `localStorage`, which is replaced whole or not at all.

mod items;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod local_storage;
#[cfg(test)]
mod tests;
mod text;

use std::io;
use std::path::Path;

use self::items::Items;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) use self::local_storage::LocalStorage;
use crate::journal::Journal;
use crate::storage::{Backend, Storage};
use crate::{Error, Salvage, app};

pub(crate) fn item_name(studio: &str, game: &str) -> String {
    format!("sortie-prefs/{}/{}", app::escape(studio), app::escape(game))
}

pub(crate) fn open(items: impl Items, name: &str) -> Result<Storage, Error> {
    let path = Path::new(name);
    let known_text = items.get(name).map_err(Error::from_io(path))?;
    let records = match &known_text {
        Some(text) => text::parse(text, path)?,
        None => Vec::new(),
    };
    let writer = ItemWriter {
        items,
        name: name.into(),
        known_text,
    };
    Ok(Storage::new(path, Journal::new(records), writer))
}

struct ItemWriter<I> {
    items: I,
    name: String,
    /// What this handle last read or wrote. `None` if there was no item.
    known_text: Option<String>,
}

impl<I: Items> Backend for ItemWriter<I> {
    fn save(&mut self, journal: &mut Journal, path: &Path) -> Result<(), Error> {
        if !journal.has_pending() {
            return Ok(());
        }
        let io_error = Error::from_io(path);

        // A page cannot hold a lock without waiting, so another tab is detected by its save.
        let current_text = self.items.get(&self.name).map_err(io_error)?;
        if current_text.is_some() && current_text != self.known_text {
            return Err(Error::InUse { path: path.into() });
        }

        let snapshot = journal.snapshot();
        let new_text = text::format(&snapshot);
        self.items.set(&self.name, &new_text).map_err(io_error)?;

        self.known_text = Some(new_text);
        *journal = Journal::new(snapshot);
        Ok(())
    }
}

/// Moves a damaged item aside, and opens an empty one. One checksum covers all of an item, so no
/// part of it can be trusted.
pub(crate) fn salvage(items: impl Items, name: &str) -> Result<(Storage, Salvage), Error> {
    let path = Path::new(name);
    let io_error = Error::from_io(path);

    let mut report = Salvage::default();
    if let Some(text) = items.get(name).map_err(io_error)?
        && let Err(Error::Damaged { .. } | Error::NotPrefs { .. }) = text::parse(&text, path)
    {
        let copy_name = move_aside(&items, name, &text).map_err(io_error)?;
        report.copy = Some(copy_name.into());
        report.lost.push(0..text.len() as u64);
    }

    let storage = open(items, name)?;
    Ok((storage, report))
}

/// Keeps the item's damaged text under a new name, which it gives, and empties the item.
fn move_aside(items: &impl Items, name: &str, damaged: &str) -> io::Result<String> {
    let copy_name = free_copy_name(items, name);

    // Copy, then empty, so that the text is never only in memory if there is room for both.
    let is_copied = items.set(&copy_name, damaged).is_ok();
    items.set(name, &text::format(&[]))?;
    if is_copied {
        return Ok(copy_name);
    }

    // There was no room for both, but there may be now. Failing that, the damaged text goes back.
    if let Err(error) = items.set(&copy_name, damaged) {
        let _ = items.set(name, damaged);
        return Err(error);
    }
    Ok(copy_name)
}

fn free_copy_name(items: &impl Items, name: &str) -> String {
    let mut number = 1;
    loop {
        let copy_name = format!("{name}.damaged-{number}");
        let is_taken = matches!(items.get(&copy_name), Ok(Some(_)));
        if !is_taken {
            return copy_name;
        }
        number += 1;
    }
}
