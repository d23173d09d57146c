//! The encodings of a layer's tiles.

use std::format;
use std::io::Read;
use std::vec::Vec;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::error::Cause;

/// Decodes a block's text. It stops one tile after `cells`, however far the data would unpack.
pub(super) fn decode(
    text: &str,
    encoding: &str,
    compression: &str,
    cells: usize,
) -> Result<Vec<u32>, Cause> {
    if (encoding, compression) == ("csv", "") {
        let fields = text
            .trim()
            .split_terminator(',')
            .map(str::trim)
            .take(cells + 1);
        let gid = |field: &str| {
            field
                .parse()
                .map_err(|_| format!("{field:.20?} in a layer is not a tile number").into())
        };
        return fields.map(gid).collect();
    }
    let damaged = |cause: &dyn std::error::Error| format!("a layer's data is damaged: {cause}");
    let base64 = || {
        let letters: Vec<u8> = text
            .bytes()
            .filter(|byte| !byte.is_ascii_whitespace())
            .collect();
        STANDARD.decode(letters).map_err(|cause| damaged(&cause))
    };
    let unpack = |reader: &mut dyn Read| {
        let mut bytes = Vec::new();
        let read = reader.take(4 * (cells as u64 + 1)).read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|cause| damaged(&cause))
    };
    let bytes = match (encoding, compression) {
        ("base64", "") => base64()?,
        ("base64", "zlib") => unpack(&mut ZlibDecoder::new(&base64()?[..]))?,
        ("base64", "gzip") => unpack(&mut GzDecoder::new(&base64()?[..]))?,
        ("base64", "zstd") => {
            unpack(&mut StreamingDecoder::new(&base64()?[..]).map_err(|cause| damaged(&cause))?)?
        }
        _ => {
            return Err(format!(
                "a layer has encoding {encoding:?} and compression {compression:?}: \
                 in Tiled, set the map's Tile Layer Format to CSV and save it again"
            )
            .into());
        }
    };
    Ok(bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(u32::from_le_bytes)
        .collect())
}
