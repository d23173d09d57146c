//! Fetching one part of a download, and turning it into checked blocks for the journal.

use std::ops::Range;

use crate::Result;
use crate::format::manifest::{Delta, FileId, Hash, MAX_BASE, hash};
use crate::format::{Damage, block, wire};
use crate::job::Reporter;
use crate::net::{Client, RemoteFile};
use crate::read::packs::DamageLog;
use crate::site::Kind;
use crate::site::part::{Part, PartBlock};
use crate::store::Transaction;
use crate::store::scratch::{self, Scratch};

/// A block that has its signed hash.
pub(super) struct FetchedBlock<'a> {
    pub(super) hash: &'a Hash,
    pub(super) size: usize,
    /// Its bytes as a pack stores them.
    pub(super) stored: Vec<u8>,
}

/// What the connections of one round share.
pub(super) struct Fetcher<'a> {
    pub(super) client: &'a Client,
    pub(super) transaction: &'a Transaction,
    /// The bases that earlier rounds have made, for this round and later ones.
    pub(super) scratch: Scratch<'a>,
    pub(super) reporter: &'a Reporter,
}

impl<'a> Fetcher<'a> {
    /// One of the site's data files. This makes no request yet.
    pub(super) fn open(&self, id: FileId) -> RemoteFile<'a> {
        let file = self.transaction.release.manifest.files[&id];
        let name = Kind::Data.file_name(&file.hash);
        RemoteFile::new(self.client, name, file.size, self.reporter)
    }

    /// The blocks that the player needs of `part`. `unread` is the range of `file` that remains of
    /// the request that `part` is in.
    ///
    /// A whole block with wrong bytes is fetched again. A delta that fails is not, since the fault
    /// may be in its base. It gives no blocks and no error, and the download finds them missing
    /// after its last round.
    pub(super) fn fetch(
        &self,
        part: &Part<'a>,
        file: &mut RemoteFile,
        unread: Range<u64>,
    ) -> Result<Vec<FetchedBlock<'a>>> {
        // The gap before a part is fetched with it.
        let span = part.span.range();
        let gap = (span.start - unread.start) as usize;
        let with_gap = unread.start..span.end;

        let Some(delta) = part.delta else {
            return file.read_checked(with_gap, unread.end, |wire| {
                expand_whole(part, &wire[gap..])
            });
        };
        let wire = file.read(with_gap, unread.end)?;
        let mut buffer = Vec::new();
        let Ok(bytes) = self.expand_delta(part, delta, &wire[gap..], &mut buffer) else {
            return Ok(Vec::new());
        };
        if part.is_base() {
            // A cancelled download may have freed the store's lock, so it must not write.
            self.reporter.check_cancelled()?;
            scratch::write(&self.transaction.snapshot.folder, delta, bytes)?;
        }
        Ok(compress_needed_blocks(part, bytes))
    }

    /// Applies a delta to its base, and checks each block that will be used.
    fn expand_delta<'b>(
        &self,
        part: &Part,
        delta: &Delta,
        wire: &'b [u8],
        buffer: &'b mut Vec<u8>,
    ) -> Result<&'b [u8], Damage> {
        let base = self.read_base(delta)?;
        let bytes = wire::expand(wire, &base, part.size, buffer)?;
        if part.is_base() {
            check_hashes(PartBlock::all_of(delta), bytes)?;
        } else {
            check_hashes(part.needs.iter().copied(), bytes)?;
        }
        Ok(bytes)
    }

    /// The blocks that `delta` starts from, end to end.
    fn read_base(&self, delta: &Delta) -> Result<Vec<u8>, Damage> {
        let store = &self.transaction.snapshot.folder;
        let mut base = Vec::new();
        for hash in &delta.base {
            match self.scratch.get(hash) {
                Some(block) => block.read(store, &mut base).map_err(|_| Damage)?,
                None => self.read_from_packs(hash, &mut base)?,
            }
            if base.len() > MAX_BASE {
                return Err(Damage);
            }
        }
        Ok(base)
    }

    /// Appends an installed block to `out`. If it is damaged, the next update repairs it.
    fn read_from_packs(&self, hash: &Hash, out: &mut Vec<u8>) -> Result<(), Damage> {
        let snapshot = &self.transaction.snapshot;
        let block = self.transaction.inventory.get(hash).ok_or(Damage)?;
        let result = block.read(&snapshot.active.packs, out);
        if result.is_err() {
            snapshot.folder.note_damage();
        }
        result
    }
}

/// Expands and checks a part that is one whole block.
fn expand_whole<'a>(part: &Part<'a>, wire: &[u8]) -> Result<Vec<FetchedBlock<'a>>, Damage> {
    let mut buffer = Vec::new();
    let bytes = wire::expand(wire, &[], part.size, &mut buffer)?;
    check_hashes(part.needs.iter().copied(), bytes)?;
    Ok(compress_needed_blocks(part, bytes))
}

/// Fails unless each of `blocks` has its signed hash in the `expanded` part.
fn check_hashes<'a>(
    blocks: impl Iterator<Item = PartBlock<'a>>,
    expanded: &[u8],
) -> Result<(), Damage> {
    for block in blocks {
        if hash(block.cut(expanded)) != *block.hash {
            return Err(Damage);
        }
    }
    Ok(())
}

fn compress_needed_blocks<'a>(part: &Part<'a>, expanded: &[u8]) -> Vec<FetchedBlock<'a>> {
    let mut buffer = Vec::new();
    let mut blocks = Vec::with_capacity(part.needs.len());
    for need in &part.needs {
        let plain = need.cut(expanded);
        let stored = block::compress(plain, &mut buffer).unwrap_or(plain);
        blocks.push(FetchedBlock {
            hash: need.hash,
            size: need.size,
            stored: stored.to_vec(),
        });
    }
    blocks
}
