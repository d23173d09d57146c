//! The bound on how long a user waits for the first build of each crate.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::bounds::bound;
use crate::meter::Meter;

const MAX_MILLISECONDS: u64 = 20_000;

pub fn check() {
    for name in ["prefs", "pool", "procedure", "bundle", "srpg-map"] {
        let what = "ms for a clean debug build";
        bound(&format!("{name}/build"), what, MAX_MILLISECONDS, || {
            first_build(name).as_millis() as u64
        });
    }
}

/// Builds a crate in a new project outside the checkout. Downloads are not timed.
fn first_build(name: &str) -> Duration {
    let project = tempfile::tempdir().unwrap();
    let package = format!("sortie-{name}");
    let path = format!("{}/../../{name}", env!("CARGO_MANIFEST_DIR"));
    let manifest = format!(
        "package = {{ name = 'game', edition = '2024' }}\n\
         lib.path = 'unused.rs'\n\
         dependencies.{package}.path = '{path}'"
    );
    fs::write(project.path().join("Cargo.toml"), manifest).unwrap();

    run_cargo(project.path(), &["fetch", "-q"]);
    let build = ["build", "-q", "-j2", "--target-dir=target", "-p", &package];
    run_cargo(project.path(), &build)
}

fn run_cargo(project: &Path, args: &[&str]) -> Duration {
    let mut meter = Meter::default();
    meter.run(Command::new("cargo").current_dir(project).args(args));
    meter.time
}
