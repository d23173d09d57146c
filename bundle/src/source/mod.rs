//! A folder of loose files, seen as assets. Packing and loose reading both start here.

mod rules;
mod stamp;

use std::path::{Path, PathBuf};
use std::{fs, io};

use hashbrown::HashMap;

pub(crate) use rules::Rules;
pub(crate) use stamp::Stamp;

use crate::error::At;
use crate::name;
use crate::{Error, Result};

/// A checkout's history and credentials are never assets.
const VERSION_CONTROL: [&str; 4] = [".git", ".hg", ".jj", ".svn"];

/// One file, and the entry that it becomes.
#[derive(Clone, Debug)]
pub(crate) struct File {
    pub(crate) name: String,
    pub(crate) variant: String,
    pub(crate) group: String,
    pub(crate) path: PathBuf,
    pub(crate) metadata: Box<fs::Metadata>,
}

#[derive(Debug, Default)]
pub(crate) struct Source {
    pub(crate) rules: Rules,
    /// Sorted by name, then variant.
    pub(crate) files: Vec<File>,
    /// Every symbolic link, dangling or not, but for Emacs's lock files.
    pub(crate) links: Vec<PathBuf>,
    /// What must be modified before a new scan can give other names: `bundle.toml`, a folder or a
    /// dangling link's target. The key is the folder, [without variants](Rules::without_variants).
    pub(crate) stamps: HashMap<String, Vec<Stamp>>,
}

impl Source {
    pub(crate) fn scan(root: &Path) -> Result<Self> {
        let (mut source, rules) = (Self::default(), root.join(rules::FILE));
        source.stamp("", &rules);
        source.rules = Rules::load(&rules)?;
        source.walk(root, "")?;
        let files = &mut source.files;
        files.sort_unstable_by(|a, b| (&a.name, &a.variant).cmp(&(&b.name, &b.variant)));
        refuse_clashes(files)?;
        Ok(source)
    }

    fn stamp(&mut self, folder: &str, path: &Path) {
        let folder = self.rules.without_variants(folder.trim_end_matches('/'));
        let stamps = self.stamps.entry(folder).or_default();
        stamps.push(Stamp::new(path));
    }

    /// Links are followed. A loop of them ends at the system's limit, or at that on a name's length.
    fn walk(&mut self, folder: &Path, prefix: &str) -> Result<()> {
        self.stamp(prefix, folder);
        for entry in fs::read_dir(folder).at(folder)? {
            let entry = entry.at(folder)?;
            let (path, leaf) = (entry.path(), entry.file_name());
            let invalid = |reason: String| Error::invalid(path.display(), reason);
            let relative = [prefix, &name::normalize(&leaf.to_string_lossy())].concat();
            let history = VERSION_CONTROL.iter().any(|name| leaf == *name);
            if history || relative == rules::FILE || self.rules.ignores(&relative) {
                continue;
            } else if relative.eq_ignore_ascii_case(rules::FILE) {
                return Err(invalid("write the name `bundle.toml` in lower case".into()));
            } else if leaf.to_str().is_none() {
                return Err(invalid("a name must be Unicode".into()));
            }
            name::check(&relative).map_err(invalid)?;
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            if is_link && !leaf.as_encoded_bytes().starts_with(b".#") {
                self.links.push(path.clone());
            }
            // Asking the entry is quicker, but on Windows its answer may be out of date.
            let from_entry = (!is_link && !cfg!(windows)).then(|| entry.metadata());
            match from_entry.unwrap_or_else(|| path.metadata()) {
                // A dangling link, or an editor's temporary file that has just gone.
                Err(error) if is_absent(&error) => self.stamp(prefix, &path),
                Err(error) => return Err(error).at(&path),
                Ok(metadata) if metadata.is_dir() => self.walk(&path, &(relative + "/"))?,
                Ok(metadata) if metadata.is_file() => {
                    let (name, variant, group) = self.rules.assign(relative).map_err(invalid)?;
                    self.files.push(File {
                        name,
                        variant,
                        group,
                        path,
                        metadata: metadata.into(),
                    });
                }
                Ok(_) => return Err(invalid("it is neither a file nor a folder".into())),
            }
        }
        Ok(())
    }
}

fn is_absent(error: &io::Error) -> bool {
    use io::ErrorKind::{NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory)
}

/// Two names or folders that some file system treats as one would work on some machines only.
fn refuse_clashes(files: &[File]) -> Result<()> {
    let refuse = |a: &File, b: &File, reason| {
        let both = format!("{} and {}", a.path.display(), b.path.display());
        Err(Error::invalid(both, reason))
    };
    let same_entry = |[a, b]: &&[File; 2]| (&a.name, &a.variant) == (&b.name, &b.variant);
    if let Some([a, b]) = files.array_windows().find(same_entry) {
        let reason = "their names differ only by Unicode form, or by where the variant is";
        return refuse(a, b, reason);
    }
    let mut spellings = HashMap::with_capacity(files.len());
    for file in files {
        for part in name::ancestors(&file.name) {
            match spellings.insert(part.to_lowercase(), (part, file)) {
                None => {}
                // The folders above it have been seen too.
                Some((seen, _)) if seen == part => break,
                Some((seen, other)) => {
                    let reason = format!("{seen:?} and {part:?} differ only by case");
                    return refuse(other, file, &reason);
                }
            }
        }
    }
    Ok(())
}
