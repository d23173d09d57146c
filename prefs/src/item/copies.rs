//! Numbered copies of an item, kept beside it before it is overwritten.
//!
//! A storage cannot list its names. So the copies are found by counting up from 1 until a number is
//! free. Deleting a copy leaves a gap, so from the second copy on, the item `NAME.copies` notes how
//! far to count at least.

use std::io;

use crate::copy_kind::CopyKind;
use crate::slot::Item;

/// A note that claims more copies than this is damaged, and does not count.
const MAX_NOTED: u32 = 10_000;

pub(super) struct NumberedCopy {
    number: u32,
    pub(super) item: Item,
    bytes: Vec<u8>,
}

/// The copies of one kind, oldest first.
pub(super) fn list(item: &Item, kind: CopyKind) -> io::Result<Vec<NumberedCopy>> {
    let highest = noted_number(item)?;
    let mut copies = Vec::new();
    for number in 1.. {
        let copy = numbered(item, kind, number);
        match item.storage.read(&copy.name)? {
            Some(bytes) => copies.push(NumberedCopy {
                number,
                item: copy,
                bytes,
            }),
            None if number >= highest => break,
            None => {}
        }
    }
    Ok(copies)
}

/// Keeps `bytes` as a copy of `item`. If a copy of that kind has them already, there is no new one.
pub(super) fn keep(item: &Item, kind: CopyKind, bytes: &[u8]) -> io::Result<Item> {
    let mut number = 1;
    for copy in list(item, kind)? {
        if copy.bytes == bytes {
            return Ok(copy.item);
        }
        number = copy.number + 1;
    }

    // The note comes first, so that no copy is ever beyond it.
    if number > noted_number(item)? {
        item.storage
            .write(&note_name(item), number.to_string().as_bytes())?;
    }
    let copy = numbered(item, kind, number);
    item.storage.write(&copy.name, bytes)?;
    Ok(copy)
}

pub(super) fn note_name(item: &Item) -> String {
    format!("{}.copies", item.name)
}

/// The highest number that a copy may have after a gap. It is 1 if there is no note.
fn noted_number(item: &Item) -> io::Result<u32> {
    let note = item.storage.read(&note_name(item))?.unwrap_or_default();
    match String::from_utf8_lossy(&note).parse() {
        Ok(number) if number <= MAX_NOTED => Ok(number),
        _ => Ok(1),
    }
}

fn numbered(item: &Item, kind: CopyKind, number: u32) -> Item {
    Item {
        storage: item.storage.clone(),
        name: format!("{}.{}{number}", item.name, kind.label()),
    }
}
