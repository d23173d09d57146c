//! Numbered copies of a file, kept beside it before it is overwritten.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use super::os;

/// A copy's name is the file's, a dot, one of these, and a number.
pub(super) const CONFLICT: &str = "conflict-";
pub(super) const DAMAGED: &str = "damaged-";
/// A copy is written under this temporary name, so that a listed one is always whole.
pub(super) const TEMPORARY: &str = "sortie-copy";

/// The numbers and paths of the copies of one kind, oldest first.
pub(super) fn list(path: &Path, kind: &str) -> io::Result<Vec<(u32, PathBuf)>> {
    let prefix = path.with_added_extension(kind);
    let number = |copy: &Path| {
        let bytes = copy.as_os_str().as_encoded_bytes();
        let digits = bytes.strip_prefix(prefix.as_os_str().as_encoded_bytes())?;
        str::from_utf8(digits).ok()?.parse().ok()
    };
    let entries = os::if_found(fs::read_dir(os::folder_of(path)))?;
    let mut copies = Vec::new();
    for entry in entries.into_iter().flatten() {
        let copy = path.with_file_name(entry?.file_name());
        copies.extend(number(&copy).map(|number| (number, copy)));
    }
    copies.sort();
    Ok(copies)
}

/// Keeps `contents` as a copy of `path`, durably, unless a copy of that kind has them already.
pub(super) fn keep(path: &Path, kind: &str, mut contents: impl Read) -> io::Result<PathBuf> {
    let temporary = path.with_added_extension(TEMPORARY);
    let written = os::create_like(&temporary, path)
        .and_then(|mut file| io::copy(&mut contents, &mut file).and_then(|_| os::sync(&file)));
    let kept = written.and_then(|()| {
        let copy = name_for(&temporary, path, kind)?;
        os::rename(&temporary, &copy)?;
        os::sync_folder_of(&copy).map(|()| copy)
    });
    kept.inspect_err(|_| drop(fs::remove_file(&temporary)))
}

/// The name of the copy that is equal to `new`, or else the next free one.
fn name_for(new: &Path, path: &Path, kind: &str) -> io::Result<PathBuf> {
    let mut last = 0;
    for (number, copy) in list(path, kind)? {
        if are_equal(new, &copy).unwrap_or(false) {
            return Ok(copy);
        }
        last = number;
    }
    let name = |number| path.with_added_extension(format!("{kind}{number}"));
    let free = (u64::from(last) + 1..).map(name).find(|n| !n.exists());
    Ok(free.expect("some name is free"))
}

fn are_equal(a: &Path, b: &Path) -> io::Result<bool> {
    let bytes = |path| File::open(path).map(|file| BufReader::new(file).bytes().map(Result::ok));
    Ok(a.metadata()?.len() == b.metadata()?.len() && bytes(a)?.eq(bytes(b)?))
}
