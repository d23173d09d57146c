//! Writes a release out as files, and never outside the folder that it is given.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sortie_bundle::{Bundle, Error, Stream};

use crate::bar::bar;
use crate::error::{Result, at};

pub fn run(bundle: &Bundle, folder: &Path) -> Result<String> {
    let names = bundle.list("")?;
    let no_variants: [&str; 0] = [];
    let plain = bundle.clone().variants(no_variants);
    fs::create_dir_all(folder).map_err(|error| at(folder, error))?;

    let mut written = 0;
    let mut absent_groups = BTreeSet::new();
    let bar = bar("extracting", "{pos}/{len} files");
    bar.set_length(names.len() as u64);
    for name in bar.wrap_iter(names.iter()) {
        match bundle.stream(name) {
            Ok(stream) => {
                let path = make_folders(folder, name)?;
                write(stream, &path).map_err(|error| at(&path, error))?;
                written += 1;
            }
            // The group is here, so a variant was asked for that was never fetched.
            Err(Error::NotDownloaded { .. }) if plain.stream(name).is_ok() => {
                return Err(format!("the variant of {name:?} is not downloaded").into());
            }
            Err(Error::NotDownloaded { group, .. }) => {
                absent_groups.insert(group);
            }
            Err(error) => return Err(error.into()),
        }
    }

    let mut text = format!("extracted {written} assets of release {}", bundle.release());
    let skipped = names.len() - written;
    if skipped > 0 {
        text += &format!("\nleft out {skipped} that are not downloaded: ");
        text += &format!("their groups {absent_groups:?}, or their variants");
    }
    Ok(text)
}

/// The path for `name`, with its folders made.
fn make_folders(folder: &Path, name: &str) -> Result<PathBuf> {
    let mut path = folder.to_owned();
    for (depth, part) in name.split('/').enumerate() {
        // A built-in file is not signed, so its names may be anything.
        let is_plain_name = Path::new(part).file_name() == Some(part.as_ref());
        if !is_plain_name {
            return Err(at(folder, format!("the name {name:?} could lead outside")));
        }
        // `path` is now the folder that `part` goes in. Only the one that was given may be a link.
        match path.symlink_metadata() {
            Ok(found) if found.is_dir() || depth == 0 => {}
            Ok(_) => return Err(at(&path, "a file or a link stands in place of this folder")),
            Err(_) => fs::create_dir(&path).map_err(|error| at(&path, error))?,
        }
        path.push(part);
    }
    Ok(path)
}

fn write(mut stream: Stream, path: &Path) -> io::Result<u64> {
    // What is there is replaced and not written through: it may be a link to a file elsewhere.
    if path.symlink_metadata().is_ok() {
        fs::remove_file(path)?;
    }
    let mut file = File::create_new(path)?;
    let copied = io::copy(&mut stream, &mut file);
    drop(file);

    if copied.is_err() {
        // Half an asset would pass for a whole one.
        let _ = fs::remove_file(path);
    }
    copied
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_could_leave_the_folder_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| make_folders(folder.path(), name);
        let mut refused = vec!["../x", "a/../../x", "/x", "a//x", ".", ""];
        if cfg!(windows) {
            refused.extend(["C:x", "a/C:x", "a\\..\\..\\x"]);
        }
        for name in refused {
            assert!(path(name).is_err(), "{name}");
        }
        assert_eq!(path("a/..b").unwrap(), folder.path().join("a/..b"));
    }
}
