//! The pack that a download is writing. Each block is a record that proves itself, so the next run
//! keeps what any crash has left.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Mutex;

use bytes::{Buf, BufMut};

use super::inventory::StoredBlock;
use crate::Result;
use crate::disk::{Folder, Output};
use crate::error::At;
use crate::format::block::{self, BLOCK, Place};
use crate::format::catalog::MAGIC;
use crate::format::checksum;
use crate::format::manifest::{Hash, hash};
use crate::job::{Reporter, lock};

pub(crate) const FILE: &str = "download.part";
/// Before a block's stored bytes: its hash, its size, and their length.
pub(crate) const HEADER: usize = 40;

/// Records that are on their way to the journal.
#[derive(Default)]
pub(crate) struct Records {
    bytes: Vec<u8>,
    items: Vec<StoredBlock>,
}

impl Records {
    pub(crate) fn push(&mut self, hash: &Hash, size: usize, stored: &[u8]) {
        let len = stored.len() as u32;
        self.bytes.put_slice(hash);
        self.bytes.put_u32_le(size as u32);
        self.bytes.put_u32_le(len);
        let offset = self.bytes.len() as u64;
        self.bytes.put_slice(stored);
        let place = Place {
            pack: 0,
            offset,
            len,
            checksum: checksum(stored),
        };
        self.items.push(StoredBlock {
            hash: *hash,
            size: size as u32,
            place,
        });
    }

    /// Whether they are worth a write. A crash loses no more than this.
    pub(crate) fn is_full(&self) -> bool {
        self.bytes.len() >= 64 << 10
    }
}

/// The sound records in a pack or a journal.
#[derive(Default)]
pub(crate) struct Found {
    pub(crate) items: Vec<StoredBlock>,
    /// Where the last one ends.
    end: u64,
}

/// Reads the records of the file that is, or will be, the pack `number`. It is not mapped, since
/// another process may be cutting it short.
pub(crate) fn scan(path: &Path, number: u32, reporter: &Reporter) -> Result<Found> {
    let mut found = Found::default();
    let mut reader = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(found),
        file => BufReader::with_capacity(256 << 10, file.at(path)?),
    };
    let mut fill = |buffer: &mut [u8]| match reader.read_exact(buffer) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
        result => result.map(|()| true).at(path),
    };
    let (mut magic, mut header) = ([0; MAGIC.len()], [0; HEADER]);
    if !fill(&mut magic)? || magic != MAGIC {
        return Ok(found);
    }
    let (mut stored, mut block, mut end) = (Vec::new(), Vec::new(), MAGIC.len() as u64);
    while fill(&mut header)? {
        reporter.check_cancelled()?;
        let (claimed, mut sizes) = header.split_at(size_of::<Hash>());
        let (size, len) = (sizes.get_u32_le() as usize, sizes.get_u32_le());
        if size > BLOCK || !(1..=size).contains(&(len as usize)) {
            break;
        }
        stored.resize(len as usize, 0);
        if !fill(&mut stored)? {
            break;
        }
        reporter.skip(len.into());
        let offset = end + HEADER as u64;
        end = offset + u64::from(len);
        block.clear();
        let actual = block::unpack(&stored, size, &mut block).map(|()| hash(&block));
        if let Some(hash) = actual.ok().filter(|hash| hash == claimed) {
            let place = Place {
                pack: number,
                offset,
                len,
                checksum: checksum(&stored),
            };
            found.items.push(StoredBlock {
                hash,
                size: size as u32,
                place,
            });
            found.end = end;
        }
    }
    Ok(found)
}

/// Any number of threads append to it.
pub(crate) struct Journal {
    output: Output,
    number: u32,
    tail: Mutex<Tail>,
}

struct Tail {
    len: u64,
    synced: u64,
    added: Vec<StoredBlock>,
}

impl Journal {
    /// Goes on after the records that a scan has `found`.
    pub(crate) fn resume(store: &Folder, number: u32, found: &Found) -> Result<Self> {
        let output = store.append_to(FILE, found.end)?;
        if found.end == 0 {
            output.append(&MAGIC)?;
        }
        let len = found.end.max(MAGIC.len() as u64);
        let tail = Mutex::new(Tail {
            len,
            synced: found.end,
            added: Vec::new(),
        });
        Ok(Self {
            output,
            number,
            tail,
        })
    }

    /// Moves `records` into the file. Gives the bytes that now wait for a sync.
    pub(crate) fn append(&self, records: &mut Records) -> Result<u64> {
        let mut tail = lock(&self.tail);
        if !records.bytes.is_empty() {
            self.output.append(&records.bytes)?;
        }
        for item in &mut records.items {
            item.place.pack = self.number;
            item.place.offset += tail.len;
        }
        tail.len += records.bytes.len() as u64;
        tail.added.append(&mut records.items);
        records.bytes.clear();
        Ok(tail.len - tail.synced)
    }

    /// The blocks appended since the last call.
    pub(crate) fn take_added(&self) -> Vec<StoredBlock> {
        std::mem::take(&mut lock(&self.tail).added)
    }

    /// Appends go on meanwhile.
    pub(crate) fn sync(&self) -> Result<()> {
        let len = {
            let tail = lock(&self.tail);
            if tail.len == tail.synced {
                return Ok(());
            }
            tail.len
        };
        let result = self.output.sync();
        let mut tail = lock(&self.tail);
        match result {
            Ok(()) => tail.synced = len,
            // The cache may go on showing bytes that the disk never got, and a scan would trust them.
            Err(_) => {
                tail.len = tail.synced;
                let _ = self.output.truncate(tail.synced);
            }
        }
        result
    }

    /// Ends the pack with its catalog. The rename makes it the store's release.
    pub(crate) fn finish(self, catalog: &[u8], name: &str) -> Result<()> {
        self.output.append(catalog)?;
        lock(&self.tail).len += catalog.len() as u64;
        self.sync()?;
        self.output.rename(name)
    }
}
