//! The arguments of every benchmark binary: `[PREFIX [OLD NEW]]`.

use std::env;

use crate::content::ReleaseFolders;

/// Whether the command line asks for the row or bound with this name.
pub fn is_selected(name: &str) -> bool {
    let prefix = env::args().nth(1).unwrap_or_default();
    name.starts_with(&prefix)
}

/// Two releases of a game's assets, if they were given.
pub fn assets() -> Option<ReleaseFolders> {
    let old = env::args_os().nth(2)?;
    let new = env::args_os().nth(3)?;
    Some(ReleaseFolders {
        old: old.into(),
        new: new.into(),
    })
}
