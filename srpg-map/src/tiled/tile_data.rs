//! A layer's tiles, in each of Tiled's encodings.

use std::{format, io::Read, string::String, vec::Vec};

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::error::{Cause, Result};
use super::{Layer, element::Element, layers::Layers};
use crate::{Cell, MAX_COORDINATE};

/// The most cells in all of a map's tile layers together, empty ones included.
pub const MAX_TILES: usize = 1 << 24;

/// A rectangle of tiles: a whole layer, or a chunk of a layer of an infinite map.
pub(super) struct Block<'a> {
    pub layer: &'a Layer,
    pub origin: Cell,
    pub width: usize,
    pub tiles: Vec<u32>,
}

/// The blocks of all tile layers, from the bottom layer up.
pub(super) fn read<'a>(layers: &'a Layers<'_>, is_infinite: bool) -> Result<Vec<Block<'a>>> {
    let (mut blocks, mut all_cells) = (Vec::new(), 0_usize);
    for (layer, element) in layers {
        let Some(data) = element.child("data") else {
            continue;
        };
        let format = ["encoding", "compression"].map(|key| data.get(key).unwrap_or(""));
        let mut add = |origin, sized: &Element<'_>, block: &Element<'_>| {
            let (width, height) = (sized.required("width")?, sized.required("height")?);
            let cells = usize::saturating_mul(width, height);
            all_cells = all_cells.saturating_add(cells);
            if all_cells > MAX_TILES {
                let cause = format!("the tile layers are past the limit of {MAX_TILES} cells");
                return Err(block.error(cause));
            }
            let tiles = decode(block, format, cells + 1)?;
            if tiles.len() != cells {
                let only = (tiles.len() < cells).then(|| format!("only {}", tiles.len()));
                let found = only.as_deref().unwrap_or("more");
                let needs = format!("a layer of {width} by {height} needs {cells} tiles");
                return Err(block.error(format!("{needs}, but its data has {found}")));
            }
            blocks.push(Block {
                layer,
                origin,
                width,
                tiles,
            });
            Ok(())
        };
        if !is_infinite {
            add((0, 0), element, data)?;
        } else if data.text.trim().is_empty() {
            data.all("chunk")
                .try_for_each(|chunk| add(origin(chunk)?, chunk, chunk))?;
        } else {
            let cause = "the map is infinite, but a layer has tiles outside any <chunk>";
            return Err(data.error(cause));
        }
    }
    Ok(blocks)
}

fn origin(chunk: &Element<'_>) -> Result<Cell> {
    let (x, y): Cell = (chunk.required("x")?, chunk.required("y")?);
    if x.unsigned_abs().max(y.unsigned_abs()) > MAX_COORDINATE as u32 {
        return Err(chunk.error(crate::Error::TooFar((x, y))));
    }
    Ok((x, y))
}

/// Decodes a block's tiles. It stops after `limit` of them, however far the data would unpack.
fn decode(block: &Element<'_>, format: [&str; 2], limit: usize) -> Result<Vec<u32>> {
    let [encoding, compression] = format;
    let tiles = match (encoding, compression) {
        ("", _) if block.text.is_empty() => {
            return block.all("tile").map(|it| it.get_or("gid", 0)).collect();
        }
        ("" | "csv", "") => csv(&block.text, limit),
        ("base64", "" | "zlib" | "gzip" | "zstd") => base64(&block.text, compression, limit)
            .map_err(|cause| format!("a layer's data is damaged: {cause}").into()),
        _ => Err(format!(
            "a layer has encoding {encoding:?} and compression {compression:?}: \
             in Tiled, set the map's Tile Layer Format to CSV and save it again"
        )
        .into()),
    };
    tiles.map_err(|cause| block.error(cause))
}

/// Reads numbers between commas. This one pass is over twice as fast as `split` and `parse`.
fn csv(text: &str, limit: usize) -> Result<Vec<u32>, Cause> {
    let (mut tiles, mut rest) = (Vec::with_capacity(limit), text.as_bytes().trim_ascii());
    while !rest.is_empty() && tiles.len() < limit {
        let (field, mut number) = (rest, 0);
        while let [digit @ b'0'..=b'9', after @ ..] = rest
            && number <= u32::MAX.into()
        {
            (number, rest) = (number * 10 + u64::from(digit - b'0'), after);
        }
        match (u32::try_from(number), rest.trim_ascii_start()) {
            (Ok(tile), [b',', after @ ..] | after @ []) if rest.len() < field.len() => {
                tiles.push(tile);
                rest = after.trim_ascii_start();
            }
            _ => {
                let field = String::from_utf8_lossy(field);
                let field: String = field.chars().take_while(|&it| it != ',').take(20).collect();
                return Err(format!("{field:?} in a layer is not a tile number").into());
            }
        }
    }
    Ok(tiles)
}

fn base64(text: &str, compression: &str, limit: usize) -> Result<Vec<u32>, Cause> {
    let packed = STANDARD.decode(text.split_ascii_whitespace().collect::<String>())?;
    let reader: &mut dyn Read = match compression {
        "zlib" => &mut ZlibDecoder::new(&packed[..]),
        "gzip" => &mut GzDecoder::new(&packed[..]),
        "zstd" => &mut StreamingDecoder::new(&packed[..])?,
        _ => &mut &packed[..],
    };
    let mut bytes = Vec::with_capacity(4 * limit);
    reader.take(4 * limit as u64).read_to_end(&mut bytes)?;
    let tiles = bytes.as_chunks().0.iter();
    Ok(tiles.map(|&tile| u32::from_le_bytes(tile)).collect())
}
