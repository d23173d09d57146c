//! Refusing two names that some file system treats as one. They would work on some machines only.

use hashbrown::HashMap;

use super::file::File;
use crate::{Error, Result, name};

/// `files` are sorted by name, then variant.
pub(super) fn refuse_clashes(files: &[File]) -> Result<()> {
    refuse_same_entry(files)?;
    refuse_case_twins(files)
}

/// Fails if two files become the same variant of the same name.
fn refuse_same_entry(files: &[File]) -> Result<()> {
    for [file, next] in files.array_windows() {
        if file.key() == next.key() {
            let reason = "their names differ only by Unicode form, or by where the variant is";
            return Err(clash(file, next, reason));
        }
    }
    Ok(())
}

/// Fails if two names, or two folders, differ only by case.
fn refuse_case_twins(files: &[File]) -> Result<()> {
    // For each path in lower case: how it is spelled, and a file that spells it so.
    let mut spellings = HashMap::with_capacity(files.len());
    for file in files {
        for path in name::ancestors(&file.name) {
            let earlier = spellings.insert(path.to_lowercase(), (path, file));
            let Some((earlier_path, earlier_file)) = earlier else {
                continue;
            };
            if earlier_path != path {
                let reason = format!("{earlier_path:?} and {path:?} differ only by case");
                return Err(clash(earlier_file, file, &reason));
            }
            // This path has been seen, so the folders above it have been seen too.
            break;
        }
    }
    Ok(())
}

fn clash(first: &File, second: &File, reason: &str) -> Error {
    let both = format!("{} and {}", first.path.display(), second.path.display());
    Error::invalid(both, reason)
}
