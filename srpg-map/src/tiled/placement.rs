//! From Tiled's orientations to grids, and from an object's pixels to its cells.

use std::{f32::consts::TAU, num::NonZeroU32, ops::Range, vec::Vec};

use super::{Object, Shape, element::Element, error::Result};
use crate::{Cell, Grid, Layout, Map, Pixel, Projection};

/// The geometry of a map.
#[derive(Clone, Debug)]
pub(super) struct Placement {
    pub grid: Grid,
    pub tile_size: Pixel,
    /// Where cells lie in the coordinates of objects. Those are the screen's, but for an isometric
    /// map: it measures along its own two axes, with a tile's height for the side of a cell.
    ground: Projection,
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

    pub fn screen(&self) -> Projection {
        match self.is_isometric {
            true => Projection::isometric(self.tile_size),
            false => self.ground,
        }
    }

    /// Sets an object's cell and points, and the size of a tile object that has none.
    pub fn place(&self, object: &mut Object) {
        if let (Some((tile, ..)), (0.0, 0.0)) = (&object.tile, object.size) {
            object.size = tile.size.unwrap_or(self.tile_size);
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

    /// The cells of a map whose centres are inside an object's outline, row by row.
    pub fn cells_inside(&self, object: &Object, map: &Map) -> Vec<Cell> {
        let outline = Vec::from_iter(outline(object).iter().map(|&it| self.locate(object, it)));
        let cells: Vec<_> = outline.iter().map(|&it| self.ground.cell_at(it)).collect();
        // A staggered row or column may reach one cell further than those under the corners.
        let span = |bounds: Range<i32>, axis: fn(&Cell) -> i32| {
            let (low, high) = (cells.iter().map(axis).min(), cells.iter().map(axis).max());
            let start = low.unwrap_or(i32::MAX).saturating_sub(1).max(bounds.start);
            start..high.unwrap_or(0).saturating_add(2).min(bounds.end)
        };
        let (xs, ys) = map.bounds();
        let (xs, ys) = (span(xs, |it| it.0), span(ys, |it| it.1));
        let nearby = ys.flat_map(|y| xs.clone().map(move |x| (x, y)));
        let is_inside = |&cell: &Cell| encloses(&outline, self.ground.centre(cell));
        nearby.filter(is_inside).collect()
    }

    /// Where a point of an object lies on the ground. It is measured from the top left corner of
    /// the object, or from a polygon's origin, before the object is turned.
    fn locate(&self, object: &Object, (x, y): Pixel) -> Pixel {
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
        let along_axes = (y + x / aspect, y - x / aspect);
        let (x, y) = if self.is_isometric {
            along_axes
        } else {
            (x, y)
        };
        // Whole sixty-fourths of a pixel, so that the last bits of a sine never choose the cell.
        let round = |length: f32| (length * 64.0).round() / 64.0;
        (round(object.position.0 + x), round(object.position.1 + y))
    }
}

/// An object's outline as a polygon. A rectangle, a capsule and an ellipse differ only in how far
/// their corners are rounded.
fn outline(object: &Object) -> Vec<Pixel> {
    let (x, y) = (object.size.0 / 2.0, object.size.1 / 2.0);
    let (radius, corners) = match &object.shape {
        Shape::Polygon(points) => return points.clone(),
        Shape::Point | Shape::Polyline(_) => return Vec::new(),
        Shape::Rectangle | Shape::Text(_) => ((0.0, 0.0), 4),
        Shape::Capsule => ((x.min(y), x.min(y)), 128),
        Shape::Ellipse => ((x, y), 128),
    };
    let corner = |nth| {
        let (sin, cos) = ((nth as f32 + 0.5) * TAU / corners as f32).sin_cos();
        let along =
            |half: f32, radius, part: f32| half + (half - radius) * part.signum() + radius * part;
        (along(x, radius.0, cos), along(y, radius.1, sin))
    };
    (0..corners).map(corner).collect()
}

/// Whether a ray from the point, going right, crosses the outline an odd number of times.
fn encloses(outline: &[Pixel], (x, y): Pixel) -> bool {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let level = edges.filter(|(a, b)| (a.1 > y) != (b.1 > y));
    let crossed = level.filter(|(a, b)| x < a.0 + (b.0 - a.0) * (y - a.1) / (b.1 - a.1));
    crossed.count() % 2 == 1
}
