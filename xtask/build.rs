//! Makes each page of the crates' manuals the documentation of a module, so that its examples run
//! as tests, with all five crates at hand.

use std::error::Error;
use std::path::{self, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let mut modules = String::new();
    for page in glob::glob("../*/docs/*.md")? {
        let page = path::absolute(page?)?;
        let folder = page.parent().ok_or("not a page")?;
        println!("cargo::rerun-if-changed={}", folder.display());

        let name = page.file_stem().ok_or("not a page")?;
        let module = name.to_string_lossy().replace('-', "_");
        modules += &format!("#[doc = include_str!({page:?})] mod {module} {{}}\n");
    }

    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out_dir.join("manual.rs"), modules)?;
    Ok(())
}
