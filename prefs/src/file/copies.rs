//! Numbered copies of a file, kept beside it before it is overwritten.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use super::os;
use crate::copy_kind::CopyKind;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NumberedCopy {
    number: u32,
    pub(super) path: PathBuf,
}

/// Where a copy of `path` is written before it gets its number, so that a listed one is whole.
pub(super) fn temporary_path(path: &Path) -> PathBuf {
    path.with_added_extension("sortie-copy")
}

/// The copies of one kind, oldest first.
pub(super) fn list(path: &Path, kind: CopyKind) -> io::Result<Vec<NumberedCopy>> {
    let Some(entries) = os::if_found(fs::read_dir(os::folder_of(path)))? else {
        return Ok(Vec::new());
    };

    let prefix = path.with_added_extension(kind.label());
    let mut copies = Vec::new();
    for entry in entries {
        let neighbour = path.with_file_name(entry?.file_name());
        if let Some(number) = number_after(&prefix, &neighbour) {
            copies.push(NumberedCopy {
                number,
                path: neighbour,
            });
        }
    }
    copies.sort();
    Ok(copies)
}

/// The number that `path` ends with, if it is just `prefix` and a number.
fn number_after(prefix: &Path, path: &Path) -> Option<u32> {
    let prefix = prefix.as_os_str().as_encoded_bytes();
    let path = path.as_os_str().as_encoded_bytes();
    let digits = path.strip_prefix(prefix)?;
    str::from_utf8(digits).ok()?.parse().ok()
}

/// Keeps `contents` as a copy of `path`, durably, and gives the copy's path. If a copy of that kind
/// has the same contents already, there is no new one.
pub(super) fn keep(path: &Path, kind: CopyKind, contents: impl Read) -> io::Result<PathBuf> {
    let result = write_and_rename(path, kind, contents);
    if result.is_err() {
        let _ = fs::remove_file(temporary_path(path));
    }
    result
}

/// Writes the temporary file, syncs it and closes it.
fn write_temporary(path: &Path, mut contents: impl Read) -> io::Result<()> {
    let mut file = os::create_like(&temporary_path(path), path)?;
    io::copy(&mut contents, &mut file)?;
    os::sync(&file)
}

fn write_and_rename(path: &Path, kind: CopyKind, contents: impl Read) -> io::Result<PathBuf> {
    // Sync, then rename, so that a crash leaves no numbered copy that is not whole.
    write_temporary(path, contents)?;

    let temporary = temporary_path(path);
    let copy = choose_name(&temporary, path, kind)?;
    os::rename(&temporary, &copy)?;
    os::sync_folder_of(&copy)?;
    Ok(copy)
}

/// The name of the copy that is equal to the file `new_copy`, or else the next free one.
fn choose_name(new_copy: &Path, path: &Path, kind: CopyKind) -> io::Result<PathBuf> {
    let mut highest_number = 0;
    for copy in list(path, kind)? {
        if have_equal_contents(new_copy, &copy.path).unwrap_or(false) {
            return Ok(copy.path);
        }
        highest_number = copy.number;
    }

    let mut number = u64::from(highest_number) + 1;
    loop {
        let name = path.with_added_extension(format!("{}{number}", kind.label()));
        // A link that leads nowhere has its name too.
        if name.symlink_metadata().is_err() {
            return Ok(name);
        }
        number += 1;
    }
}

fn have_equal_contents(left: &Path, right: &Path) -> io::Result<bool> {
    if left.metadata()?.len() != right.metadata()?.len() {
        return Ok(false);
    }
    let left_bytes = BufReader::new(File::open(left)?).bytes().map(Result::ok);
    let right_bytes = BufReader::new(File::open(right)?).bytes().map(Result::ok);
    Ok(left_bytes.eq(right_bytes))
}
