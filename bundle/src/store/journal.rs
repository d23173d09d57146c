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

use super::inventory::StoredBlock;
use crate::disk::{Folder, Output};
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

/// Records that are on their way to the journal.
#[derive(Default)]
pub(crate) struct Records {
    bytes: Vec<u8>,
    /// Their locations are within `bytes`.
    blocks: Vec<StoredBlock>,
}

impl Records {
    pub(crate) fn push(&mut self, hash: &Hash, size: usize, stored: &[u8]) {
        self.bytes.put_slice(hash);
        self.bytes.put_u32_le(size as u32);
        self.bytes.put_u32_le(stored.len() as u32);
        let offset = self.bytes.len() as u64;
        self.blocks.push(record(*hash, size, stored, 0, offset));
        self.bytes.put_slice(stored);
    }

    /// Whether they are worth a write. A crash loses no more than this.
    pub(crate) fn is_full(&self) -> bool {
        self.bytes.len() >= 64 << 10
    }
}

fn record(hash: Hash, size: usize, stored: &[u8], pack: u32, offset: u64) -> StoredBlock {
    let location = Location {
        pack,
        offset,
        len: stored.len() as u32,
        checksum: checksum(stored),
    };
    let size = size as u32;
    StoredBlock {
        hash,
        size,
        location,
    }
}

/// The sound records of the file that is, or will be, the pack `number`, in order. The file is not
/// mapped, since another process may be truncating it.
///
/// It may read gigabytes, so it counts them as progress: a watchdog must not take it for a stall.
pub(crate) fn scan(path: &Path, number: u32, reporter: &Reporter) -> Result<Vec<StoredBlock>> {
    let mut found = Vec::new();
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
            found.push(record(hash, size, &stored, number, offset + HEADER));
        }
        offset += HEADER + len as u64;
    }
    Ok(found)
}

/// The open file. Any number of threads append to it.
pub(crate) struct Journal {
    output: Output,
    number: u32,
    tail: Mutex<Tail>,
}

#[derive(Default)]
struct Tail {
    len: u64,
    synced: u64,
    added: Vec<StoredBlock>,
    is_closed: bool,
}

impl Journal {
    /// Opens the journal that will be the pack `number`, to append after the record `last`.
    pub(super) fn open(store: &Folder, number: u32, last: Option<&StoredBlock>) -> Result<Self> {
        let kept = last.map_or(0, |last| {
            last.location.offset + u64::from(last.location.len)
        });
        let output = store.append_to(FILE, kept)?;
        if last.is_none() {
            output.append(&MAGIC)?;
        }
        let tail = Mutex::new(Tail {
            len: kept.max(MAGIC.len() as u64),
            synced: kept,
            ..Tail::default()
        });
        Ok(Self {
            output,
            number,
            tail,
        })
    }

    /// Moves `records` into the file. Returns how many bytes now wait for a sync.
    pub(crate) fn append(&self, records: &mut Records) -> Result<u64> {
        let mut tail = lock(&self.tail);
        if tail.is_closed {
            return Err(Error::Cancelled);
        }
        if !records.bytes.is_empty() {
            self.output.append(&records.bytes)?;
        }
        for block in &mut records.blocks {
            block.location.pack = self.number;
            block.location.offset += tail.len;
        }
        tail.len += records.bytes.len() as u64;
        tail.added.append(&mut records.blocks);
        records.bytes.clear();
        Ok(tail.len - tail.synced)
    }

    /// The blocks appended since the last call.
    pub(super) fn take_added(&self) -> Vec<StoredBlock> {
        std::mem::take(&mut lock(&self.tail).added)
    }

    /// Makes earlier appends durable. Other threads may append meanwhile.
    pub(crate) fn sync(&self) -> Result<()> {
        let Tail { len, synced, .. } = *lock(&self.tail);
        if len == synced {
            return Ok(());
        }
        let result = self.output.sync();
        let mut tail = lock(&self.tail);
        if result.is_ok() {
            tail.synced = len;
        } else if !tail.is_closed {
            // The cache may go on showing bytes that the disk never got, and a scan would trust them.
            tail.len = tail.synced;
            let _ = self.output.truncate(tail.synced);
        }
        result
    }

    /// Stops all changes to the file, so that another writer may take it over.
    pub(crate) fn close(&self) {
        lock(&self.tail).is_closed = true;
    }

    /// Ends the pack with its catalog, and renames it. That makes it the store's release.
    pub(super) fn finish(self, catalog: &[u8]) -> Result<()> {
        self.output.append(catalog)?;
        lock(&self.tail).len += catalog.len() as u64;
        self.sync()?;
        self.output.rename(super::pack_name(self.number))
    }
}
