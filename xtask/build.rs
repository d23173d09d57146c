//! Makes each page of the crates' manuals the documentation of a module, so that its examples run
//! as tests, with all five crates at hand.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut modules = String::new();
    for name in ["prefs", "procedure", "bundle", "srpg-map"] {
        println!("cargo::rerun-if-changed=../{name}/docs");
        for entry in fs::read_dir(format!("../{name}/docs"))? {
            let entry = entry?;
            if let Some(page) = entry.file_name().to_string_lossy().strip_suffix(".md") {
                let (path, module) = (std::path::absolute(entry.path())?, page.replace('-', "_"));
                modules += &format!("#[doc = include_str!({path:?})] mod {module} {{}}\n");
            }
        }
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("manual.rs"), modules)
}
