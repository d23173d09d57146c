//! The pack that a download is writing.
//!
//! Each block is a record that can be checked on its own, so the next run keeps what a crash has left:
//!
//! ```text
//! magic | hash, size, length | stored bytes | hash, size, length | stored bytes | ...
//! ```

use std::fs::File;
use std::io::{self, BufReader, ErrorKind::NotFound, ErrorKind::UnexpectedEof, Read};
use std::path::Path;

use bytes::{Buf, BufMut};

use super::Transaction;
use super::inventory::{Inventory, StoredBlock};
use crate::Result;
use crate::disk::{Lock, Output};
use crate::error::At;
use crate::format::block::{self, BLOCK, Location};
use crate::format::catalog::MAGIC;
use crate::format::manifest::{Hash, hash};
use crate::job::Reporter;

pub(super) const FILE: &str = "download.part";
/// The bytes of a record before the block's own.
pub(super) const HEADER: u64 = 40;
/// Records wait in memory until they are worth a write.
const WRITE_SIZE: usize = 64 << 10;
/// No more than this waits for a sync, so that no one sync is long enough to look like a stall.
const MAX_UNSYNCED: u64 = 16 << 20;

/// The sound records of the file that is, or will be, the pack `number`. The file is not mapped,
/// since another process may be truncating it.
///
/// It may read gigabytes, so it counts them as progress: a watchdog must not take it for a stall.
pub(crate) fn scan(path: &Path, number: u32, reporter: &Reporter) -> Result<Inventory> {
    let mut found = Inventory::new();
    match read_records(path, number, reporter, &mut found) {
        // A crash may have left no file, or half a record.
        Err(error) if !matches!(error.kind(), NotFound | UnexpectedEof) => Err(error).at(path),
        _ => reporter.check_cancelled().map(|()| found),
    }
}

fn read_records(path: &Path, pack: u32, job: &Reporter, found: &mut Inventory) -> io::Result<()> {
    let mut file = BufReader::with_capacity(256 << 10, File::open(path)?);
    job.add_total(file.get_ref().metadata()?.len());
    let (mut magic, mut header) = ([0; MAGIC.len()], [0; HEADER as usize]);
    file.read_exact(&mut magic)?;
    let (mut stored, mut plain, mut offset) = (Vec::new(), Vec::new(), MAGIC.len() as u64);
    while magic == MAGIC && !job.is_cancelled() {
        file.read_exact(&mut header)?;
        let (claimed, mut sizes) = header.split_at(size_of::<Hash>());
        let (size, len) = (sizes.get_u32_le() as usize, sizes.get_u32_le() as usize);
        if size > BLOCK || !(1..=size).contains(&len) {
            break;
        }
        stored.resize(len, 0);
        file.read_exact(&mut stored)?;
        job.skip(len as u64);
        plain.clear();
        let actual = block::unpack(&stored, size, &mut plain).map(|()| hash(&plain));
        if let Some(hash) = actual.ok().filter(|hash| hash == claimed) {
            let location = Location::new(pack, offset + HEADER, &stored);
            found.insert(hash, StoredBlock { size, location });
        }
        offset += HEADER + len as u64;
    }
    Ok(())
}

/// The open file, and the store's lock. After a failure, it only keeps records for the next try.
///
/// ```text
/// file:    | on the disk | in the system's cache |
///                        ^ synced                ^ written
/// memory:                                        | unwritten |
/// ```
pub(crate) struct Journal {
    output: Output,
    number: u32,
    pub(crate) blocks: Inventory,
    synced: u64,
    written: u64,
    unwritten: Vec<u8>,
    _lock: Lock,
}

impl Journal {
    /// Opens the store's next pack, to append after the blocks that `transaction` resumes from.
    pub(crate) fn open(transaction: &Transaction, lock: Lock) -> Result<Self> {
        let (store, blocks) = (&transaction.snapshot, transaction.resumed.clone());
        let end = |block: &StoredBlock| block.location.offset + u64::from(block.location.len);
        let len = blocks.values().map(end).max().unwrap_or(0);
        Ok(Self {
            output: store.folder.append_to(FILE, len)?,
            number: store.next_pack,
            blocks,
            synced: len,
            written: len,
            unwritten: if len == 0 { MAGIC.into() } else { Vec::new() },
            _lock: lock,
        })
    }

    /// Adds a block of `size` bytes, as it is `stored`.
    pub(crate) fn append(&mut self, hash: &Hash, size: usize, stored: &[u8]) -> Result<()> {
        self.unwritten.put_slice(hash);
        self.unwritten.put_u32_le(size as u32);
        self.unwritten.put_u32_le(stored.len() as u32);
        let offset = self.written + self.unwritten.len() as u64;
        self.unwritten.put_slice(stored);
        let location = Location::new(self.number, offset, stored);
        self.blocks.insert(*hash, StoredBlock { size, location });
        if self.unsynced() >= MAX_UNSYNCED {
            self.sync()?;
        } else if self.unwritten.len() >= WRITE_SIZE {
            self.flush()?;
        }
        Ok(())
    }

    /// How many bytes a power cut could lose.
    pub(crate) fn unsynced(&self) -> u64 {
        self.written + self.unwritten.len() as u64 - self.synced
    }

    /// Moves earlier appends into the file, where they outlive this process.
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.written += self.unwritten.len() as u64;
        self.output.append(self.unwritten.drain(..).as_slice())
    }

    /// Makes earlier appends durable.
    pub(crate) fn sync(&mut self) -> Result<()> {
        self.flush()?;
        // After a failure the cache may show bytes that the disk never got, and a scan would trust them.
        (self.output.sync()).inspect_err(|_| drop(self.output.truncate(self.synced)))?;
        self.synced = self.written;
        Ok(())
    }

    /// Ends the pack with its catalog, and renames it. That makes it the store's release.
    pub(super) fn finish(mut self, catalog: Vec<u8>) -> Result<()> {
        self.unwritten.extend(catalog);
        self.sync()?;
        self.output.rename(super::pack_name(self.number))
    }
}
