//! From Tiled's orientations to grids, and from an object's pixels to its cells.

use std::num::NonZeroU32;

use super::{Level, Object, Shape, element::Element, error::Result};
use crate::{Grid, Layout, Pixel, Projection};

impl Level {
    /// The map's tile width and tile height.
    pub fn tile_size(&self) -> Pixel {
        self.placement.tile_size
    }

    /// Where the map's cells lie on the screen. The skew of an oblique map is left out.
    pub fn projection(&self) -> Projection {
        match self.placement.is_isometric {
            true => Projection::isometric(self.tile_size()),
            false => self.placement.ground,
        }
    }
}

/// The geometry of a map.
#[derive(Clone, Debug)]
pub(super) struct Placement {
    pub grid: Grid,
    tile_size: Pixel,
    /// Where cells lie in the coordinates of objects. Those are the screen's, but for an isometric
    /// map: it measures along its own two axes, with a tile's height for the side of a cell.
    pub ground: Projection,
    is_isometric: bool,
}

impl Placement {
    pub fn read(map: &Element<'_>) -> Result<Self> {
        let axis = map.get("staggeraxis").unwrap_or("y");
        let layout = match (axis, map.get("staggerindex").unwrap_or("odd")) {
            ("y", "odd") => Layout::OddRows,
            ("y", "even") => Layout::EvenRows,
            ("x", "odd") => Layout::OddColumns,
            ("x", "even") => Layout::EvenColumns,
            ("x" | "y", _) => return Err(map.invalid("staggerindex", "odd or even")),
            _ => return Err(map.invalid("staggeraxis", "x or y")),
        };
        let (grid, side) = match map.get("orientation") {
            Some("orthogonal" | "isometric" | "oblique") => (Grid::Square, 0.0),
            Some("staggered") => (Grid::Staggered(layout), 0.0),
            Some("hexagonal") => (Grid::Hex(layout), map.get_or("hexsidelength", 0.0)?),
            _ => return Err(map.invalid("orientation", "an orientation")),
        };
        let length = |key| map.required(key).map(|it: NonZeroU32| it.get() as f32);
        let tile_size = (length("tilewidth")?, length("tileheight")?);
        let is_isometric = map.get("orientation") == Some("isometric");
        let (width, height) = grid.upright(tile_size);
        let size = match grid {
            _ if is_isometric => (height, height),
            Grid::Square => tile_size,
            // Tiled halves the width and the two slopes in whole pixels.
            _ => (width - width % 2.0, height - (height - side) % 2.0),
        };
        let ground = Projection::new(grid, grid.upright(size)).with_hex_side(side);
        Ok(Self {
            grid,
            tile_size,
            ground,
            is_isometric,
        })
    }

    /// Sets an object's cell and points, and the size of a tile object that has none.
    pub fn place(&self, object: &mut Object) {
        if let (Some((tile, ..)), (0.0, 0.0)) = (&object.tile, object.size) {
            let is_known = tile.size != (0.0, 0.0);
            object.size = if is_known { tile.size } else { self.tile_size };
        }
        let (width, height) = object.size;
        let feet = (width / 2.0, height - height.min(self.tile_size.1) / 2.0);
        let (spot, points): (Pixel, &[Pixel]) = match &object.shape {
            Shape::Polygon(points) | Shape::Polyline(points) => ((0.0, 0.0), points),
            Shape::Point => ((0.0, 0.0), &[]),
            _ if object.tile.is_some() => (feet, &[]),
            _ => ((width / 2.0, height / 2.0), &[]),
        };
        let cell_at = |&point: &Pixel| self.ground.cell_at(self.locate(object, point));
        (object.cell, object.points) = (cell_at(&spot), points.iter().map(cell_at).collect());
    }

    /// Where a point of an object lies on the ground. It is measured from the top left corner of
    /// the object, or from a polygon's origin, before the object is turned.
    pub fn locate(&self, object: &Object, (x, y): Pixel) -> Pixel {
        let aspect = self.tile_size.0 / self.tile_size.1;
        // Objects turn on the screen, and that is also where a tile's image is measured.
        let (x, y) = match &object.tile {
            Some((tile, ..)) => {
                let bottom = (if self.is_isometric { 0.5 } else { 0.0 }, 1.0);
                let anchor = tile.anchor.unwrap_or(bottom);
                (x - anchor.0 * object.size.0, y - anchor.1 * object.size.1)
            }
            None if self.is_isometric => ((x - y) * aspect / 2.0, (x + y) / 2.0),
            None => (x, y),
        };
        let (sin, cos) = object.rotation.to_radians().sin_cos();
        let (x, y) = (x * cos - y * sin, x * sin + y * cos);
        let (x, y) = match self.is_isometric {
            true => (y + x / aspect, y - x / aspect),
            false => (x, y),
        };
        // Whole sixty-fourths of a pixel, so that the last bits of a sine never choose the cell.
        let round = |length: f32| (length * 64.0).round() / 64.0;
        (round(object.position.0 + x), round(object.position.1 + y))
    }
}
