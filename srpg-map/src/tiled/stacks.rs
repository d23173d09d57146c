//! From tile layers to the stack of tiles on each cell, and so to a board.

use std::{format, ops::Range, vec::Vec};

use super::error::{Cause, Error, Result};
use super::tilesets::{GID_MASK, Tilesets};
use super::{Tile, element::Element, layers::Layers, tile_data};
use crate::{Cell, Grid, Map, Terrain};

/// Makes the board of a `map`, asking `terrain_of` about each cell that has a tile, row by row.
pub(super) fn build(
    map: &Element<'_>,
    grid: Grid,
    layers: &Layers<'_>,
    tilesets: &Tilesets,
    terrain_of: &mut dyn FnMut(Cell, &[Tile<'_>]) -> Option<Terrain>,
) -> Result<Map> {
    let fail = |cause: Cause| Error::new(&map.file.path, None, cause);
    let is_infinite = map.flag_or("infinite", false)?;
    let mut placed = tile_data::read(layers, is_infinite)?;
    // The sort is stable, so the tiles of one cell stay in the order of their layers.
    placed.sort_by_key(|tile| (i64::from(tile.cell.1) << 32) + i64::from(tile.cell.0));
    let up_to = |key| Ok(0..map.required::<u32>(key)?.try_into().unwrap_or(i32::MAX));
    let (xs, ys) = match is_infinite {
        true => bounds(placed.iter().map(|tile| tile.cell)),
        false => (up_to("width")?, up_to("height")?),
    };

    let mut stacks = placed.chunk_by(|a, b| a.cell == b.cell).peekable();
    let (mut tiles, mut unknown) = (Vec::new(), None);
    let board = Map::from_fn(grid, xs, ys, |cell| {
        tiles.clear();
        for tile in stacks.next_if(|stack| stack[0].cell == cell)? {
            let (layer, _) = &layers[tile.layer as usize];
            match tilesets.find(tile.bits) {
                Some((set, id)) => tiles.push(set.info(id).tile(layer, id, tile.bits)),
                None => unknown = unknown.or(Some((tile.bits & GID_MASK, cell, &layer.name))),
            }
        }
        tiles.first().and_then(|_| terrain_of(cell, &tiles))
    });
    Err(fail(match (board, unknown, stacks.next()) {
        (Ok(board), None, None) => return Ok(board),
        (Err(cause), ..) => cause.into(),
        (_, Some((gid, cell, layer)), _) => {
            format!("tile {gid} at {cell:?} of layer {layer:?} is in no tileset").into()
        }
        (.., Some(left_over)) => crate::Error::OffMap(left_over[0].cell).into(),
    }))
}

/// The smallest bounds that hold all of the `cells`.
pub(super) fn bounds(cells: impl Iterator<Item = Cell> + Clone) -> (Range<i32>, Range<i32>) {
    let span = |axis: fn(Cell) -> i32| {
        let (first, last) = (cells.clone().map(axis).min(), cells.clone().map(axis).max());
        first.unwrap_or(0)..last.map_or(0, |last| last.saturating_add(1))
    };
    (span(|cell| cell.0), span(|cell| cell.1))
}
