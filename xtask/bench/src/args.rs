//! The command line of every benchmark binary, and the folder that it works in.

use std::{env::current_exe, path::PathBuf, process::Command};

use clap::Parser;
use tempfile::TempDir;

#[derive(Parser)]
struct Args {
    /// Run only what has a name that starts with this.
    #[arg(default_value = "")]
    prefix: String,
    /// Two releases of a game's assets.
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"])]
    assets: Vec<PathBuf>,
}

pub(crate) fn is_selected(name: &str) -> bool {
    name.starts_with(&Args::parse().prefix)
}

/// The folders given with `--assets`.
pub fn assets() -> Option<[PathBuf; 2]> {
    Args::parse().assets.try_into().ok()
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
