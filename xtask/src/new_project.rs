//! A user's first project, outside the checkout.

use anyhow::{Context, Result};
use xshell::{Shell, TempDir};

/// The folder of each crate. Its package has `sortie-` in front.
pub const CRATES: [&str; 5] = ["prefs", "pool", "procedure", "bundle", "srpg-map"];

/// Moves `sh` into a new project whose only dependency is the crate `name`, from `source` (such as
/// `path = '…'`), and whose `main` is the first example of that crate's README.
pub fn create(sh: &Shell, name: &str, source: &str) -> Result<TempDir> {
    let readme = sh.read_file(crate::root().join(name).join("README.md"))?;
    let (_, block) = readme.split_once("```rust").context("no example")?;
    let example = block.lines().skip(1).take_while(|&line| line != "```");
    // A doc test hides the line that gives `?` its error type.
    let shown = example.filter(|line| !line.starts_with("# ") && !line.starts_with("Ok::<"));
    let mut main = Vec::from_iter(shown).join("\n");
    if !main.contains("fn main(") {
        main =
            format!("fn main() -> Result<(), Box<dyn std::error::Error>> {{\n{main}\nOk(())\n}}\n");
    }

    let folder = sh.create_temp_dir()?;
    sh.change_dir(folder.path());
    let package = "[package]\nname = 'game'\nedition = '2024'";
    let manifest = format!("{package}\n[dependencies]\nsortie-{name} = {{ {source} }}\n");
    sh.write_file("Cargo.toml", manifest)?;
    sh.write_file("src/main.rs", main)?;
    Ok(folder)
}
