//! From tile layers to the stack of tiles on each cell, and so to a board.

use std::{format, ops::Range, string::String, vec, vec::Vec};

use super::bounds::Bounds;
use super::element::Element;
use super::error::Result;
use super::layers::LayerEntry;
use super::tile::Tile;
use super::tile_data::{self, Extent, Run};
use super::tilesets::Tilesets;
use crate::board::{Map, Terrain};
use crate::geometry::{Cell, Grid};
use crate::limits::MAX_SIDE;

/// Makes the board of a `map`, asking `terrain_of` about each cell that has a tile, row by row.
pub(super) fn build_map(
    map: &Element<'_>,
    grid: Grid,
    layers: &[LayerEntry<'_>],
    tilesets: &Tilesets,
    terrain_of: &mut dyn FnMut(Cell, &[Tile<'_>]) -> Option<Terrain>,
) -> Result<Map> {
    let extent = Extent::of(map)?;
    let mut runs = tile_data::read(layers, extent)?;
    let bounds = match extent {
        Extent::Infinite => Bounds::around(runs.iter().flat_map(Run::ends)),
        Extent::Finite => finite_bounds(map, &runs)?,
    };

    // The sort is stable, so the runs of one row stay in the order of their layers.
    runs.sort_by_key(Run::y);
    let mut runs = runs.iter().peekable();
    let mut row = Row::new(&bounds.xs, tilesets);
    let board = Map::from_fn(grid, bounds.xs, bounds.ys, |(x, y)| {
        // This finds runs only at the first cell of each row.
        while let Some(run) = runs.next_if(|run| run.y() == y) {
            row.add(run);
        }
        let stack = row.stack_at(x);
        if stack.is_empty() {
            return None;
        }
        let terrain = terrain_of((x, y), stack);
        stack.clear();
        terrain
    });

    if let Some(cause) = row.first_fault {
        return Err(map.file.error(cause));
    }
    board.map_err(|cause| map.file.error(cause))
}

/// The bounds that a finite map states. All of its tiles must be within them.
fn finite_bounds(map: &Element<'_>, runs: &[Run<'_>]) -> Result<Bounds> {
    let width: u32 = map.required("width")?;
    let height: u32 = map.required("height")?;
    let width = i32::try_from(width).unwrap_or(i32::MAX);
    let height = i32::try_from(height).unwrap_or(i32::MAX);
    for (x, y) in runs.iter().flat_map(Run::ends) {
        if x >= width || y >= height {
            return Err(map.file.error(crate::error::Error::OffMap((x, y))));
        }
    }
    Ok(Bounds {
        xs: 0..width,
        ys: 0..height,
    })
}

/// The stack of tiles on each cell of one row, from the bottom layer up.
struct Row<'a> {
    tilesets: &'a Tilesets,
    first_x: i32,
    stacks: Vec<Vec<Tile<'a>>>,
    /// Tells of the first tile that is in no tileset.
    first_fault: Option<String>,
}

impl<'a> Row<'a> {
    fn new(xs: &Range<i32>, tilesets: &'a Tilesets) -> Self {
        // A wider map is refused before any of its cells is asked for.
        let width = xs.len().min(MAX_SIDE);
        Self {
            tilesets,
            first_x: xs.start,
            stacks: vec![Vec::new(); width],
            first_fault: None,
        }
    }

    fn stack_at(&mut self, x: i32) -> &mut Vec<Tile<'a>> {
        &mut self.stacks[(x - self.first_x) as usize]
    }

    /// Puts each tile of a run on top of its cell's stack.
    fn add(&mut self, run: &Run<'a>) {
        let (first_x, y) = run.first;
        for (x, &bits) in (first_x..).zip(&run.tiles) {
            if !bits.is_tile() {
                continue;
            }
            if let Some((info, id)) = self.tilesets.find(bits) {
                self.stack_at(x).push(info.tile(run.layer, id, bits));
            } else if self.first_fault.is_none() {
                let gid = bits.gid();
                let cell = (x, y);
                let layer = &run.layer.name;
                let fault = format!("tile {gid} at {cell:?} of layer {layer:?} is in no tileset");
                self.first_fault = Some(fault);
            }
        }
    }
}
