//! The pack that a download is writing.
//!
//! Each block is a record that can be checked on its own, so the next run keeps what a crash has left:
//!
//! ```text
//! magic | hash, size, length | stored bytes | hash, size, length | stored bytes | ...
//! ```

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Mutex;

use bytes::{Buf, BufMut};

use super::inventory::{Inventory, StoredBlock};
use crate::disk::{Folder, Lock, Output};
use crate::error::At;
use crate::format::block::{self, BLOCK, Location};
use crate::format::catalog::MAGIC;
use crate::format::checksum;
use crate::format::manifest::{Hash, hash};
use crate::job::{Reporter, lock};
use crate::{Error, Result};

pub(super) const FILE: &str = "download.part";
/// The bytes of a record before the block's own.
pub(super) const HEADER: u64 = 40;
/// Records wait in memory until they are worth a write.
const WRITE_SIZE: usize = 64 << 10;

fn stored_block(size: usize, stored: &[u8], pack: u32, offset: u64) -> StoredBlock {
    let location = Location {
        pack,
        offset,
        len: stored.len() as u32,
        checksum: checksum(stored),
    };
    StoredBlock { size, location }
}

/// The sound records of the file that is, or will be, the pack `number`. The file is not mapped,
/// since another process may be truncating it.
///
/// It may read gigabytes, so it counts them as progress: a watchdog must not take it for a stall.
pub(crate) fn scan(path: &Path, number: u32, reporter: &Reporter) -> Result<Inventory> {
    let mut found = Inventory::new();
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(found),
        file => file.at(path)?,
    };
    reporter.add_total(file.metadata().at(path)?.len());
    let mut reader = BufReader::with_capacity(256 << 10, file);
    let mut fill = |buffer: &mut [u8]| match reader.read_exact(buffer) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
        result => result.map(|()| true).at(path),
    };
    let (mut magic, mut header) = ([0; MAGIC.len()], [0; HEADER as usize]);
    if !fill(&mut magic)? || magic != MAGIC {
        return Ok(found);
    }
    let (mut stored, mut plain, mut offset) = (Vec::new(), Vec::new(), MAGIC.len() as u64);
    while fill(&mut header)? {
        reporter.check_cancelled()?;
        let (claimed, mut sizes) = header.split_at(size_of::<Hash>());
        let (size, len) = (sizes.get_u32_le() as usize, sizes.get_u32_le() as usize);
        if size > BLOCK || !(1..=size).contains(&len) {
            break;
        }
        stored.resize(len, 0);
        if !fill(&mut stored)? {
            break;
        }
        reporter.skip(len as u64);
        plain.clear();
        let actual = block::unpack(&stored, size, &mut plain).map(|()| hash(&plain));
        if let Some(hash) = actual.ok().filter(|hash| hash == claimed) {
            found.insert(hash, stored_block(size, &stored, number, offset + HEADER));
        }
        offset += HEADER + len as u64;
    }
    Ok(found)
}

/// The open file. Any number of threads append to it, and one syncs it.
///
/// After a failed call, it only serves to keep records for the next try.
pub(crate) struct Journal {
    output: Output,
    number: u32,
    tail: Mutex<Tail>,
}

/// ```text
/// file:    | on the disk | in the system's cache |
///                        ^ synced                ^ written
/// memory:                                        | unwritten |
/// ```
struct Tail {
    synced: u64,
    written: u64,
    unwritten: Vec<u8>,
    added: Inventory,
    /// The store's lock. Nothing is written without it.
    lock: Option<Lock>,
}

impl Journal {
    /// Opens the journal that will be the pack `number`, to append after the blocks that are `kept`.
    pub(super) fn open(store: &Folder, lock: Lock, number: u32, kept: &Inventory) -> Result<Self> {
        let end = |block: &StoredBlock| block.location.offset + u64::from(block.location.len);
        let len = kept.values().map(end).max().unwrap_or(0);
        let tail = Tail {
            synced: len,
            written: len,
            unwritten: if len == 0 { MAGIC.into() } else { Vec::new() },
            added: Inventory::new(),
            lock: Some(lock),
        };
        Ok(Self {
            output: store.append_to(FILE, len)?,
            number,
            tail: Mutex::new(tail),
        })
    }

    /// Adds a block of `size` bytes, as it is `stored`. Returns how many bytes now wait for a sync.
    pub(crate) fn append(&self, hash: &Hash, size: usize, stored: &[u8]) -> Result<u64> {
        let mut block = stored_block(size, stored, self.number, HEADER);
        let mut tail = lock(&self.tail);
        block.location.offset += tail.written + tail.unwritten.len() as u64;
        tail.added.insert(*hash, block);
        tail.unwritten.put_slice(hash);
        tail.unwritten.put_u32_le(size as u32);
        tail.unwritten.put_u32_le(stored.len() as u32);
        tail.unwritten.put_slice(stored);
        if tail.unwritten.len() >= WRITE_SIZE {
            self.write(&mut tail)?;
        }
        Ok(tail.written - tail.synced)
    }

    /// Moves earlier appends into the file, where they outlive this process.
    pub(crate) fn flush(&self) -> Result<()> {
        self.write(&mut lock(&self.tail))
    }

    fn write(&self, tail: &mut Tail) -> Result<()> {
        tail.lock.as_ref().ok_or(Error::Cancelled)?;
        let bytes = tail.unwritten.drain(..);
        tail.written += bytes.len() as u64;
        self.output.append(bytes.as_slice())
    }

    /// Makes earlier appends durable. Other threads may append meanwhile.
    pub(crate) fn sync(&self) -> Result<()> {
        self.flush()?;
        let written = lock(&self.tail).written;
        let result = self.output.sync();
        let mut tail = lock(&self.tail);
        if result.is_ok() {
            tail.synced = written;
        } else {
            // The cache may go on showing bytes that the disk never got, and a scan would trust them.
            tail.written = tail.synced;
            let _ = self.output.truncate(tail.synced);
        }
        result
    }

    /// Stops all changes to the file, and frees the store for another writer.
    pub(crate) fn close(&self) {
        let _ = self.flush();
        lock(&self.tail).lock = None;
    }

    /// The blocks appended since the last call.
    pub(super) fn take_added(&self) -> Inventory {
        std::mem::take(&mut lock(&self.tail).added)
    }

    /// Ends the pack with its catalog, and renames it. That makes it the store's release.
    pub(super) fn finish(self, catalog: Vec<u8>) -> Result<()> {
        lock(&self.tail).unwritten.extend(catalog);
        self.sync()?;
        self.output.rename(super::pack_name(self.number))
    }
}
