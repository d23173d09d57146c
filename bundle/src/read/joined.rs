//! Joining an asset's blocks, with no copy where the packs already hold them end to end.

use std::ops::Range;
use std::{io, ptr};

use bytes::Bytes;

/// The blocks of an asset that have been read so far.
pub(super) enum Joined<'a> {
    Nothing,
    /// Uncompressed blocks that follow each other in one pack.
    InPlace {
        pack: &'a Bytes,
        range: Range<usize>,
    },
    Copied(Vec<u8>),
}

impl<'a> Joined<'a> {
    /// These blocks and an uncompressed one at `next` in `next_pack`, or `None` if that takes a copy.
    pub(super) fn extended_in_place(
        &self,
        next_pack: &'a Bytes,
        next: Range<usize>,
    ) -> Option<Self> {
        let start = match self {
            Self::Nothing => next.start,
            Self::InPlace { pack, range }
                if ptr::eq(*pack, next_pack) && range.end == next.start =>
            {
                range.start
            }
            _ => return None,
        };
        Some(Self::InPlace {
            pack: next_pack,
            range: start..next.end,
        })
    }

    /// The bytes so far, in a buffer that has room for `total` bytes.
    pub(super) fn into_buffer(self, total: usize) -> io::Result<Vec<u8>> {
        let so_far = match self {
            Self::Nothing => &[],
            Self::InPlace { pack, range } => &pack[range],
            Self::Copied(buffer) => return Ok(buffer),
        };
        let mut buffer = Vec::new();
        buffer.try_reserve_exact(total)?;
        buffer.extend_from_slice(so_far);
        Ok(buffer)
    }

    pub(super) fn into_bytes(self) -> Bytes {
        match self {
            Self::Nothing => Bytes::new(),
            Self::InPlace { pack, range } => pack.slice(range),
            Self::Copied(buffer) => buffer.into(),
        }
    }
}
