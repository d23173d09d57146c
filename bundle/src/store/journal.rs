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

use super::files::{JOURNAL, pack_name};
use super::inventory::{Inventory, StoredBlock};
use crate::Result;
use crate::disk::{Folder, Lock, Output};
use crate::error::At;
use crate::format::block::{self, BLOCK, Location};
use crate::format::catalog::MAGIC;
use crate::format::manifest::{Hash, hash};
use crate::job::Reporter;

/// The bytes of a record before the block's own.
pub(super) const HEADER: u64 = 40;
/// How much a scan reads at a time.
const READ_SIZE: usize = 256 << 10;
/// Records wait in memory until they are worth a write.
const WRITE_SIZE: usize = 64 << 10;
/// No more than this waits for a sync, so that no one sync is long enough to look like a stall.
const MAX_UNSYNCED: u64 = 16 << 20;

/// What a record says of its block.
struct Header {
    hash: Hash,
    /// The block's own size.
    size: usize,
    /// The length of its stored bytes.
    len: usize,
}

impl Header {
    fn read(file: &mut impl Read) -> io::Result<Self> {
        let mut bytes = [0; HEADER as usize];
        file.read_exact(&mut bytes)?;
        let mut fields = &bytes[..];
        let mut hash = Hash::default();
        fields.copy_to_slice(&mut hash);
        let size = fields.get_u32_le() as usize;
        let len = fields.get_u32_le() as usize;
        Ok(Self { hash, size, len })
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.put_slice(&self.hash);
        out.put_u32_le(self.size as u32);
        out.put_u32_le(self.len as u32);
    }

    /// Whether a block can have these sizes. If not, the records have ended.
    fn is_possible(&self) -> bool {
        self.size <= BLOCK && (1..=self.size).contains(&self.len)
    }

    /// Whether `stored` unpacks to the block that this header names. `buffer` is scratch space.
    fn matches(&self, stored: &[u8], buffer: &mut Vec<u8>) -> bool {
        buffer.clear();
        let unpacked = block::unpack(stored, self.size, buffer);
        unpacked.is_ok() && hash(buffer) == self.hash
    }
}

/// The bytes that `blocks` take in a store's pack.
pub(super) fn size_of_records(blocks: &Inventory) -> u64 {
    let lengths = blocks.values().map(|block| u64::from(block.location.len));
    lengths.map(|len| HEADER + len).sum()
}

/// The sound records of the file that is, or will be, the pack `number`. The file is not mapped,
/// since another process may be truncating it.
///
/// It may read gigabytes, so it counts them as progress: a watchdog must not take it for a stall.
pub(crate) fn scan(path: &Path, number: u32, reporter: &Reporter) -> Result<Inventory> {
    let mut found = Inventory::new();
    match read_records(path, number, reporter, &mut found) {
        Ok(()) => {}
        // A crash may have left no file, or half a record.
        Err(error) if matches!(error.kind(), NotFound | UnexpectedEof) => {}
        Err(error) => return Err(error).at(path),
    }
    reporter.check_cancelled()?;
    Ok(found)
}

/// Adds each sound record to `found`, and passes over those whose bytes are damaged.
fn read_records(
    path: &Path,
    pack: u32,
    reporter: &Reporter,
    found: &mut Inventory,
) -> io::Result<()> {
    let file = File::open(path)?;
    reporter.add_total(file.metadata()?.len());
    let mut file = BufReader::with_capacity(READ_SIZE, file);
    let mut magic = [0; MAGIC.len()];
    file.read_exact(&mut magic)?;
    if magic != MAGIC {
        return Ok(());
    }

    let mut stored = Vec::new();
    let mut buffer = Vec::new();
    let mut offset = MAGIC.len() as u64;
    while !reporter.is_cancelled() {
        let header = Header::read(&mut file)?;
        if !header.is_possible() {
            break;
        }
        stored.resize(header.len, 0);
        file.read_exact(&mut stored)?;
        reporter.skip(header.len as u64);
        if header.matches(&stored, &mut buffer) {
            let block = StoredBlock {
                size: header.size,
                location: Location::new(pack, offset + HEADER, &stored),
            };
            found.insert(header.hash, block);
        }
        offset += HEADER + header.len as u64;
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
    /// The number that the pack will have.
    number: u32,
    /// The blocks that it holds so far.
    pub(crate) blocks: Inventory,
    synced: u64,
    written: u64,
    unwritten: Vec<u8>,
    _lock: Lock,
}

impl Journal {
    /// Opens the file that will be the pack `number`, and cuts it off after the blocks `resumed`.
    pub(super) fn open(
        store: &Folder,
        number: u32,
        resumed: Inventory,
        lock: Lock,
    ) -> Result<Self> {
        let locations = resumed.values().map(|block| block.location);
        let ends = locations.map(|location| location.offset + u64::from(location.len));
        let len = ends.max().unwrap_or(0);
        let unwritten = if len == 0 { MAGIC.to_vec() } else { Vec::new() };
        Ok(Self {
            output: store.append_to(JOURNAL, len)?,
            number,
            blocks: resumed,
            synced: len,
            written: len,
            unwritten,
            _lock: lock,
        })
    }

    /// Adds a block of `size` bytes, as it is `stored`.
    pub(crate) fn append(&mut self, hash: &Hash, size: usize, stored: &[u8]) -> Result<()> {
        let header = Header {
            hash: *hash,
            size,
            len: stored.len(),
        };
        header.write(&mut self.unwritten);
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
        let result = self.output.append(&self.unwritten);
        // After a failure too: some of these bytes may be in the file, and must not be there twice.
        self.unwritten.clear();
        result
    }

    /// Makes earlier appends durable.
    pub(crate) fn sync(&mut self) -> Result<()> {
        self.flush()?;
        if let Err(error) = self.output.sync() {
            // The cache may now show bytes that the disk never got, and a scan would trust them.
            let _ = self.output.truncate(self.synced);
            return Err(error);
        }
        self.synced = self.written;
        Ok(())
    }

    /// Ends the pack with its catalog, and renames it. That makes it the store's release.
    pub(super) fn finish(mut self, catalog: Vec<u8>) -> Result<()> {
        self.unwritten.extend(catalog);
        self.sync()?;
        self.output.rename(pack_name(self.number))
    }
}
