//! Reading a map's files, and the paths between them.

use std::{format, string::String, vec::Vec};

use super::error::{Cause, Error, Result};

/// Gives the text of the file at a path.
type Read<'a> = &'a mut dyn FnMut(&str) -> Result<String, Cause>;

/// A map, a tileset or a template.
pub(super) struct File {
    /// Its path as the game knows it.
    pub path: String,
    /// Its path from the map's folder. The map's own is empty.
    pub from_map: String,
    pub text: String,
}

impl File {
    /// Reads the file at a path from the folder of the `map`, or the map if that path is empty.
    pub fn open(map: &str, from_map: &str, read: Read<'_>) -> Result<Self> {
        let path = normalise(&match from_map {
            "" => map.into(),
            _ => resolve(map, from_map),
        });
        Ok(Self {
            text: read(&path).map_err(|cause| Error::new(&path, None, cause))?,
            from_map: from_map.into(),
            path,
        })
    }

    /// An error on a `line`, counted from 1, of a `slice` of the file's text.
    pub fn error_on(&self, slice: &str, line: usize, cause: impl Into<Cause>) -> Error {
        let before = &self.text[..slice.as_ptr().addr() - self.text.as_ptr().addr()];
        Error::new(&self.path, Some(before.matches('\n').count() + line), cause)
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<String, Cause> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into()),
        _ => Err("it is not UTF-8: save it again from Tiled".into()),
    }
}

/// Follows a `path` that is written in the file at `base`. An empty path, an absolute one and a
/// URL stay as they are.
pub(super) fn resolve(base: &str, path: &str) -> String {
    let first = path.split(['/', '\\']).next().unwrap_or_default();
    if first.is_empty() || first.ends_with(':') {
        return path.into();
    }
    let folder = base.trim_end_matches(|letter| !matches!(letter, '/' | '\\'));
    normalise(&format!("{folder}{path}"))
}

/// Writes a path as an archive would list it: with `/`, and without needless `.` and `..`.
fn normalise(path: &str) -> String {
    let mut parts = Vec::<&str>::new();
    for part in path.split(['/', '\\']).filter(|&part| part != ".") {
        if part == ".." && parts.last().is_some_and(|last| !["", ".."].contains(last)) {
            parts.pop();
        } else if !part.is_empty() || parts.last().is_none_or(|last| last.is_empty()) {
            parts.push(part);
        }
    }
    parts.join("/")
}
