//! Prefs as one run of bytes, as a storage holds them and `to_bytes` gives them.
//!
//! ```text
//! | "sortie-prefs 2 " | CRC-32 of the records | a snapshot's records |
//!  \_ the prefix ___/
//! ```

use std::path::Path;

use crate::{Error, record};

const MARK: &str = "sortie-prefs ";
/// No version has more digits.
const MAX_DIGITS: usize = 10;

pub(crate) fn format(records: &[u8]) -> Vec<u8> {
    let prefix = format!("{MARK}{} ", record::format_version(records));
    let checksum = crc32fast::hash(records).to_le_bytes();
    [prefix.as_bytes(), &checksum, records].concat()
}

/// The records that `bytes` holds. `path` is for errors.
pub(crate) fn parse<'a>(bytes: &'a [u8], path: &Path) -> Result<&'a [u8], Error> {
    let path = path.to_owned();
    let Some(Prefix { version, len }) = Prefix::of(bytes) else {
        return Err(Error::NotPrefs { path });
    };
    if version > record::NEWEST_FORMAT.into() {
        return Err(Error::NewerFormat { path, version });
    }
    intact_records(&bytes[len..]).ok_or(Error::Damaged { path, offset: 0 })
}

/// The text that the bytes start with.
pub(crate) struct Prefix {
    version: u32,
    pub(crate) len: usize,
}

impl Prefix {
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        let rest = bytes.strip_prefix(MARK.as_bytes())?;
        let digit_count = rest
            .iter()
            .take(MAX_DIGITS + 1)
            .position(|&byte| byte == b' ')?;
        let digits = str::from_utf8(&rest[..digit_count]).ok()?;
        let version = digits.parse().ok()?;
        let len = MARK.len() + digit_count + 1;
        (version > 0).then_some(Self { version, len })
    }
}

fn intact_records(body: &[u8]) -> Option<&[u8]> {
    let (checksum, records) = body.split_first_chunk()?;
    let has_right_checksum = u32::from_le_bytes(*checksum) == crc32fast::hash(records);
    if !has_right_checksum || record::count(records).is_none() {
        return None;
    }
    Some(records)
}
