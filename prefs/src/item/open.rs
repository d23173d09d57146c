//! Opens, salvages and deletes an item.

use std::io::{self, ErrorKind};

use super::copies;
use super::writer::Writer;
use crate::copy_kind::CopyKind;
use crate::destination::{Destination, ReadOnly};
use crate::journal::Journal;
use crate::slot::Item;
use crate::{Error, Salvage, Slot, bytes};

/// A missing item opens empty, and is written by the first save.
pub(crate) fn open(item: &Item) -> Result<Destination, Error> {
    let found = read(item)?;
    let records = match &found {
        Some(found) => bytes::parse(found, item.path())?.to_vec(),
        None => Vec::new(),
    };
    Ok(writing_to(item, records, found))
}

pub(crate) fn open_read_only(item: &Item) -> Result<Destination, Error> {
    let path = item.path();
    let Some(found) = read(item)? else {
        return Err(Error::from_io(path)(ErrorKind::NotFound.into()));
    };
    let records = bytes::parse(&found, path)?;
    Ok(Destination::new(
        path,
        Journal::new(records.to_vec()),
        ReadOnly,
    ))
}

/// As [`open`], but what does not open is kept as a conflict copy, and then counts as empty.
pub(crate) fn open_to_replace(item: &Item) -> Result<Destination, Error> {
    let Some(found) = read(item)? else {
        return Ok(writing_to(item, Vec::new(), None));
    };
    if let Ok(records) = bytes::parse(&found, item.path()) {
        return Ok(writing_to(item, records.to_vec(), Some(found)));
    }
    let copy =
        copies::keep(item, CopyKind::Conflict, &found).map_err(Error::from_io(item.path()))?;
    let mut destination = writing_to(item, Vec::new(), Some(found));
    destination.report.conflict = Some(copy.into_slot());
    Ok(destination)
}

/// Moves a damaged item aside, and opens an empty one. One checksum covers all of an item, so no
/// part of it can be trusted.
pub(crate) fn salvage(item: &Item) -> Result<(Destination, Salvage), Error> {
    let mut report = Salvage::default();
    if let Some(found) = read(item)?
        && let Err(Error::Damaged { .. } | Error::NotPrefs { .. }) =
            bytes::parse(&found, item.path())
    {
        let copy = move_aside(item, &found).map_err(Error::from_io(item.path()))?;
        report.copy = Some(copy.name.into());
        report.lost.push(0..found.len() as u64);
    }
    Ok((open(item)?, report))
}

/// Keeps the item's damaged bytes in a copy, and empties the item.
fn move_aside(item: &Item, damaged: &[u8]) -> io::Result<Item> {
    // Copy, then empty, so that the bytes are never only in memory if there is room for both.
    let first_try = copies::keep(item, CopyKind::Damaged, damaged);
    let is_full = first_try
        .as_ref()
        .is_err_and(|error| error.kind() == ErrorKind::StorageFull);
    if !is_full {
        let copy = first_try?;
        item.storage.write(&item.name, &bytes::format(&[]))?;
        return Ok(copy);
    }

    // There may be room once the item is empty. Failing that, the damaged bytes go back.
    item.storage.write(&item.name, &bytes::format(&[]))?;
    let second_try = copies::keep(item, CopyKind::Damaged, damaged);
    if second_try.is_err() {
        let _ = item.storage.write(&item.name, damaged);
    }
    second_try
}

pub(crate) fn conflicts(item: &Item) -> io::Result<Vec<Slot>> {
    let copies = copies::list(item, CopyKind::Conflict)?;
    Ok(copies
        .into_iter()
        .map(|copy| copy.item.into_slot())
        .collect())
}

/// Removes the item last, so that a slot that looks deleted has nothing left beside it.
pub(crate) fn delete(item: &Item) -> io::Result<()> {
    for kind in CopyKind::ALL {
        // The newest goes first, so that a failure leaves no gap.
        for copy in copies::list(item, kind)?.iter().rev() {
            // The game may have opened a copy, which then has copies of its own.
            delete(&copy.item)?;
        }
    }
    for name in [&copies::note_name(item), &item.name] {
        if item.storage.read(name)?.is_some() {
            item.storage.remove(name)?;
        }
    }
    Ok(())
}

fn read(item: &Item) -> Result<Option<Vec<u8>>, Error> {
    item.storage
        .read(&item.name)
        .map_err(Error::from_io(item.path()))
}

/// `found` is the item's bytes as they were read, and `records` is what they hold.
fn writing_to(item: &Item, records: Vec<u8>, found: Option<Vec<u8>>) -> Destination {
    let writer = Writer::new(item.clone(), found);
    let mut destination = Destination::new(item.path(), Journal::new(records), writer);
    destination.own_slot = Some(item.clone().into_slot());
    destination
}
