//! One file of a source folder.

use std::path::PathBuf;
use std::{fs, io};

/// One file, and the entry that it becomes.
#[derive(Clone, Debug)]
pub(crate) struct File {
    pub(crate) name: String,
    /// Empty for a plain entry.
    pub(crate) variant: String,
    pub(crate) group: String,
    pub(crate) path: PathBuf,
    /// As the scan saw it.
    pub(crate) metadata: Box<fs::Metadata>,
}

impl File {
    /// The name and the variant, by which a source's files are sorted.
    pub(super) fn key(&self) -> (&str, &str) {
        (&self.name, &self.variant)
    }
}

/// Whether `error` says that nothing is at the path.
pub(super) fn is_absent(error: &io::Error) -> bool {
    use io::ErrorKind::{NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory)
}
