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

/// Writes both copies of the stream from a position on, and the mark of each block that it starts.
/// It touches no other byte, so earlier saves in the same block stay as they are.
pub(super) struct StreamWriter<'a, F> {
    file: &'a mut F,
    /// The position in the stream of the next byte.
    at: usize,
    /// The bytes before `at` that are not written yet. They are all in one block.
    buffer: Vec<u8>,
}

impl<'a, F: Write + Seek> StreamWriter<'a, F> {
    pub(super) fn new(file: &'a mut F, at: usize) -> Self {
        let buffer = Vec::new();
        Self { file, at, buffer }
    }
}

impl<F: Write + Seek> Write for StreamWriter<'_, F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.at.is_multiple_of(PAYLOAD) {
            self.flush()?;
            self.buffer.extend(MARK);
        }
        let len = bytes.len().min(PAYLOAD - self.at % PAYLOAD);
        self.buffer.extend_from_slice(&bytes[..len]);
        self.at += len;
        Ok(len)
    }

    /// No write is longer than a pair: Linux caches a write as one unit, and a larger one slows
    /// later syncs.
    fn flush(&mut self) -> io::Result<()> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        let start = file_offset(self.at - 1) + 1 - self.buffer.len() as u64;
        // A whole block and its twin are one write. A part of a block is written to each in turn.
        let offsets: &[usize] = if self.buffer.len() == BLOCK {
            self.buffer.extend_from_within(..);
            &[0]
        } else {
            &[0, BLOCK]
        };
        for &offset in offsets {
            self.file.seek(SeekFrom::Start(start + offset as u64))?;
            self.file.write_all(&self.buffer)?;
        }
        self.buffer.clear();
        Ok(())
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

    /// Adds the next pairs of the file. The last is short if the file was cut inside it.
    pub(super) fn extend(&mut self, pairs: &[u8]) {
        for pair in pairs.chunks(PAIR) {
            let (mut a, mut b) = pair.split_at(pair.len().min(BLOCK));
            if !a.starts_with(MARK) && b.starts_with(MARK) && a.len() == b.len() {
                (a, b) = (b, a);
            }
            let start = self.first.len();
            if !a.starts_with(MARK) {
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
}
