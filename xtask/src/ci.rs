//! `cargo xtask ci`: every check that needs only Rust and a C compiler.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Deserialize;
use xshell::{Shell, cmd};

/// The workspaces under `xtask/`. Their dependencies are heavy, so `.ci/run` lints them.
const OUTER_WORKSPACES: [&str; 4] = ["bench", "bevy", "fuzz", "web"];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    features: BTreeMap<String, Vec<String>>,
    /// Of every kind and for every platform, under their real names.
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
}

/// Runs the checks, cheapest first, and stops at the first that fails.
pub fn run() -> Result<()> {
    let sh = Shell::new()?;
    sh.change_dir(crate::root());
    let cargo = |words: &str| cmd!(sh, "cargo").args(words.split(' '));
    let metadata = cargo("metadata --format-version 1 --no-deps").read()?;
    let Metadata { mut packages } = serde_json::from_str(&metadata)?;
    packages.retain(|package| package.name != "xtask");
    packages.iter().try_for_each(check_independence)?;

    cargo("fmt --all --check").run()?;
    for workspace in OUTER_WORKSPACES {
        let manifest = format!("xtask/{workspace}/Cargo.toml");
        cargo("fmt --all --check --manifest-path")
            .arg(manifest)
            .run()?;
    }
    cargo("clippy --workspace --all-targets --all-features -- -D warnings").run()?;
    for Package { name, features, .. } in &packages {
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

fn check_independence(package: &Package) -> Result<()> {
    for Dependency { name } in &package.dependencies {
        let is_ours = name.starts_with("sortie-") || name == "xtask";
        ensure!(!is_ours, "{} must not depend on {name}", package.name);
    }
    Ok(())
}

#[test]
fn no_crate_may_depend_on_another() {
    use serde_json::json;
    let check = |name| {
        let package = json!({ "name": "a", "features": {}, "dependencies": [{ "name": name }] });
        check_independence(&serde_json::from_value(package).unwrap())
    };
    check("serde").unwrap();
    let error = check("sortie-pool").unwrap_err().to_string();
    assert_eq!(error, "a must not depend on sortie-pool");
}
