//! The header: the body of a file's first frame.

use crate::record::NEWEST_FORMAT;
use crate::value::wire::take;

/// The file has these fields in this order. Every later format keeps the version first.
#[derive(Clone, Copy)]
pub(super) struct Header {
    /// It is a varint in the file, and one byte as long as it is below 128.
    pub(super) version: u8,
    pub(super) file_len: u64,
    /// Where in the stream the log starts.
    pub(super) snapshot_end: u64,
}

/// The version of a format that is newer than this program.
pub(super) struct NewerVersion(pub(super) u32);

impl Header {
    /// The version and the two fields. It is fixed, so that the fields can be worked out before the
    /// header is written.
    pub(super) const LEN: usize = 1 + 8 + 8;

    pub(super) fn to_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(Self::LEN);
        bytes.push(self.version);
        bytes.extend(self.file_len.to_le_bytes());
        bytes.extend(self.snapshot_end.to_le_bytes());
        bytes
    }

    /// `None` if `body` is no header of any version.
    pub(super) fn parse(body: &[u8]) -> Result<Option<Self>, NewerVersion> {
        // The version is read as a varint, which is one byte for versions below 128.
        let mut input = body;
        if let Some(version) = take::<u32>(&mut input)
            && version > u32::from(NEWEST_FORMAT)
        {
            return Err(NewerVersion(version));
        }
        Ok(Self::parse_known_version(body))
    }

    fn parse_known_version(body: &[u8]) -> Option<Self> {
        if body.len() != Self::LEN {
            return None;
        }
        let (&version, fields) = body.split_first()?;
        if !(1..=NEWEST_FORMAT).contains(&version) {
            return None;
        }
        let file_len = fields.first_chunk()?;
        let snapshot_end = fields.last_chunk()?;
        Some(Self {
            version,
            file_len: u64::from_le_bytes(*file_len),
            snapshot_end: u64::from_le_bytes(*snapshot_end),
        })
    }
}
