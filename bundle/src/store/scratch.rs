//! The blocks in the middle of a chain of deltas, which belong to no release on this device.
//!
//! Each delta's blocks wait in a *scratch file* until the last delta that needs them has been
//! applied. So a chain of any length holds a few blocks in memory and about two releases' changes on
//! the disk, and an interrupted download goes on from its last delta. The files are never synced:
//! what a delta makes of them is checked, and if that fails, the blocks are fetched whole.
//!
//! ```text
//! old pack --delta--> A.scratch --delta--> B.scratch --delta--> journal
//!           round 0              round 1              round 2
//!                                          ^ A.scratch is deleted here
//! ```

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};

use super::Transaction;
use crate::Result;
use crate::disk::Folder;
use crate::format::manifest::{Delta, Hash, hash};

const EXTENSION: &str = ".scratch";

/// A file's name, and a block's offset and size in it.
type ScratchBlock = (String, usize, usize);
pub(crate) type Scratch<'a> = HashMap<&'a Hash, ScratchBlock>;

/// Saves what `delta` expands to.
pub(crate) fn write(store: &Folder, delta: &Delta, bytes: &[u8]) -> Result<()> {
    store.append_to(name(delta), 0)?.append(bytes)
}

/// The blocks in those files that are whole, and are of a delta of the release to install.
pub(crate) fn find(transaction: &Transaction) -> Scratch<'_> {
    let (store, manifest) = (&transaction.snapshot.folder, &transaction.release.manifest);
    let (mut found, names) = (Scratch::new(), names(store));
    for delta in manifest.deltas.iter().filter(|_| !names.is_empty()) {
        let name = name(delta);
        let size = delta.blocks.iter().map(|&(_, size)| u64::from(size)).sum();
        let is_whole = |file: fs::Metadata| file.len() == size;
        if names.contains(&name) && store.path.join(&name).metadata().is_ok_and(is_whole) {
            let blocks = delta.sized_blocks();
            found.extend(blocks.map(|(hash, offset, size)| (hash, (name.clone(), offset, size))));
        }
    }
    found
}

/// Appends a block to `out`.
pub(crate) fn read(store: &Folder, block: &ScratchBlock, out: &mut Vec<u8>) -> io::Result<()> {
    let (name, offset, size) = block;
    let mut file = File::open(store.path.join(name))?;
    file.seek(SeekFrom::Start(*offset as u64))?;
    file.take(*size as u64).read_to_end(out).map(drop)
}

/// Deletes every scratch file that has none of `bases`, and gives the bases that it found.
pub(crate) fn keep_only<'a>(transaction: &'a Transaction, bases: HashSet<&Hash>) -> Scratch<'a> {
    let (store, mut found) = (&transaction.snapshot.folder, find(transaction));
    found.retain(|hash, _| bases.contains(hash));
    let kept: HashSet<_> = found.values().map(|(name, ..)| name).collect();
    for name in names(store).iter().filter(|name| !kept.contains(name)) {
        // One that a virus scanner holds open goes with the next download.
        let _ = store.remove(name);
    }
    found
}

/// A scratch file is named by the hash of its blocks' hashes.
fn name(delta: &Delta) -> String {
    let hashes: Vec<u8> = delta.blocks.iter().flat_map(|(hash, _)| *hash).collect();
    hex::encode(hash(&hashes)) + EXTENSION
}

fn names(store: &Folder) -> HashSet<String> {
    let is_scratch = |name: &String| name.get(64..) == Some(EXTENSION);
    HashSet::from_iter(store.names().into_iter().flatten().filter(is_scratch))
}
