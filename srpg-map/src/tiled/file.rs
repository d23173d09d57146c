//! Reading a map's files, and the paths between them.

use std::{string::String, vec::Vec};

use super::error::{Cause, Error, Result};

pub(super) const SEPARATORS: [char; 2] = ['/', '\\'];

/// A map, a tileset or a template.
pub(super) struct File {
    /// Its path as the game knows it.
    pub path: String,
    /// Its path from the map's folder.
    pub from_map: String,
    pub text: String,
}

impl File {
    /// Reads the file at a path from the map's folder, with the game's function.
    pub fn open<Bytes: AsRef<[u8]>, E: Into<Cause>>(
        map_path: &str,
        from_map: &str,
        read: impl FnOnce(&str) -> Result<Bytes, E>,
    ) -> Result<Self> {
        let path = resolve(map_path, from_map);
        let bytes = read(&path).map_err(|cause| Error::new(&path, None, cause))?;
        // This also reads UTF-16 that starts with a byte order mark.
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes.as_ref());
        if is_malformed {
            let cause = "it is not UTF-8: save it again from Tiled";
            return Err(Error::new(&path, None, cause));
        }
        Ok(Self {
            path,
            from_map: from_map.into(),
            text: text.into(),
        })
    }

    /// An error that is on no one line.
    pub fn error(&self, cause: impl Into<Cause>) -> Error {
        Error::new(&self.path, None, cause)
    }

    /// An error on a `line`, counted from 1, of a `slice` of the file's text.
    pub fn error_on(&self, slice: &str, line: usize, cause: impl Into<Cause>) -> Error {
        let slice_start = slice.as_ptr().addr() - self.text.as_ptr().addr();
        let lines_before = self.text[..slice_start].matches('\n').count();
        Error::new(&self.path, Some(lines_before + line), cause)
    }
}

/// Follows a `path` that is written in the file at `base`. The result is as an archive would list
/// it: with `/`, and without needless `.` and `..`. An empty path, an absolute one and a URL stay
/// as they are.
pub(super) fn resolve(base: &str, path: &str) -> String {
    let first_part = path.split(SEPARATORS).next().unwrap_or_default();
    if first_part.is_empty() || first_part.ends_with(':') {
        return path.into();
    }
    let folder = base.trim_end_matches(|letter| !SEPARATORS.contains(&letter));
    let joined = [folder, path].concat();

    let mut parts: Vec<&str> = Vec::new();
    for part in joined.split(SEPARATORS) {
        let previous = parts.last().copied();
        match part {
            "." => {}
            // `..` undoes a folder's name. It cannot undo the root, or another `..`.
            ".." if !matches!(previous, None | Some("" | "..")) => {
                parts.pop();
            }
            // A doubled separator counts only at the start of a path.
            "" if !matches!(previous, None | Some("")) => {}
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
