//! The text of an item: `sortie-prefs 1 `, and then in base64 a checksum and the records.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::{Error, record};

const MARK: &str = "sortie-prefs ";
const VERSION: u32 = 1;

pub(super) fn format(records: &[u8]) -> String {
    let checksum = crc32fast::hash(records).to_le_bytes();
    let body = [checksum.as_slice(), records].concat();
    format!("{MARK}{VERSION} {}", BASE64_STANDARD.encode(body))
}

/// The records that the text holds. `path` is for errors.
pub(super) fn parse(text: &str, path: &Path) -> Result<Vec<u8>, Error> {
    let path = path.to_owned();
    match split_version(text) {
        Some((VERSION, body)) => intact_records(body).ok_or(Error::Damaged { path, offset: 0 }),
        Some((version, _)) if version > VERSION => Err(Error::NewerFormat { path, version }),
        _ => Err(Error::NotPrefs { path }),
    }
}

/// The version, and the base64 that follows it.
fn split_version(text: &str) -> Option<(u32, &str)> {
    let (version, body) = text.strip_prefix(MARK)?.split_once(' ')?;
    let version = version.parse().ok()?;
    Some((version, body))
}

fn intact_records(base64: &str) -> Option<Vec<u8>> {
    let body = BASE64_STANDARD.decode(base64).ok()?;
    let (checksum, records) = body.split_first_chunk()?;
    let has_right_checksum = u32::from_le_bytes(*checksum) == crc32fast::hash(records);
    if !has_right_checksum || record::count(records).is_none() {
        return None;
    }
    Some(records.to_vec())
}
