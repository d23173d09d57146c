//! Reading a source folder by the names that it would be packed under.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::error::At;
use crate::job::lock;
use crate::name::{self, Preference};
use crate::source::{File, Source, Stamp, modified};
use crate::{Error, Result};

/// A folder, scanned again whenever a change to it could alter an answer.
pub(crate) struct Loose {
    root: PathBuf,
    last: Mutex<Arc<Scan>>,
}

struct Scan {
    source: Source,
    began: SystemTime,
}

impl Scan {
    fn new(root: &Path) -> Result<Arc<Self>> {
        // A browser has no clock, and no folder either: there, this fails first.
        fs::metadata(root).at(root)?;
        let began = SystemTime::now();
        let source = Source::scan(root)?;
        Ok(Arc::new(Self { source, began }))
    }

    /// Two changes within one tick of a file system's clock get the same time. So a time that is
    /// within a tick of the scan proves nothing.
    fn is_unchanged(&self, (path, then): &Stamp) -> bool {
        let is_settled = |time: SystemTime| {
            // FAT ticks every 2 s. The clocks that keep fractions of a second tick within 20 ms.
            let fraction = time
                .duration_since(UNIX_EPOCH)
                .map_or(0, |t| t.subsec_nanos());
            let tick = Duration::from_millis(if fraction == 0 { 2000 } else { 20 });
            let apart = self.began.duration_since(time);
            apart.unwrap_or_else(|ahead| ahead.duration()) > tick
        };
        then.is_none_or(is_settled) && modified(path) == *then
    }

    /// The file to read for each name that starts with `prefix`, or `None` if no variant fits.
    fn files(&self, prefix: &str, preference: &Preference) -> impl Iterator<Item = Option<&File>> {
        let files = &self.source.files;
        let files = &files[files.partition_point(|file| *file.name < *prefix)..];
        let names = files.chunk_by(|a, b| a.name == b.name);
        let names = names.take_while(move |variants| variants[0].name.starts_with(prefix));
        names.map(|variants| preference.choose(variants, |file| &file.variant))
    }
}

impl Loose {
    pub(super) fn open(root: &Path) -> Result<Self> {
        let root = std::path::absolute(root).at(root)?;
        let last = Mutex::new(Scan::new(&root)?);
        Ok(Self { root, last })
    }

    /// Games ask for names all the time, so this looks only at the folders that could hold `name`.
    pub(super) fn find(&self, name: &str, preference: &Preference) -> Result<Option<File>> {
        let scan = self.rescan_unless(|scan| {
            let plain = scan.source.rules.without_variants(name);
            let folders = name::ancestors(&plain).chain([""]);
            let stamps = folders.filter_map(|folder| scan.source.stamps.get(folder));
            stamps.flatten().all(|stamp| scan.is_unchanged(stamp))
        })?;
        let first = scan.files(name, preference).next().flatten();
        Ok(first.filter(|file| file.name == name).cloned())
    }

    pub(super) fn get(&self, name: &str, preference: &Preference) -> Result<File> {
        let file = self.find(name, preference)?;
        file.ok_or_else(|| Error::NotFound { name: name.into() })
    }

    pub(super) fn list(&self, prefix: &str, preference: &Preference) -> Result<Vec<String>> {
        let scan = self.rescan_unless(|scan| {
            let mut stamps = scan.source.stamps.values().flatten();
            stamps.all(|stamp| scan.is_unchanged(stamp))
        })?;
        let files = scan.files(prefix, preference).flatten();
        Ok(files.map(|file| file.name.clone()).collect())
    }

    pub(super) fn groups(&self) -> Vec<String> {
        lock(&self.last).source.rules.groups()
    }

    fn rescan_unless(&self, is_current: impl Fn(&Scan) -> bool) -> Result<Arc<Scan>> {
        let mut scan = lock(&self.last).clone();
        if !is_current(&scan) {
            scan = Scan::new(&self.root)?;
            *lock(&self.last) = scan.clone();
        }
        Ok(scan)
    }
}
