//! A layer's tiles, in each of Tiled's encodings.

use std::{format, io::Read, string::String, vec, vec::Vec};

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::error::{Cause, Result};
use super::{element::Element, layers::Layers, tilesets::GID_MASK};
use crate::Cell;

/// The most cells in all of a map's tile layers together, empty ones included.
pub const MAX_TILES: usize = 1 << 24;

/// A tile on a cell of a layer.
pub(super) struct PlacedTile {
    pub cell: Cell,
    /// The position of its layer among all layers.
    pub layer: u32,
    pub bits: u32,
}

/// The tiles of all layers, from the bottom layer up.
pub(super) fn read(layers: &Layers<'_>, is_infinite: bool) -> Result<Vec<PlacedTile>> {
    let (mut tiles, mut all_cells) = (Vec::new(), 0_usize);
    for (layer, (_, element)) in (0..).zip(layers) {
        let Some(data) = element.all("data").next() else {
            continue;
        };
        if is_infinite && !data.text.trim().is_empty() {
            let cause = "the map is infinite, but a layer has tiles outside any <chunk>";
            return Err(data.error(cause));
        }
        let format = ["encoding", "compression"].map(|key| data.get(key).unwrap_or(""));
        // A block is a rectangle of tiles: a whole layer, or a chunk of an infinite one.
        let chunks = data.all("chunk").collect();
        for block in if is_infinite { chunks } else { vec![data] } {
            let ((left, top), sized): (Cell, _) = match is_infinite {
                true => ((block.required("x")?, block.required("y")?), block),
                false => ((0, 0), *element),
            };
            let (width, height) = (sized.required("width")?, sized.required("height")?);
            all_cells = all_cells.saturating_add(usize::saturating_mul(width, height));
            if all_cells > MAX_TILES {
                let cause = format!("the tile layers are past the limit of {MAX_TILES} cells");
                return Err(block.error(cause));
            }
            for (y, row) in (0..).zip(decode(block, format, width, height)?.chunks(width.max(1))) {
                for (x, &bits) in (0..).zip(row).filter(|it| it.1 & GID_MASK != 0) {
                    let cell = (left.saturating_add(x), top.saturating_add(y));
                    tiles.push(PlacedTile { cell, layer, bits });
                }
            }
        }
    }
    Ok(tiles)
}

/// The bits of each cell of a `block`, row by row.
fn decode(block: &Element<'_>, format: [&str; 2], width: usize, height: usize) -> Result<Vec<u32>> {
    let [encoding, compression] = format;
    // Decoding stops one tile past the block's size, however far the data would unpack.
    let (cells, limit) = (width * height, width * height + 1);
    let tiles = match (encoding, compression) {
        ("", _) if block.text.is_empty() => {
            let tiles = block.all("tile").map(|tile| tile.get_or("gid", 0));
            Ok(tiles.collect::<Result<_>>()?)
        }
        ("" | "csv", "") => csv(&block.text, limit),
        ("base64", "" | "zlib" | "gzip" | "zstd") => base64(&block.text, compression, limit)
            .map_err(|cause| format!("a layer's data is damaged: {cause}")),
        _ => Err(format!(
            "a layer has encoding {encoding:?} and compression {compression:?}: \
             in Tiled, set the map's Tile Layer Format to CSV and save it again"
        )),
    };
    let found = match tiles.map_err(|cause| block.error(cause))? {
        tiles if tiles.len() == cells => return Ok(tiles),
        tiles if tiles.len() < cells => format!("only {}", tiles.len()),
        _ => "more".into(),
    };
    let needs = format!("a layer of {width} by {height} needs {cells} tiles");
    Err(block.error(format!("{needs}, but its data has {found}")))
}

/// Reads numbers between commas. This one pass is over twice as fast as `split` and `parse`.
fn csv(text: &str, limit: usize) -> Result<Vec<u32>, String> {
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
                return Err(format!("{field:?} in a layer is not a tile number"));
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
