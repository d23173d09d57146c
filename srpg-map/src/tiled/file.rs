//! Reading a map's files, and the paths between them.

use std::{string::String, vec::Vec};

use super::error::{Cause, Error, Result};

pub(super) const SEPARATORS: [char; 2] = ['/', '\\'];

/// Gives the bytes of the file at a path.
type Read<'a, Bytes> = &'a mut dyn FnMut(&str) -> Result<Bytes, Cause>;

/// A map, a tileset or a template.
pub(super) struct File {
    /// Its path as the game knows it.
    pub path: String,
    /// Its path from the map's folder.
    pub from_map: String,
    pub text: String,
}

impl File {
    /// Reads the file at a path from the folder of the `map`, with the game's function.
    pub fn open<B: AsRef<[u8]>>(map: &str, from_map: &str, read: Read<'_, B>) -> Result<Self> {
        let path = resolve(map, from_map);
        let fail = |cause| Error::new(&path, None, cause);
        let bytes = read(&path).map_err(fail)?;
        let (text, _, false) = encoding_rs::UTF_8.decode(bytes.as_ref()) else {
            return Err(fail("it is not UTF-8: save it again from Tiled".into()));
        };
        let (from_map, text) = (from_map.into(), text.into());
        Ok(Self {
            path,
            from_map,
            text,
        })
    }

    /// An error on a `line`, counted from 1, of a `slice` of the file's text.
    pub fn error_on(&self, slice: &str, line: usize, cause: impl Into<Cause>) -> Error {
        let before = &self.text[..slice.as_ptr().addr() - self.text.as_ptr().addr()];
        Error::new(&self.path, Some(before.matches('\n').count() + line), cause)
    }
}

/// Follows a `path` that is written in the file at `base`. The result is as an archive would list
/// it: with `/`, and without needless `.` and `..`. An empty path, an absolute one and a URL stay
/// as they are.
pub(super) fn resolve(base: &str, path: &str) -> String {
    let first = path.split(SEPARATORS).next().unwrap_or_default();
    if first.is_empty() || first.ends_with(':') {
        return path.into();
    }
    let folder = base.trim_end_matches(|letter| !SEPARATORS.contains(&letter));
    let (whole, mut parts) = ([folder, path].concat(), Vec::<&str>::new());
    for part in whole.split(SEPARATORS) {
        match (parts.last(), part) {
            (Some(&last), "..") if !matches!(last, "" | "..") => _ = parts.pop(),
            (Some(&last), "") if !last.is_empty() => {}
            (_, ".") => {}
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
