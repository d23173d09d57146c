//! `cargo xtask ci`: every check that needs only Rust and a C compiler.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

/// Those under `xtask/` have heavy dependencies, so `.ci/run` lints them.
const WORKSPACES: [&str; 5] = [".", "xtask/bench", "xtask/bevy", "xtask/fuzz", "xtask/web"];

/// Runs the checks, cheapest first, and stops at the first that fails.
pub fn run() -> Result<()> {
    let sh = Shell::new()?;
    sh.change_dir(crate::root());
    let cargo = |words: &str| cmd!(sh, "cargo").args(words.split(' '));
    let metadata = cargo("metadata --no-deps --format-version=1").read()?;
    let mut packages = cargo_metadata::MetadataCommand::parse(metadata)?.packages;
    packages.retain(|package| package.name != "xtask");
    for package in &packages {
        // These are of every kind and for every platform, under their real names.
        let mut names = package.dependencies.iter().map(|it| &it.name);
        names.try_for_each(|name| check_independence(&package.name, name))?;
    }

    for workspace in WORKSPACES {
        let manifest = format!("--manifest-path={workspace}/Cargo.toml");
        cargo("fmt --all --check").arg(manifest).run()?;
    }
    cargo("clippy --workspace --all-targets --all-features -- -D warnings").run()?;
    for cargo_metadata::Package { name, features, .. } in &packages {
        let alone = features.keys().filter(|&feature| feature != "default");
        for feature in alone.map(String::as_str).chain([""]) {
            let only = format!("-p {name} --no-default-features --features={feature}");
            cargo(&format!("clippy {only} -- -D warnings")).run()?;
        }
    }
    let doc = cargo("doc --workspace --exclude xtask --lib --no-deps --all-features");
    doc.env("RUSTDOCFLAGS", "-D warnings").run()?;
    // The running binary cannot be replaced on Windows, so the tests are built beside it.
    let beside = cfg!(windows).then_some("--target-dir=target/ci");
    let test = cargo("test --workspace --all-features --no-fail-fast");
    Ok(test.args(beside).run()?)
}

fn check_independence(package: &str, dependency: &str) -> Result<()> {
    let is_ours = dependency.starts_with("sortie-") || dependency == "xtask";
    ensure!(!is_ours, "{package} must not depend on {dependency}");
    Ok(())
}

#[test]
fn no_crate_may_depend_on_another() {
    check_independence("a", "serde").unwrap();
    let error = check_independence("a", "sortie-pool").unwrap_err();
    assert_eq!(error.to_string(), "a must not depend on sortie-pool");
}
