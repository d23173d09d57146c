//! From tile layers to the stack of tiles on each cell, and so to a board.

use std::{format, ops::Range, vec, vec::Vec};

use super::error::{Cause, Error, Result};
use super::tilesets::{GID_MASK, Tilesets, is_tile};
use super::{Tile, element::Element, layers::Layers, tile_data, tile_data::Run};
use crate::{Cell, Grid, MAX_SIDE, Map, Terrain};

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
    let mut runs = tile_data::read(layers, is_infinite)?;
    let mut ends = runs.iter().flat_map(|run| run.ends);
    let (xs, ys) = if is_infinite {
        bounds(ends)
    } else {
        let length = |key| Ok(map.required::<u32>(key)?.try_into().unwrap_or(i32::MAX));
        let (width, height) = (length("width")?, length("height")?);
        if let Some(cell) = ends.find(|&(x, y)| x >= width || y >= height) {
            return Err(fail(crate::Error::OffMap(cell).into()));
        }
        (0..width, 0..height)
    };

    // The sort is stable, so the runs of one row stay in the order of their layers.
    runs.sort_by_key(|run| run.ends[0].1);
    let (mut runs, left, mut unknown) = (runs.iter().peekable(), xs.start, None);
    let mut stacks = vec![Vec::new(); xs.len().min(MAX_SIDE)];
    let board = Map::from_fn(grid, xs, ys, |(x, y)| {
        // At the first cell of each row, that row's tiles are dealt onto a stack for each x.
        while let Some(Run { layer, ends, bits }) = runs.next_if(|run| run.ends[0].1 == y) {
            for (x, &bits) in (ends[0].0..).zip(bits).filter(|(_, bits)| is_tile(bits)) {
                let stack = &mut stacks[(x - left) as usize];
                match tilesets.find(bits) {
                    Some((info, id)) => stack.push(info.tile(layer, id, bits)),
                    None => unknown = unknown.or(Some((bits & GID_MASK, (x, y), &layer.name))),
                }
            }
        }
        let stack = &mut stacks[(x - left) as usize];
        let terrain = stack.first().and_then(|_| terrain_of((x, y), stack));
        stack.clear();
        terrain
    });
    if let Some((gid, cell, layer)) = unknown {
        let cause = format!("tile {gid} at {cell:?} of layer {layer:?} is in no tileset");
        return Err(fail(cause.into()));
    }
    board.map_err(|cause| fail(cause.into()))
}

/// The smallest bounds that hold all of the `cells`.
pub(super) fn bounds(cells: impl Iterator<Item = Cell> + Clone) -> (Range<i32>, Range<i32>) {
    let span = |axis: fn(Cell) -> i32| {
        let (first, last) = (cells.clone().map(axis).min(), cells.clone().map(axis).max());
        first.unwrap_or(0)..last.map_or(0, |last| last.saturating_add(1))
    };
    (span(|cell| cell.0), span(|cell| cell.1))
}
