//! The bounds of all five crates.

mod bundle;
mod check;
mod large_games;
mod meter;
mod pool;
mod prefs;
mod procedure;
mod srpg_map;

use std::{fs, process::Command};

fn main() {
    prefs::check();
    pool::check();
    procedure::check();
    bundle::check();
    large_games::check();
    srpg_map::check();
    for name in ["prefs", "pool", "procedure", "bundle", "srpg-map"] {
        let what = "ms for a clean debug build";
        check::bound(&format!("{name}/build"), what, 20_000, || first_build(name));
    }
}

/// How long a user waits for a crate, in a new project outside the checkout.
fn first_build(name: &str) -> u64 {
    let project = tempfile::tempdir().unwrap();
    let path = format!("{}/../../{name}", env!("CARGO_MANIFEST_DIR"));
    let package = "package = { name = 'game', edition = '2024' }\nlib.path = 'unused.rs'";
    let manifest = format!("{package}\ndependencies.sortie-{name}.path = '{path}'");
    fs::write(project.path().join("Cargo.toml"), manifest).unwrap();
    let build = format!("build -q -j2 --target-dir=target -p sortie-{name}");
    let milliseconds = |words: &str| {
        let (mut cargo, mut meter) = (Command::new("cargo"), meter::Meter::default());
        meter.run(cargo.current_dir(&project).args(words.split(' ')));
        meter.time.as_millis() as u64
    };
    milliseconds("fetch -q");
    milliseconds(&build)
}
