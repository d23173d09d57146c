//! The tiles of a map's layers, in each of Tiled's encodings.

use std::{format, io::Read, string::String, vec, vec::Vec};

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::error::{Cause, Result};
use super::{Layer, element::Element, layers::Layers, tilesets::is_tile};
use crate::Cell;

/// The most cells in all of a map's tile layers together, empty ones included.
/// A row that is shorter than 8 cells counts as 8.
pub const MAX_TILES: usize = 1 << 24;

/// A row of a layer or a chunk, without the empty cells at its two ends.
pub(super) struct Run<'a> {
    pub layer: &'a Layer,
    /// Its first cell and its last.
    pub ends: [Cell; 2],
    pub bits: Vec<u32>,
}

/// The runs of all layers, from the bottom layer up.
pub(super) fn read<'a>(layers: &'a Layers<'_>, is_infinite: bool) -> Result<Vec<Run<'a>>> {
    let (mut runs, mut all_cells) = (Vec::new(), 0_usize);
    for (layer, element) in layers {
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
            let (left, top, sized): (i32, i32, _) = match is_infinite {
                true => (block.required("x")?, block.required("y")?, block),
                false => (0, 0, *element),
            };
            let (width, height) = (sized.required("width")?, sized.required("height")?);
            // Each row takes memory of its own, however short it is.
            all_cells = all_cells.saturating_add(usize::max(width, 8).saturating_mul(height));
            if all_cells > MAX_TILES {
                let cause = format!("the tile layers are past the limit of {MAX_TILES} cells");
                return Err(block.error(cause));
            }
            let tiles = decode(block, format, width, height)?;
            for (y, row) in tiles.chunks(width.max(1)).enumerate() {
                let cell = |x| (left.saturating_add(x as i32), top.saturating_add(y as i32));
                let (first, last) = (row.iter().position(is_tile), row.iter().rposition(is_tile));
                if let Some((first, last)) = first.zip(last) {
                    let (ends, bits) = ([first, last].map(cell), row[first..=last].into());
                    runs.push(Run { layer, ends, bits });
                }
            }
        }
    }
    Ok(runs)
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

fn csv(text: &str, limit: usize) -> Result<Vec<u32>, String> {
    let fields = text.trim_ascii().split_terminator([',']).take(limit);
    let tile = |field: &str| {
        let start = || &field[..field.floor_char_boundary(20)];
        (field.parse()).map_err(|_| format!("{:?} in a layer is not a tile number", start()))
    };
    fields.map(str::trim_ascii).map(tile).collect()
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
