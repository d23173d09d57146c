//! Reading a source folder by the names that it would be packed under.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::error::At;
use crate::job::lock;
use crate::name::{self, Preference};
use crate::source::{File, Source, Stamp};
use crate::{Error, Result};

/// A folder, scanned again whenever a change to it could alter an answer.
pub(crate) struct Loose {
    root: PathBuf,
    last: Mutex<Arc<Source>>,
}

impl Loose {
    pub(super) fn open(root: &Path) -> Result<Self> {
        let root = std::path::absolute(root).at(root)?;
        let last = Mutex::new(Source::scan(&root)?.into());
        Ok(Self { root, last })
    }

    /// Games ask for names all the time, so this looks only at the folders that could hold `name`.
    pub(super) fn get(&self, name: &str, preference: &Preference) -> Result<File> {
        let find = |source: &Source| {
            let files = names_from(source, name).next()?;
            let file = preference.choose(files, |file| &file.variant)?;
            (file.name == name).then(|| file.clone())
        };
        let file = find(&*self.rescan_unless(|source| {
            let plain = source.rules.without_variants(name);
            let folders = name::ancestors(&plain).chain([""]);
            let stamps = folders.filter_map(|folder| source.stamps.get(folder));
            // A link's target can go without a change to any of these folders.
            stamps.flatten().all(Stamp::is_current) && find(source).is_none_or(|f| f.path.exists())
        })?);
        file.ok_or_else(|| Error::NotFound { name: name.into() })
    }

    pub(super) fn list(&self, prefix: &str, preference: &Preference) -> Result<Vec<String>> {
        let source = self.rescan_unless(|s| s.stamps.values().flatten().all(Stamp::is_current))?;
        let names =
            names_from(&source, prefix).take_while(|files| files[0].name.starts_with(prefix));
        let chosen = names.filter_map(|files| preference.choose(files, |file| &file.variant));
        Ok(chosen.map(|file| file.name.clone()).collect())
    }

    pub(super) fn groups(&self) -> Vec<String> {
        lock(&self.last).rules.groups()
    }

    fn rescan_unless(&self, is_current: impl Fn(&Source) -> bool) -> Result<Arc<Source>> {
        let mut source = lock(&self.last).clone();
        if !is_current(&source) {
            source = Source::scan(&self.root)?.into();
            *lock(&self.last) = source.clone();
        }
        Ok(source)
    }
}

/// The files of each name, from `name` on.
fn names_from<'a>(source: &'a Source, name: &str) -> impl Iterator<Item = &'a [File]> {
    let first = source.files.partition_point(|file| *file.name < *name);
    source.files[first..].chunk_by(|a, b| a.name == b.name)
}
