//! Each of Tiled's ways to write a rectangle of tiles.

use std::{format, io::Read, string::String, vec::Vec};

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::element::Element;
use super::error::{Cause, Result};
use super::tile::TileBits;

const BYTES_PER_TILE: usize = 4;
/// An error quotes at most this many bytes of a field that is not a number.
const MAX_QUOTED: usize = 20;

/// The tiles that `block` holds, row by row, in the encoding that its layer's `data` names.
pub(super) fn decode(
    data: &Element<'_>,
    block: &Element<'_>,
    width: usize,
    height: usize,
) -> Result<Vec<TileBits>> {
    let encoding = data.get("encoding").unwrap_or("");
    let compression = data.get("compression").unwrap_or("");
    let cells = width * height;
    // Decoding stops one tile past the block's size, however far the data would unpack.
    let limit = cells + 1;

    let tiles = match (encoding, compression) {
        ("", _) if block.text.is_empty() => from_elements(block)?,
        ("" | "csv", "") => from_csv(block, limit)?,
        ("base64", "" | "zlib" | "gzip" | "zstd") => {
            from_base64(&block.text, compression, limit)
                .map_err(|cause| block.error(format!("a layer's data is damaged: {cause}")))?
        }
        _ => {
            return Err(block.error(format!(
                "a layer has encoding {encoding:?} and compression {compression:?}: \
                 in Tiled, set the map's Tile Layer Format to CSV and save it again"
            )));
        }
    };
    if tiles.len() == cells {
        return Ok(tiles);
    }

    let found = if tiles.len() < cells {
        format!("only {}", tiles.len())
    } else {
        "more".into()
    };
    let needs = format!("a layer of {width} by {height} needs {cells} tiles");
    Err(block.error(format!("{needs}, but its data has {found}")))
}

/// The oldest encoding has a `<tile>` for each cell.
fn from_elements(block: &Element<'_>) -> Result<Vec<TileBits>> {
    block
        .all("tile")
        .map(|tile| tile.get_or("gid", 0).map(TileBits))
        .collect()
}

fn from_csv(block: &Element<'_>, limit: usize) -> Result<Vec<TileBits>> {
    let mut tiles = Vec::new();
    for field in block.text.trim_ascii().split_terminator([',']).take(limit) {
        let field = field.trim_ascii();
        let Ok(bits) = field.parse() else {
            let start = &field[..field.floor_char_boundary(MAX_QUOTED)];
            return Err(block.error(format!("{start:?} in a layer is not a tile number")));
        };
        tiles.push(TileBits(bits));
    }
    Ok(tiles)
}

fn from_base64(text: &str, compression: &str, limit: usize) -> Result<Vec<TileBits>, Cause> {
    let without_spaces: String = text.split_ascii_whitespace().collect();
    let packed = STANDARD.decode(without_spaces)?;
    let mut packed = packed.as_slice();
    let reader: &mut dyn Read = match compression {
        "zlib" => &mut ZlibDecoder::new(packed),
        "gzip" => &mut GzDecoder::new(packed),
        "zstd" => &mut StreamingDecoder::new(packed)?,
        _ => &mut packed,
    };

    let most_bytes = BYTES_PER_TILE * limit;
    let mut bytes = Vec::with_capacity(most_bytes);
    reader.take(most_bytes as u64).read_to_end(&mut bytes)?;
    let (tiles, _) = bytes.as_chunks::<BYTES_PER_TILE>();
    Ok(tiles
        .iter()
        .map(|&tile| TileBits(u32::from_le_bytes(tile)))
        .collect())
}
