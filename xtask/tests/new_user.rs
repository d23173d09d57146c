//! Each crate and program, fetched the way a user would.

use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};
use xtask::{CRATES, root};

fn shell() -> Result<Shell> {
    let sh = Shell::new()?;
    sh.set_var("CARGO_TARGET_DIR", root().join("target/new-user"));
    Ok(sh)
}

/// Runs the first example of a crate's README, in a new project whose only dependency is that crate,
/// from `source` (such as `path = '…'`).
fn run_first_example(sh: &Shell, name: &str, source: &str) -> Result<()> {
    let readme = sh.read_file(root().join(name).join("README.md"))?;
    let (_, block) = readme.split_once("```rust").context("no example")?;
    let example = block.lines().skip(1).take_while(|&line| line != "```");
    // A doc test hides the line that gives `?` its error type.
    let shown = example.filter(|line| !line.starts_with("# ") && !line.starts_with("Ok::<"));
    let mut main = Vec::from_iter(shown).join("\n");
    if !main.contains("fn main(") {
        main = format!("fn main() -> Result<(), Box<dyn std::error::Error>> {{\n{main}\nOk(()) }}");
    }

    let project = sh.create_temp_dir()?;
    let (folder, package) = (project.path(), "[package]\nname = 'game'\nedition = '2024'");
    let manifest = format!("{package}\n[dependencies]\nsortie-{name} = {{ {source} }}\n");
    sh.change_dir(folder);
    sh.write_file("Cargo.toml", manifest)?;
    sh.write_file("src/main.rs", main)?;
    sh.set_var("XDG_DATA_HOME", folder);
    sh.write_file("assets/ui/title.png", "a picture")?;
    sortie_bundle::pack(folder.join("assets"), folder.join("game.pack")).wait()?;
    Ok(cmd!(sh, "cargo run --quiet").run()?)
}

fn check_links(sh: &Shell, package: &Path) -> Result<()> {
    let pages = sh.read_dir(package.join("docs")).unwrap_or_default();
    let pages = pages.into_iter().chain([package.join("README.md")]);
    for page in pages.filter(|page| page.extension() == Some("md".as_ref())) {
        for link in sh.read_file(&page)?.split("](").skip(1) {
            let file = link.split([')', '#']).next().unwrap();
            let is_there = file.contains("://") || page.with_file_name(file).exists();
            assert!(is_there, "{page:?} links to {file}");
        }
    }
    Ok(())
}

/// One test, since every project builds the same `game` in one target folder.
#[test]
#[ignore = "builds each crate again, from the last commit"]
fn each_crate_works_alone_from_its_archive_and_from_git() -> Result<()> {
    let (sh, version) = (shell()?, env!("CARGO_PKG_VERSION"));
    for name in CRATES {
        let unpacked = sh.create_temp_dir()?;
        let (into, package) = (unpacked.path(), format!("sortie-{name}-{version}"));
        sh.change_dir(root());
        let archive = format!("target/new-user/package/{package}.crate");
        let pack = cmd!(sh, "cargo package -q --no-verify --allow-dirty");
        pack.arg(format!("-psortie-{name}")).run()?;
        cmd!(sh, "tar -xzf {archive} -C {into}").run()?;
        let package = into.join(package);
        assert!(package.join("LICENSE-MIT").is_file() && package.join("LICENSE-APACHE").is_file());
        check_links(&sh, &package)?;

        run_first_example(&sh, name, &format!("path = '{}'", package.display()))?;
        run_first_example(&sh, name, &format!("git = 'file://{}'", root().display()))?;
    }
    Ok(())
}

#[test]
#[ignore = "builds both programs again, from the last commit"]
fn both_programs_install_from_git() -> Result<()> {
    let (sh, url) = (shell()?, format!("file://{}", root().display()));
    let home = sh.create_temp_dir()?;
    sh.change_dir(home.path());
    let [prefs, bundle] = ["sortie-prefs", "sortie-bundle"].map(|name| {
        let install = cmd!(sh, "cargo install -q --debug --root . --git {url} -F cli");
        install.args(["--locked", name]).run().unwrap();
        home.path().join("bin").join(name)
    });

    sh.write_file("assets/settings.json", r#"{"volume": 7}"#)?;
    cmd!(sh, "{bundle} pack assets game.pack").run()?;
    cmd!(sh, "{bundle} extract game.pack out").run()?;
    cmd!(sh, "{prefs} import store out/settings.json").run()?;
    let exported: serde_json::Value =
        serde_json::from_str(&cmd!(sh, "{prefs} export store").read()?)?;
    assert_eq!(exported, serde_json::json!({ "volume": 7 }));
    Ok(())
}
