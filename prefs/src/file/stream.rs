//! Reads a file's pairs of blocks back into the two copies of its stream.

use std::io::{self, Read, Seek};
use std::ops::Range;
use std::{iter, mem};

use super::blocks::{BLOCK, MARK, PAIR, PAYLOAD};
use super::lenient::LenientReader;

/// How much of the file is read in one call.
pub(super) const CHUNK: usize = 4 * PAIR;

/// One of the two copies of the stream: `Stream::first` or `Stream::second`.
#[derive(Clone, Copy)]
pub(super) enum StreamCopy {
    First,
    Second,
}

/// Both copies of the stream, as far as the file has been read.
#[derive(Default)]
pub(super) struct Stream {
    /// The payload of each pair's first block, or of its twin if only the twin has its mark.
    pub(super) first: Vec<u8>,
    /// From the other blocks. `None` while every pair has been equal.
    pub(super) second: Option<Vec<u8>>,
    /// The parts of the stream where neither block has its mark.
    pub(super) unmarked: Vec<Range<usize>>,
}

impl Stream {
    pub(super) fn len(&self) -> usize {
        self.first.len()
    }

    /// The first copy, and the second if it differs.
    pub(super) fn copies(&self) -> impl Iterator<Item = (StreamCopy, &[u8])> {
        let first = (StreamCopy::First, self.first.as_slice());
        let second = self
            .second
            .as_deref()
            .map(|bytes| (StreamCopy::Second, bytes));
        iter::once(first).chain(second)
    }

    /// Whether every pair is two equal blocks, with their marks.
    pub(super) fn has_sound_blocks(&self) -> bool {
        self.second.is_none() && self.unmarked.is_empty()
    }

    /// Reads on until the file's byte `end`. It reads whole chunks, so it may go past `end`.
    pub(super) fn read_to(
        &mut self,
        end: u64,
        file: &mut LenientReader<impl Read + Seek>,
    ) -> io::Result<()> {
        let mut chunk = vec![0; CHUNK];

        // Half of what is to be read is twins.
        let to_read = end.saturating_sub(file.position) as usize;
        self.first.reserve(to_read / 2);

        while file.position < end.min(file.len) {
            let len = file.read(&mut chunk)?;
            for pair in chunk[..len].chunks(PAIR) {
                self.push_pair(pair);
            }
        }
        Ok(())
    }

    /// `pair` is short if the file was cut inside it.
    fn push_pair(&mut self, pair: &[u8]) {
        let (mut block, mut twin) = pair.split_at(pair.len().min(BLOCK));
        if !has_mark(block) && has_mark(twin) && block.len() == twin.len() {
            mem::swap(&mut block, &mut twin);
        }

        if !has_mark(block) {
            let start = self.len();
            self.unmarked.push(start..start + PAYLOAD);
        }

        // Up to the first pair that differs, the second copy is the same as the first.
        if block != twin && self.second.is_none() {
            self.second = Some(self.first.clone());
        }

        self.first.extend_from_slice(payload(block));
        if let Some(second) = &mut self.second {
            second.extend_from_slice(payload(twin));
        }
    }
}

/// A block that was cut inside its mark counts as marked, if what is left of the mark is right.
fn has_mark(block: &[u8]) -> bool {
    block.starts_with(MARK) || MARK.starts_with(block)
}

/// What follows a block's mark.
fn payload(block: &[u8]) -> &[u8] {
    block.get(MARK.len()..).unwrap_or_default()
}
