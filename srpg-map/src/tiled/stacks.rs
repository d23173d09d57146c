//! From tile layers to the stack of tiles on each cell, and so to a board.

use std::{format, ops::Range, vec, vec::Vec};

use super::error::{Cause, Error, Result};
use super::tile_data::{self, Block};
use super::tilesets::{GID_MASK, TileInfo, Tilesets};
use super::{Layer, Tile, element::Element, layers::Layers};
use crate::{Cell, Grid, MAX_SIDE, Map, Terrain};

/// How many gids are remembered with their id and description, which saves two searches a tile.
const CACHED_GIDS: usize = 2048;

/// A row of a block, without the empty cells at its two ends.
struct Run<'a> {
    layer: &'a Layer,
    xs: Range<i32>,
    y: i32,
    tiles: &'a [u32],
}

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
    let blocks = tile_data::read(layers, is_infinite)?;
    let mut runs: Vec<_> = blocks.iter().flat_map(runs).collect();
    runs.sort_by_key(|run| run.y);
    let (xs, ys) = if is_infinite {
        let xs = union(runs.iter().map(|run| run.xs.clone()));
        (xs, union(runs.iter().map(|run| run.y..run.y + 1)))
    } else {
        let up_to = |size: u32| 0..size.try_into().unwrap_or(i32::MAX);
        let [xs, ys] = ["width", "height"].map(|key| map.required(key).map(up_to));
        (xs?, ys?)
    };
    let is_outside = |run: &&Run<'_>| run.xs.end > xs.end || run.y >= ys.end;
    if let Some(run) = runs.iter().find(is_outside) {
        return Err(fail(crate::Error::OffMap((run.xs.end - 1, run.y)).into()));
    }

    // At the first cell of each row, that row's runs are sorted into a stack of tiles for each x.
    let mut stacks = vec![Vec::new(); xs.len().min(MAX_SIDE)];
    let (mut runs, mut tiles, mut fault) = (runs.iter().peekable(), Vec::new(), None);
    let mut cache = vec![None::<(u32, u32, &TileInfo)>; CACHED_GIDS];
    let board = Map::from_fn(grid, xs.clone(), ys, |cell| {
        while let Some(run) = runs.next_if(|run| run.y == cell.1) {
            let stacks = &mut stacks[(run.xs.start - xs.start) as usize..];
            for (stack, &bits) in stacks.iter_mut().zip(run.tiles) {
                // Taking an empty cell off again is faster than a branch that is hard to predict.
                stack.push((run.layer, bits));
                stack.truncate(stack.len() - usize::from(!is_tile(&bits)));
            }
        }
        tiles.clear();
        for (layer, bits) in stacks[(cell.0 - xs.start) as usize].drain(..) {
            let gid = bits & GID_MASK;
            let slot = &mut cache[gid as usize % CACHED_GIDS];
            if slot.is_none_or(|(cached, _, _)| cached != gid) {
                let found = tilesets.find(gid);
                *slot = found.map(|(set, id)| (gid, id, &**set.info(id)));
            }
            match *slot {
                Some((_, id, info)) => tiles.push(info.tile(layer, id, bits)),
                None => fault = fault.or(Some((gid, cell, &layer.name))),
            }
        }
        tiles.first().and_then(|_| terrain_of(cell, &tiles))
    });
    if let Some((gid, cell, layer)) = fault {
        let cause = format!("tile {gid} at {cell:?} of layer {layer:?} is in no tileset");
        return Err(fail(cause.into()));
    }
    board.map_err(|cause| fail(cause.into()))
}

fn runs<'a>(block: &'a Block<'_>) -> impl Iterator<Item = Run<'a>> {
    let (layer, (left, top)) = (block.layer, block.origin);
    let rows = block.tiles.chunks(block.width.max(1));
    rows.zip(top..).filter_map(move |(row, y)| {
        let start = row.iter().position(is_tile)?;
        let end = row.iter().rposition(is_tile)? + 1;
        let (xs, tiles) = (left + start as i32..left + end as i32, &row[start..end]);
        Some(Run {
            layer,
            xs,
            y,
            tiles,
        })
    })
}

fn is_tile(bits: &u32) -> bool {
    bits & GID_MASK != 0
}

fn union(spans: impl Iterator<Item = Range<i32>>) -> Range<i32> {
    let union = spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
    union.unwrap_or(0..0)
}
