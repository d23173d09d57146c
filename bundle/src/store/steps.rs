//! The blocks in the middle of a chain of deltas, which belong to no release on this device.
//!
//! Each delta's blocks wait in a file until the last delta that needs them has been applied. So a
//! chain of any length holds a few blocks in memory and about two releases' changes on the disk,
//! and an interrupted download goes on from its last step. The files are never synced: a step's
//! result is checked, and if that fails, the blocks are fetched whole.
//!
//! ```text
//! old pack --delta--> A.step --delta--> B.step --delta--> journal
//!            round 0           round 1           round 2
//!                                     ^ A.step is deleted here
//! ```

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};

use crate::Result;
use crate::disk::Folder;
use crate::format::manifest::{Delta, Hash, Manifest, hash};

const EXTENSION: &str = ".step";

/// For each block in a step file: the file's name, and the block's offset and size.
#[derive(Default)]
pub(crate) struct StepFiles(HashMap<Hash, (String, usize, usize)>);

impl StepFiles {
    /// The steps of `manifest` that an earlier download has left whole.
    pub(crate) fn find(store: &Folder, manifest: &Manifest) -> Self {
        let (mut steps, names) = (Self::default(), names(store));
        for delta in manifest.deltas.iter().filter(|_| !names.is_empty()) {
            let size: u64 = delta.blocks.iter().map(|&(_, size)| u64::from(size)).sum();
            let file = names.get(&name(delta)).map(|name| store.path.join(name));
            if file.is_some_and(|file| fs::metadata(file).is_ok_and(|file| file.len() == size)) {
                steps.add(delta);
            }
        }
        steps
    }

    /// Saves what `delta` expands to.
    pub(crate) fn write(store: &Folder, delta: &Delta, bytes: &[u8]) -> Result<()> {
        store.append_to(name(delta), 0)?.append(bytes)
    }

    /// Notes that the file of `delta` has been written.
    pub(crate) fn add(&mut self, delta: &Delta) {
        let name = name(delta);
        for (hash, offset, size) in delta.sized_blocks() {
            self.0.insert(*hash, (name.clone(), offset, size));
        }
    }

    pub(crate) fn contains(&self, hash: &Hash) -> bool {
        self.0.contains_key(hash)
    }

    /// Appends a block to `out`.
    pub(crate) fn read(&self, store: &Folder, hash: &Hash, out: &mut Vec<u8>) -> io::Result<()> {
        let (name, offset, size) = self.0.get(hash).ok_or(io::ErrorKind::NotFound)?;
        let mut file = File::open(store.path.join(name))?;
        file.seek(SeekFrom::Start(*offset as u64))?;
        file.take(*size as u64).read_to_end(out).map(drop)
    }

    /// Deletes every step file that has none of the `needed` blocks.
    pub(crate) fn delete_unneeded<'a>(
        &self,
        store: &Folder,
        needed: impl IntoIterator<Item = &'a Hash>,
    ) {
        let needed: HashSet<_> = needed
            .into_iter()
            .filter_map(|h| Some(&self.0.get(h)?.0))
            .collect();
        for name in names(store).iter().filter(|name| !needed.contains(name)) {
            // One that a virus scanner holds open goes with the next download.
            let _ = store.remove(name);
        }
    }
}

/// A step file is named by the hash of its blocks' hashes.
fn name(delta: &Delta) -> String {
    let hashes: Vec<u8> = delta.blocks.iter().flat_map(|(hash, _)| *hash).collect();
    hex::encode(hash(&hashes)) + EXTENSION
}

fn names(store: &Folder) -> HashSet<String> {
    let is_step = |name: &String| name.strip_suffix(EXTENSION).is_some_and(|s| s.len() == 64);
    store
        .names()
        .into_iter()
        .flatten()
        .filter(is_step)
        .collect()
}
