//! Writes a release out as files, and never outside the folder that it is given.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};

use sortie_bundle::{Bundle, Error, Stream};

use crate::bar::bar;
use crate::{Result, at};

pub fn run(bundle: &Bundle, folder: &Path, out: &mut impl Write) -> Result {
    let (names, plain) = (bundle.list("")?, bundle.clone().variants([""; 0]));
    fs::create_dir_all(folder).map_err(|error| at(folder, error))?;
    let (mut written, mut absent, mut made) = (0, BTreeSet::new(), BTreeSet::new());
    let bar = bar("extracting", "{pos}/{len} files");
    bar.set_length(names.len() as u64);
    for name in bar.wrap_iter(names.iter()) {
        let stream = match bundle.stream(name) {
            Err(Error::NotDownloaded { .. }) if plain.stream(name).is_ok() => {
                return Err(format!("the variant of {name:?} is not downloaded").into());
            }
            Err(Error::NotDownloaded { group, .. }) => {
                absent.insert(group);
                continue;
            }
            other => other?,
        };
        let path = make_folders(folder, name, &mut made)?;
        write(stream, &path).map_err(|error| at(&path, error))?;
        written += 1;
    }
    let (release, skipped) = (bundle.release(), names.len() - written);
    writeln!(out, "extracted {written} assets of release {release}")?;
    if skipped > 0 {
        writeln!(
            out,
            "left out {skipped} that are not downloaded: their groups {absent:?}, or their variants"
        )?;
    }
    Ok(())
}

/// The path for `name`, with its folders made. `made` holds those known to be real folders.
fn make_folders(folder: &Path, name: &str, made: &mut BTreeSet<PathBuf>) -> Result<PathBuf> {
    let mut path = folder.to_owned();
    for (depth, part) in name.split('/').enumerate() {
        // A built-in file is not signed, so its names may be anything.
        if Path::new(part).file_name() != Some(part.as_ref()) {
            let reason = format!("the name {name:?} could lead outside it");
            return Err(at(folder, reason));
        }
        if depth > 0 && !made.contains(&path) {
            match path.symlink_metadata() {
                Ok(found) if found.is_dir() => {}
                Ok(_) => return Err(at(&path, "a file or a link stands in place of this folder")),
                Err(_) => fs::create_dir(&path).map_err(|error| at(&path, error))?,
            }
            made.insert(path.clone());
        }
        path.push(part);
    }
    Ok(path)
}

fn write(mut stream: Stream, path: &Path) -> io::Result<()> {
    // What is there is replaced and not written through: it may be a link to a file elsewhere.
    let file = File::create_new(path).or_else(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => fs::remove_file(path).and_then(|()| File::create_new(path)),
        _ => Err(error),
    })?;
    // Half an asset would pass for a whole one.
    copy(&mut stream, file).inspect_err(|_| drop(fs::remove_file(path)))
}

/// Writes whole blocks, where `io::copy` would cut them into small pieces.
fn copy(stream: &mut Stream, mut file: File) -> io::Result<()> {
    while let block @ [_, ..] = stream.fill_buf()? {
        let size = block.len();
        file.write_all(block)?;
        stream.consume(size);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_could_leave_the_folder_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| make_folders(folder.path(), name, &mut BTreeSet::new());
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
