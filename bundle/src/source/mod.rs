//! A folder of loose files, seen as assets. Packing and loose reading both start here.

mod rules;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use unicode_normalization::UnicodeNormalization;

pub(crate) use rules::Rules;

use crate::error::At;
use crate::name::{self, Preference};
use crate::{Error, Result};

/// A checkout's history and credentials are no assets.
const VERSION_CONTROL: [&str; 4] = [".git", ".hg", ".jj", ".svn"];

/// One file, and the entry that it becomes.
#[derive(Debug)]
pub(crate) struct File {
    pub(crate) name: String,
    pub(crate) variant: String,
    #[cfg_attr(not(feature = "pack"), expect(dead_code))]
    pub(crate) group: String,
    pub(crate) path: PathBuf,
    #[cfg_attr(not(feature = "pack"), expect(dead_code))]
    pub(crate) size: u64,
}

#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) rules: Rules,
    /// Sorted by name, then variant.
    pub(crate) files: Vec<File>,
    /// The rules, and then each folder, with the time of its last change.
    pub(crate) stamps: Vec<(PathBuf, Option<SystemTime>)>,
}

impl Source {
    pub(crate) fn scan(root: &Path) -> Result<Self> {
        let rules = root.join(rules::FILE);
        let mut source = Self {
            stamps: vec![(rules.clone(), stamp(&rules))],
            rules: Rules::load(&rules)?,
            files: Vec::new(),
        };
        source.walk(root, "")?;
        let files = &mut source.files;
        files.sort_unstable_by(|a, b| (&a.name, &a.variant).cmp(&(&b.name, &b.variant)));
        refuse_twins(files)?;
        Ok(source)
    }

    /// Whether a new scan could find `name`: the rules have changed, or a file is where it could be.
    pub(crate) fn may_have_gained(&self, root: &Path, name: &str, preference: &Preference) -> bool {
        let exists = |path: String| {
            root.join(&path).is_file()
                || (!path.is_ascii() && root.join(path.nfd().collect::<String>()).is_file())
        };
        let (rules, then) = &self.stamps[0];
        name::check(name).is_ok()
            && (stamp(rules) != *then || self.rules.paths(name, preference).into_iter().any(exists))
    }

    /// Links are followed. A loop of them ends at the system's limit, or at that on a name's length.
    fn walk(&mut self, folder: &Path, prefix: &str) -> Result<()> {
        self.stamps.push((folder.into(), stamp(folder)));
        for entry in fs::read_dir(folder).at(folder)? {
            let entry = entry.at(folder)?;
            let (path, leaf) = (entry.path(), entry.file_name());
            let invalid = |reason: &str| Error::invalid(path.display(), reason);
            let relative = [prefix, &name::normalize(&leaf.to_string_lossy())].concat();
            let history = VERSION_CONTROL.iter().any(|name| leaf == *name);
            if history || relative == rules::FILE || self.rules.ignores(&relative) {
                continue;
            } else if relative.eq_ignore_ascii_case(rules::FILE) {
                return Err(invalid("write the name `bundle.toml` in lower case"));
            } else if leaf.to_str().is_none() {
                return Err(invalid("a name must be Unicode"));
            }
            name::check(&relative).map_err(|reason| invalid(&reason))?;
            let mut metadata = entry.metadata().at(&path)?;
            if metadata.is_symlink() {
                metadata = fs::metadata(&path).at(&path)?;
            }
            if metadata.is_dir() {
                self.walk(&path, &(relative + "/"))?;
            } else if metadata.is_file() {
                let (name, variant, group) =
                    self.rules.assign(relative).map_err(|r| invalid(&r))?;
                let size = metadata.len();
                self.files.push(File {
                    name,
                    variant,
                    group,
                    path,
                    size,
                });
            } else {
                return Err(invalid("it is neither a file nor a folder"));
            }
        }
        Ok(())
    }
}

pub(crate) fn stamp(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|m| m.modified()).ok()
}

/// Names that some file system takes for one would work on one developer's machine only.
fn refuse_twins(files: &[File]) -> Result<()> {
    let refuse = |a: &File, b: &File, reason| {
        let both = format!("{} and {}", a.path.display(), b.path.display());
        Err(Error::invalid(both, reason))
    };
    let mut folded = HashMap::with_capacity(files.len());
    for file in files {
        match folded.insert(file.name.to_lowercase(), file) {
            Some(twin) if twin.name != file.name => {
                return refuse(twin, file, "their names differ only by case");
            }
            Some(twin) if twin.variant == file.variant => {
                let reason = "their names differ only by Unicode form, or by where the variant is";
                return refuse(twin, file, reason);
            }
            _ => {}
        }
    }
    Ok(())
}
