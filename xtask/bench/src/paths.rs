//! What lies beside the benchmark binary: its scratch folders, and the program `sortie-bundle`.

use std::env::current_exe;
use std::process::Command;

use tempfile::TempDir;

/// An empty folder, which is removed on drop.
///
/// It lies beside this binary, and so on a real disk. The system's temporary folder may be in
/// memory, where a sync is free.
pub fn scratch() -> TempDir {
    let binary = current_exe().unwrap();
    TempDir::with_prefix_in("scratch-", binary.parent().unwrap()).unwrap()
}

/// The release build of the program `sortie-bundle`, which `cargo xtask bench scale` makes.
pub fn sortie_bundle() -> Command {
    let binary = current_exe().unwrap();
    Command::new(binary.with_file_name("sortie-bundle"))
}
