//! The program's errors, which are only ever printed.

use std::error::Error;
use std::fmt::Display;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// An error that names its file.
pub fn at(path: &Path, cause: impl Display) -> Box<dyn Error> {
    format!("{}: {cause}", path.display()).into()
}
