//! The arguments of every benchmark binary, `[PREFIX [OLD NEW]]`, and the folder that it works in.

use std::env::{args, args_os, current_exe};
use std::{path::PathBuf, process::Command};

use tempfile::TempDir;

pub fn is_selected(name: &str) -> bool {
    name.starts_with(&args().nth(1).unwrap_or_default())
}

/// Two releases of a game's assets, if they were given.
pub fn assets() -> Option<[PathBuf; 2]> {
    Some([args_os().nth(2)?.into(), args_os().nth(3)?.into()])
}

/// An empty folder, removed on drop. It lies beside this binary and so on a real disk: the system's
/// temporary folder may be in memory, where a sync is free.
pub fn scratch() -> TempDir {
    TempDir::with_prefix_in("scratch-", current_exe().unwrap().parent().unwrap()).unwrap()
}

/// The release build of the program `sortie-bundle`, which `cargo xtask bench scale` makes.
pub fn sortie_bundle() -> Command {
    Command::new(current_exe().unwrap().with_file_name("sortie-bundle"))
}
