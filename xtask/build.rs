//! Makes each page of the crates' manuals the documentation of a module, so that its examples run
//! as tests, with all five crates at hand.

use std::{env, error::Error, fs, path};

fn main() -> Result<(), Box<dyn Error>> {
    let mut modules = String::new();
    for page in glob::glob("../*/docs/*.md")? {
        let page = path::absolute(page?)?;
        let (folder, name) = page.parent().zip(page.file_stem()).ok_or("not a page")?;
        println!("cargo::rerun-if-changed={}", folder.display());
        let module = name.to_string_lossy().replace('-', "_");
        modules += &format!("#[doc = include_str!({page:?})] mod {module} {{}}\n");
    }
    Ok(fs::write(env::var("OUT_DIR")? + "/manual.rs", modules)?)
}
