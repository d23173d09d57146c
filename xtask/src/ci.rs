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
        for cargo_metadata::Dependency { name, .. } in &package.dependencies {
            let is_ours = name.starts_with("sortie-") || name == "xtask";
            ensure!(!is_ours, "{} must not depend on {name}", package.name);
        }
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
