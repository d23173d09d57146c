//! A disk that fails at a chosen operation, and that tells what a power cut after each operation could leave.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::world::{Files, read_all};
use crate::disk::{Disk, Folder, Operation, RealDisk};

pub(crate) struct FaultyDisk {
    /// The disk is full from this operation on.
    full_at: usize,
    /// The folder at first, and after each operation.
    moments: Mutex<Vec<Moment>>,
}

#[derive(Clone, Default)]
pub(crate) struct Moment {
    contents: Vec<Content>,
    /// Each name's place in `contents`: as a program sees it, and as the last folder sync left it.
    names: BTreeMap<String, usize>,
    synced_names: BTreeMap<String, usize>,
    /// The changes of names since then. A disk may keep any of them and lose the rest.
    changes: Vec<Change>,
}

#[derive(Clone, Default)]
struct Content {
    written: Arc<Vec<u8>>,
    synced: Arc<Vec<u8>>,
}

#[derive(Clone)]
struct Change {
    unlink: Option<String>,
    link: Option<(String, usize)>,
}

impl Change {
    fn apply(&self, names: &mut BTreeMap<String, usize>) {
        if let Some(name) = &self.unlink {
            names.remove(name);
        }
        names.extend(self.link.clone());
    }
}

impl FaultyDisk {
    pub(crate) fn under(path: &Path, full_at: usize) -> (Arc<Self>, Folder) {
        let mut first = Moment::default();
        for (name, bytes) in read_all(path) {
            first.names.insert(name, first.contents.len());
            let bytes = Arc::new(bytes);
            first.contents.push(Content {
                written: bytes.clone(),
                synced: bytes,
            });
        }
        first.synced_names = first.names.clone();
        let disk = Arc::new(Self {
            full_at,
            moments: Mutex::new(vec![first]),
        });
        (
            disk.clone(),
            Folder {
                path: path.into(),
                disk,
            },
        )
    }

    pub(crate) fn moments(&self) -> Vec<Moment> {
        self.moments.lock().unwrap().clone()
    }

    /// Every distinct folder that a crash at any moment could have left.
    pub(crate) fn wrecks(&self) -> BTreeSet<Files> {
        self.moments().iter().flat_map(Moment::wrecks).collect()
    }
}

impl Disk for FaultyDisk {
    fn apply(&self, path: &Path, operation: Operation) -> io::Result<()> {
        let mut moments = self.moments.lock().unwrap();
        if moments.len() > self.full_at
            && !matches!(operation, Operation::Truncate(..) | Operation::Remove)
        {
            if let Operation::Append(file, bytes) = operation {
                RealDisk.apply(path, Operation::Append(file, &bytes[..bytes.len() / 2]))?;
            }
            return Err(io::ErrorKind::StorageFull.into());
        }
        if !matches!(operation, Operation::Sync(_) | Operation::SyncFolder) {
            RealDisk.apply(path, operation)?;
        }
        let mut moment = moments.last().unwrap().clone();
        moment.record(path, operation);
        moments.push(moment);
        Ok(())
    }
}

fn leaf(path: &Path) -> String {
    path.file_name().unwrap().to_str().unwrap().into()
}

impl Moment {
    fn record(&mut self, path: &Path, operation: Operation) {
        let name = leaf(path);
        if matches!(operation, Operation::Truncate(..)) && !self.names.contains_key(&name) {
            self.change(None, Some((name.clone(), self.contents.len())));
            self.contents.push(Content::default());
        }
        let file = self.names.get(&name).copied();
        let content = file.map(|file| &mut self.contents[file]);
        match (operation, content) {
            (Operation::Truncate(_, len), Some(c)) => {
                Arc::make_mut(&mut c.written).truncate(len as usize)
            }
            (Operation::Append(_, bytes), Some(c)) => Arc::make_mut(&mut c.written).extend(bytes),
            (Operation::Sync(_), Some(c)) => c.synced = c.written.clone(),
            (Operation::RenameTo(to), Some(_)) => {
                self.change(Some(name), Some((leaf(to), file.unwrap())))
            }
            (Operation::Remove, _) => self.change(Some(name), None),
            (Operation::SyncFolder, _) => {
                (self.synced_names, self.changes) = (self.names.clone(), Vec::new())
            }
            (operation, None) => panic!("{operation:?} on the unknown file {name}"),
        }
    }

    fn change(&mut self, unlink: Option<String>, link: Option<(String, usize)>) {
        let change = Change { unlink, link };
        change.apply(&mut self.names);
        self.changes.push(change);
    }

    /// What a killed process leaves.
    pub(crate) fn written(&self) -> Files {
        self.folder(&self.names, |written, _| written.into())
    }

    /// The least that a power cut leaves.
    pub(crate) fn synced(&self) -> Files {
        self.folder(&self.synced_names, |_, synced| synced.into())
    }

    fn folder(&self, names: &BTreeMap<String, usize>, fate: Fate) -> Files {
        let bytes = |Content { written, synced }: &Content| fate(written, synced);
        names
            .iter()
            .map(|(name, &file)| (name.clone(), bytes(&self.contents[file])))
            .collect()
    }

    /// All, none, only one or all but one of the changes of names, with each fate of unsynced bytes.
    fn wrecks(&self) -> Vec<Files> {
        let mut wrecks = Vec::new();
        for odd in 0..=self.changes.len() {
            for keep_rest in [false, true] {
                let mut names = self.synced_names.clone();
                let kept = self
                    .changes
                    .iter()
                    .enumerate()
                    .filter(|(nth, _)| (*nth == odd) != keep_rest);
                kept.for_each(|(_, change)| change.apply(&mut names));
                wrecks.extend(FATES.map(|fate| self.folder(&names, fate)));
            }
        }
        wrecks
    }
}

/// What is left of a file, from what was written and what was synced.
type Fate = fn(&[u8], &[u8]) -> Vec<u8>;

const FATES: [Fate; 4] = [
    |written, _| written.into(),
    |_, synced| synced.into(),
    // Torn.
    |written, synced| written[..synced.len().midpoint(written.len()).min(written.len())].into(),
    // The length and the end got there, and a sector before them did not.
    |written, synced| {
        let mut bytes = written.to_vec();
        bytes
            .iter_mut()
            .skip(synced.len() + 100)
            .take(512)
            .for_each(|byte| *byte = 0);
        bytes
    },
];
