//! Lays one stream of bytes out as pairs of equal blocks, and reads it back.
//!
//! Twins are neighbours, so that a save is one request to the disk. Each block starts with a mark
//! that no save changes: a torn write cannot remove it, so a block without it has been damaged.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

pub(super) const MARK: &[u8; 8] = b"SORTPREF";
pub(super) const BLOCK: usize = 4096;
pub(super) const PAIR: usize = 2 * BLOCK;
/// How much of the stream a pair holds.
pub(super) const PAYLOAD: usize = BLOCK - MARK.len();
/// How much of the file is read in one call.
pub(super) const CHUNK: usize = 4 * PAIR;

/// Where the first copy of the stream's byte `at` is in the file.
pub(super) fn file_offset(at: usize) -> u64 {
    (at / PAYLOAD) as u64 * PAIR as u64 + (MARK.len() + at % PAYLOAD) as u64
}

/// Reads the first copy of a few bytes of the stream.
pub(super) fn read(file: &mut (impl Read + Seek), range: Range<usize>) -> io::Result<Vec<u8>> {
    let start = file.seek(SeekFrom::Start(file_offset(range.start)))?;
    let index = |at| (file_offset(at) - start) as usize;
    let mut span = vec![0; index(range.end - 1) + 1];
    file.read_exact(&mut span)?;
    Ok(range.map(|at| span[index(at)]).collect())
}

/// Writes both copies of the stream from `at` on, and the mark of each block that it starts.
///
/// It touches no other byte, so earlier saves in the same block stay as they are. No write is
/// longer than a pair: Linux caches a write as one unit, and a larger one slows later syncs.
pub(super) fn write(
    file: &mut (impl Write + Seek),
    mut at: usize,
    mut bytes: impl Read,
) -> io::Result<()> {
    loop {
        let mark: &[u8] = if at.is_multiple_of(PAYLOAD) {
            MARK
        } else {
            &[]
        };
        let (mut part, room) = (Vec::with_capacity(PAIR), PAYLOAD - at % PAYLOAD);
        mark.chain((&mut bytes).take(room as u64))
            .read_to_end(&mut part)?;
        if part.len() == mark.len() {
            return Ok(());
        }
        let start = file.seek(SeekFrom::Start(file_offset(at) - mark.len() as u64))?;
        at += part.len() - mark.len();
        // A whole block and its twin are one write. A part of a block is written to each in turn.
        if part.len() == BLOCK {
            part.extend_from_within(..);
        } else {
            file.write_all(&part)?;
            file.seek(SeekFrom::Start(start + BLOCK as u64))?;
        }
        file.write_all(&part)?;
    }
}

/// Gives zeros for a block that cannot be read, which is what a bad sector looks like to a program.
/// It fills every buffer until the file ends.
pub(super) struct LenientReader<R> {
    file: R,
    pub(super) position: u64,
    pub(super) len: u64,
    /// Why the first such block could not be read.
    pub(super) error: Option<io::Error>,
}

impl<R: Read + Seek> LenientReader<R> {
    pub(super) fn new(mut file: R) -> io::Result<Self> {
        Ok(Self {
            len: file.seek(SeekFrom::End(0))?,
            file,
            position: 0,
            error: None,
        })
    }
}

impl<R: Read + Seek> Read for LenientReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = (self.len - self.position).min(buffer.len() as u64) as usize;
        self.file.seek(SeekFrom::Start(self.position))?;
        if let Err(error) = self.file.read_exact(&mut buffer[..len]) {
            if len > BLOCK {
                return buffer[..len].chunks_mut(BLOCK).map(|b| self.read(b)).sum();
            }
            buffer.fill(0);
            self.error.get_or_insert(error);
        }
        self.position += len as u64;
        Ok(len)
    }
}

/// Both copies of the stream, as far as the file has been read.
#[derive(Default)]
pub(super) struct Stream {
    /// From each pair, the first block that has its mark.
    pub(super) first: Vec<u8>,
    /// From the other blocks. `None` while every pair has been equal.
    pub(super) second: Option<Vec<u8>>,
    /// The parts of the stream where neither block has its mark.
    pub(super) unmarked: Vec<Range<usize>>,
}

impl Stream {
    pub(super) fn copies(&self) -> impl Iterator<Item = &[u8]> {
        std::iter::once(&self.first[..]).chain(self.second.as_deref())
    }

    /// Reads on until the file's byte `end`, or the end of that chunk.
    pub(super) fn read_to(
        &mut self,
        end: u64,
        file: &mut LenientReader<impl Read + Seek>,
    ) -> io::Result<()> {
        let mut chunk = vec![0; CHUNK];
        self.first
            .reserve(end.saturating_sub(file.position) as usize / 2);
        while file.position < end.min(file.len) {
            let len = file.read(&mut chunk)?;
            chunk[..len].chunks(PAIR).for_each(|pair| self.push(pair));
        }
        Ok(())
    }

    /// `pair` is short if the file was cut inside it, perhaps inside its mark.
    fn push(&mut self, pair: &[u8]) {
        let has_mark = |block: &[u8]| block.starts_with(MARK) || MARK.starts_with(block);
        let (mut a, mut b) = pair.split_at(pair.len().min(BLOCK));
        if !has_mark(a) && has_mark(b) && a.len() == b.len() {
            (a, b) = (b, a);
        }
        let start = self.first.len();
        if !has_mark(a) {
            self.unmarked.push(start..start + PAYLOAD);
        }
        if a != b && self.second.is_none() {
            self.second = Some(self.first.clone());
        }
        let [a, b] = [a, b].map(|block| block.get(MARK.len()..).unwrap_or_default());
        self.first.extend_from_slice(a);
        if let Some(second) = &mut self.second {
            second.extend_from_slice(b);
        }
    }
}
