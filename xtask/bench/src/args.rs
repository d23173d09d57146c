//! The command line of every benchmark binary, and the folder that it works in.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use clap::Parser;
use tempfile::TempDir;

#[derive(Parser)]
pub(crate) struct Args {
    /// Run only what has a name that starts with this.
    #[arg(default_value = "")]
    pub prefix: String,
    /// Two releases of a game's assets.
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"])]
    assets: Vec<PathBuf>,
    /// Append each result to this file, as a line of JSON.
    #[arg(long)]
    out: Option<PathBuf>,
}

impl Args {
    pub(crate) fn record(&self, result: serde_json::Value) {
        if let Some(path) = &self.out {
            let file = OpenOptions::new().create(true).append(true).open(path);
            writeln!(file.expect("opening --out"), "{result}").expect("writing --out");
        }
    }
}

/// The folders given with `--assets`.
pub fn assets() -> Option<[PathBuf; 2]> {
    Args::parse().assets.try_into().ok()
}

/// The folder that holds the running binary.
fn binaries() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("")
}

/// An empty folder, removed on drop. It lies under `target/` and so on a real disk: the system's
/// temporary folder may be in memory, where a sync is free.
pub fn scratch() -> TempDir {
    TempDir::with_prefix_in("scratch-", binaries()).expect("making a scratch folder")
}

/// The release build of `sortie-prefs` or `sortie-bundle`, which `cargo xtask bench scale` makes.
pub fn program(name: &str) -> Command {
    Command::new(binaries().join(name))
}
