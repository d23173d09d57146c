//! Walking a source folder to find its assets.

use std::ffi::OsStr;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use super::clashes::refuse_clashes;
use super::file::{File, is_absent};
use super::rules::{self, Rules};
use super::stamp::Stamp;
use crate::error::At;
use crate::{Error, Result, name};

/// A checkout's history and credentials are never assets.
const VERSION_CONTROL: [&str; 4] = [".git", ".hg", ".jj", ".svn"];

/// How the name of an Emacs lock file starts. Such a file is a link that dangles on purpose.
const EDITOR_LOCK: &[u8] = b".#";

/// What a scan of a source folder found.
#[derive(Debug, Default)]
pub(crate) struct Source {
    pub(crate) rules: Rules,
    /// Sorted by name, then variant.
    pub(crate) files: Vec<File>,
    /// Every symbolic link, dangling or not, except Emacs's lock files.
    pub(crate) links: Vec<PathBuf>,
    /// The paths that decide which names there are: `bundle.toml`, each folder, and each dangling
    /// link's target. While none of them is modified, a new scan gives the same names. The key is
    /// the folder whose names they decide, [without variants](Rules::without_variants).
    pub(crate) stamps: HashMap<String, Vec<Stamp>>,
}

impl Source {
    pub(crate) fn scan(root: &Path) -> Result<Self> {
        let mut source = Self::default();

        // Each path is stamped before it is read, so that a change in between shows later.
        let rules_file = root.join(rules::FILE);
        source.stamp("", &rules_file);
        source.rules = Rules::load(&rules_file)?;
        source.walk(root, "")?;

        source
            .files
            .sort_unstable_by(|left, right| left.key().cmp(&right.key()));
        refuse_clashes(&source.files)?;
        Ok(source)
    }

    /// Notes that a change to `path` can change the names in `folder`.
    fn stamp(&mut self, folder: &str, path: &Path) {
        let folder = self.rules.without_variants(folder.trim_end_matches('/'));
        let stamps = self.stamps.entry(folder).or_default();
        stamps.push(Stamp::new(path));
    }

    /// Adds all that is in `folder`. `prefix` is its path from the root, with a slash at the end,
    /// or is empty for the root itself.
    ///
    /// Links are followed. A loop of them ends at the system's limit, or at that on a name's length.
    fn walk(&mut self, folder: &Path, prefix: &str) -> Result<()> {
        self.stamp(prefix, folder);
        for entry in fs::read_dir(folder).at(folder)? {
            let entry = entry.at(folder)?;
            self.visit(&entry, prefix)?;
        }
        Ok(())
    }

    /// Adds one entry of the folder `prefix`, unless it is to be left out.
    fn visit(&mut self, entry: &DirEntry, prefix: &str) -> Result<()> {
        let path = entry.path();
        let file_name = entry.file_name();
        let relative = [prefix, &name::normalize(&file_name.to_string_lossy())].concat();
        if self.leaves_out(&file_name, &relative) {
            return Ok(());
        }
        let invalid = |reason: String| Error::invalid(path.display(), reason);
        check_name(&file_name, &relative).map_err(invalid)?;

        let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
        if is_link && !file_name.as_encoded_bytes().starts_with(EDITOR_LOCK) {
            self.links.push(path.clone());
        }

        // Asking the entry is quicker. But it does not follow a link, and on Windows its answer may
        // be out of date.
        let metadata = if is_link || cfg!(windows) {
            path.metadata()
        } else {
            entry.metadata()
        };
        let metadata = match metadata {
            // A dangling link, or an editor's temporary file that has just gone.
            Err(error) if is_absent(&error) => {
                self.stamp(prefix, &path);
                return Ok(());
            }
            result => result.at(&path)?,
        };
        if metadata.is_dir() {
            return self.walk(&path, &(relative + "/"));
        }
        if !metadata.is_file() {
            return Err(invalid("it is neither a file nor a folder".into()));
        }

        let assigned = self.rules.assign(relative).map_err(invalid)?;
        self.files.push(File {
            name: assigned.name,
            variant: assigned.variant,
            group: assigned.group,
            path,
            metadata: Box::new(metadata),
        });
        Ok(())
    }

    /// Whether the file or folder is no asset. `relative` is its path from the root.
    fn leaves_out(&self, file_name: &OsStr, relative: &str) -> bool {
        let is_version_control = VERSION_CONTROL.iter().any(|name| file_name == *name);
        is_version_control || relative == rules::FILE || self.rules.ignores(relative)
    }
}

/// Says why a file or folder cannot be part of a source. `relative` is its path from the root.
fn check_name(file_name: &OsStr, relative: &str) -> Result<(), String> {
    if relative.eq_ignore_ascii_case(rules::FILE) {
        return Err("write the name `bundle.toml` in lower case".into());
    }
    if file_name.to_str().is_none() {
        return Err("a name must be Unicode".into());
    }
    name::check(relative)
}
