//! Frames, the checksummed and numbered parts of the stream, and the header that the first holds.

use std::io::{self, Read, Seek, Write};
use std::ops::Range;

use super::blocks;
use crate::value::take;

const VERSION: u8 = 1;

/// The length of a frame's head: its number, the body's length, the body's checksum, and the
/// checksum of those three. The file's [`Header`] is another thing.
pub(super) const HEAD: usize = 8 + 4 + 4 + 4;

/// The valid frame numbers. Counting up from any of them never overflows.
pub(super) const NUMBERS: Range<u64> = 1..u64::MAX / 2;

/// A frame whose head is sound. Its body may not be.
pub(super) struct Frame {
    /// One more than the frame before it, even across rewrites.
    pub(super) number: u64,
    /// Where the body is in the stream.
    pub(super) body: Range<usize>,
    checksum: u32,
}

impl Frame {
    /// The frame for `body` that starts at `at` in the stream.
    pub(super) fn new(at: usize, number: u64, body: &[u8]) -> Self {
        Self {
            number,
            body: at + HEAD..at + HEAD + body.len(),
            checksum: crc32fast::hash(body),
        }
    }

    pub(super) fn head(&self) -> [u8; HEAD] {
        let mut head = [0; HEAD];
        head[..8].copy_from_slice(&self.number.to_le_bytes());
        head[8..12].copy_from_slice(&(self.body.len() as u32).to_le_bytes());
        head[12..16].copy_from_slice(&self.checksum.to_le_bytes());
        // Starts from the position, so that a frame inside someone's value is not taken for one.
        let mut hasher = crc32fast::Hasher::new_with_initial((self.body.start - HEAD) as u32);
        hasher.update(&head[..16]);
        head[16..].copy_from_slice(&hasher.finalize().to_le_bytes());
        head
    }

    /// The frame at `at`, if its head is sound and its number is among `numbers`.
    #[inline]
    pub(super) fn read(stream: &[u8], at: usize, numbers: &Range<u64>) -> Option<Self> {
        let head: &[u8; HEAD] = stream.get(at..)?.first_chunk()?;
        let [len, checksum] = [2, 3].map(|word| u32::from_le_bytes(head.as_chunks().0[word]));
        let frame = Self {
            number: u64::from_le_bytes(*head.first_chunk()?),
            body: at + HEAD..(at + HEAD).checked_add(len as usize)?,
            checksum,
        };
        (numbers.contains(&frame.number) && frame.head() == *head).then_some(frame)
    }

    pub(super) fn intact_body<'a>(&self, stream: &'a [u8]) -> Option<&'a [u8]> {
        let body = stream.get(self.body.clone())?;
        (crc32fast::hash(body) == self.checksum).then_some(body)
    }
}

/// Where a file's frames end, and which frames they are.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct LogEnd {
    /// The position in the stream, and the number, of the next frame.
    pub(super) at: usize,
    pub(super) number: u64,
    /// A hash of every frame so far. It tells this file from an older, newer or other one.
    pub(super) fingerprint: u64,
}

impl LogEnd {
    pub(super) fn after(self, frame: &Frame) -> Self {
        let mixed = self.fingerprint.rotate_left(29) ^ u64::from(frame.checksum) << 32;
        Self {
            at: frame.body.end,
            number: frame.number + 1,
            fingerprint: (mixed ^ frame.number).wrapping_mul(0x9e37_79b9_7f4a_7c15),
        }
    }

    /// Writes a frame here. It moves past that even on an error, since the file may have it.
    pub(super) fn write(&mut self, file: &mut (impl Write + Seek), body: &[u8]) -> io::Result<()> {
        let (at, frame) = (self.at, Frame::new(self.at, self.number, body));
        *self = self.after(&frame);
        blocks::write(file, at, frame.head().chain(body))
    }
}

/// The body of the first frame. Every version starts it with the version.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) file_len: u64,
    /// Where in the stream the log starts.
    pub(super) snapshot_end: u64,
}

impl Header {
    /// Fixed, so that the lengths can be worked out before it is written.
    pub(super) const LEN: usize = 1 + 8 + 8;

    pub(super) fn to_bytes(self) -> Vec<u8> {
        let lens = [self.file_len, self.snapshot_end].map(u64::to_le_bytes);
        [&[VERSION], lens.as_flattened()].concat()
    }

    /// The error is the version, when that is a newer one.
    pub(super) fn parse(body: &[u8]) -> Result<Option<Self>, u32> {
        if let Some(version @ 2..) = take(&mut { body }) {
            return Err(version);
        }
        let fields = take(&mut { body }).filter(|_| body.len() == Self::LEN && body[0] == VERSION);
        Ok(fields.map(|(_, file_len, snapshot_end): (u8, _, _)| Self {
            file_len: u64::from_le_bytes(file_len),
            snapshot_end: u64::from_le_bytes(snapshot_end),
        }))
    }
}
