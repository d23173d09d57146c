//! Frames, the checksummed and numbered parts of the stream, and the header that the first holds.

use std::ops::Range;

use crate::value::put;

pub(crate) const VERSION: u32 = 1;

/// The number, the body's length, the body's checksum, and the checksum of those three.
pub(super) const HEAD: usize = 8 + 4 + 4 + 4;

/// Leaves room to count on from any number that is accepted.
pub(super) const NUMBERS: Range<u64> = 1..u64::MAX / 2;

/// A frame whose head is sound. Its body may not be.
#[derive(Clone)]
pub(super) struct Frame {
    /// One more than the frame before it, even across compactions.
    pub(super) number: u64,
    pub(super) body: Range<usize>,
    checksum: u32,
}

impl Frame {
    /// Appends a frame that will stand at `at` in the stream.
    pub(super) fn write(out: &mut Vec<u8>, at: usize, number: u64, body: &[u8]) {
        let start = out.len();
        out.extend(number.to_le_bytes());
        out.extend((body.len() as u32).to_le_bytes());
        out.extend(crc32fast::hash(body).to_le_bytes());
        out.extend(head_checksum(at, &out[start..]).to_le_bytes());
        out.extend_from_slice(body);
    }

    /// The frame at `at`, if there is one and its number is wanted.
    #[inline]
    pub(super) fn read(stream: &[u8], at: usize, numbers: &Range<u64>) -> Option<Self> {
        let head: &[u8; HEAD] = stream.get(at..)?.first_chunk()?;
        let number = u64::from_le_bytes(*head.first_chunk()?);
        let [_, _, len, checksum, own] = head.as_chunks().0 else {
            return None;
        };
        let [len, checksum, own] = [*len, *checksum, *own].map(u32::from_le_bytes);
        let body = at + HEAD..(at + HEAD).checked_add(len as usize)?;
        (numbers.contains(&number) && own == head_checksum(at, &head[..HEAD - 4])).then_some(Self {
            number,
            body,
            checksum,
        })
    }

    pub(super) fn intact_body<'a>(&self, stream: &'a [u8]) -> Option<&'a [u8]> {
        stream
            .get(self.body.clone())
            .filter(|body| crc32fast::hash(body) == self.checksum)
    }
}

/// Starts from the frame's position, so that a frame inside someone's value is not taken for one.
fn head_checksum(at: usize, head: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(at as u32);
    hasher.update(head);
    hasher.finalize()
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
        let mut out = Vec::new();
        put(
            &mut out,
            &(
                VERSION,
                self.file_len.to_le_bytes(),
                self.snapshot_end.to_le_bytes(),
            ),
        );
        out
    }

    /// The error is the version, when that is a newer one.
    pub(super) fn parse(body: &[u8]) -> Result<Option<Self>, u32> {
        match postcard::take_from_bytes(body) {
            Ok((VERSION, rest)) if body.len() == Self::LEN => {
                Ok(postcard::from_bytes(rest).ok().map(|lens: [[u8; 8]; 2]| {
                    let [file_len, snapshot_end] = lens.map(u64::from_le_bytes);
                    Self {
                        file_len,
                        snapshot_end,
                    }
                }))
            }
            Ok((version, _)) if version > VERSION => Err(version),
            _ => Ok(None),
        }
    }
}
