//! Writes a release out as files, and never outside the folder that it is given.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sortie_bundle::{Bundle, Error, Stream};

use crate::bar::bar;
use crate::{Result, at};

pub fn run(bundle: &Bundle, folder: &Path) -> Result<String> {
    let (names, plain) = (bundle.list("")?, bundle.clone().variants([""; 0]));
    fs::create_dir_all(folder).map_err(|error| at(folder, error))?;
    let (mut written, mut absent) = (0, BTreeSet::new());
    let bar = bar("extracting", "{pos}/{len} files");
    bar.set_length(names.len() as u64);
    for name in bar.wrap_iter(names.iter()) {
        match bundle.stream(name) {
            Err(Error::NotDownloaded { .. }) if plain.stream(name).is_ok() => {
                return Err(format!("the variant of {name:?} is not downloaded").into());
            }
            Err(Error::NotDownloaded { group, .. }) => _ = absent.insert(group),
            stream => {
                let (stream, path) = (stream?, make_folders(folder, name)?);
                write(stream, &path).map_err(|error| at(&path, error))?;
                written += 1;
            }
        }
    }
    let mut said = format!("extracted {written} assets of release {}", bundle.release());
    if let skipped @ 1.. = names.len() - written {
        said += &format!("\nleft out {skipped} that are not downloaded: ");
        said += &format!("their groups {absent:?}, or their variants");
    }
    Ok(said)
}

/// The path for `name`, with its folders made.
fn make_folders(folder: &Path, name: &str) -> Result<PathBuf> {
    let mut path = folder.to_owned();
    for (depth, part) in name.split('/').enumerate() {
        // A built-in file is not signed, so its names may be anything.
        if Path::new(part).file_name() != Some(part.as_ref()) {
            return Err(at(folder, format!("the name {name:?} could lead outside")));
        }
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
    let copied = io::copy(&mut stream, &mut File::create_new(path)?);
    // Half an asset would pass for a whole one.
    copied.inspect_err(|_| drop(fs::remove_file(path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_could_leave_the_folder_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| make_folders(folder.path(), name);
        let windows = ["C:x", "a/C:x", "a\\..\\..\\x"]
            .into_iter()
            .filter(|_| cfg!(windows));
        for name in ["../x", "a/../../x", "/x", "a//x", ".", ""]
            .into_iter()
            .chain(windows)
        {
            assert!(path(name).is_err(), "{name}");
        }
        assert_eq!(path("a/..b").unwrap(), folder.path().join("a/..b"));
    }
}
