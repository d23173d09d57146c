//! From Tiled's orientations to grids, and from an object's pixels to its cells.

use std::{f32::consts::TAU, num::NonZeroU32, vec::Vec};

use super::{Object, Shape, element::Element, error::Result};
use crate::{Cell, Grid, Layout, Map, Pixel, Projection};

/// The geometry of a map.
#[derive(Clone, Debug)]
pub(super) struct Placement {
    pub grid: Grid,
    pub tile_size: Pixel,
    pub screen: Projection,
    /// Where cells lie in the coordinates of objects. Those are the screen's, but for an isometric
    /// map: it measures along its own two axes, with a tile's height for the side of a cell.
    ground: Projection,
    is_isometric: bool,
}

impl Placement {
    pub fn read(map: &Element<'_>) -> Result<Self> {
        let layout = match (
            map.get("staggeraxis").unwrap_or("y"),
            map.get("staggerindex").unwrap_or("odd"),
        ) {
            ("y", "odd") => Layout::OddRows,
            ("y", "even") => Layout::EvenRows,
            ("x", "odd") => Layout::OddColumns,
            ("x", "even") => Layout::EvenColumns,
            ("x" | "y", _) => return Err(map.invalid("staggerindex", "odd or even")),
            _ => return Err(map.invalid("staggeraxis", "x or y")),
        };
        let (grid, side) = match map.get("orientation") {
            Some("orthogonal" | "isometric" | "oblique") => (Grid::Square, 0),
            Some("staggered") => (Grid::Staggered(layout), 0),
            Some("hexagonal") => (Grid::Hex(layout), map.get_or("hexsidelength", 0_u16)?),
            _ => return Err(map.invalid("orientation", "an orientation")),
        };
        let length = |key| map.required(key).map(|it: NonZeroU32| it.get() as f32);
        let tile_size = (length("tilewidth")?, length("tileheight")?);
        let is_isometric = map.get("orientation") == Some("isometric");
        let size = if is_isometric {
            (tile_size.1, tile_size.1)
        } else if grid == Grid::Square {
            tile_size
        } else {
            // Tiled halves the width and the two slopes in whole pixels.
            let (width, height) = grid.upright(tile_size);
            grid.upright((
                width - width % 2.0,
                height - (height - f32::from(side)) % 2.0,
            ))
        };
        let ground = Projection::new(grid, size).with_hex_side(side.into());
        let screen = if is_isometric {
            Projection::isometric(tile_size)
        } else {
            ground
        };
        Ok(Self {
            grid,
            tile_size,
            screen,
            ground,
            is_isometric,
        })
    }

    /// Sets an object's cell and points, and the size of a tile object that has none.
    pub fn place(&self, object: &mut Object) {
        if let Some((tile, ..)) = &object.tile {
            let mut sizes = [object.size, tile.size].into_iter();
            object.size = sizes
                .find(|&size| size != (0.0, 0.0))
                .unwrap_or(self.tile_size);
        }
        let cell_at = |point| self.ground.cell_at(self.locate(object, point));
        let (width, height) = object.size;
        (object.cell, object.points) = match &object.shape {
            Shape::Polygon(points) | Shape::Polyline(points) => (
                cell_at((0.0, 0.0)),
                points.iter().copied().map(cell_at).collect(),
            ),
            Shape::Point => (cell_at((0.0, 0.0)), Vec::new()),
            _ if object.tile.is_some() => {
                let feet = (width / 2.0, height - height.min(self.tile_size.1) / 2.0);
                (cell_at(feet), Vec::new())
            }
            _ => (cell_at((width / 2.0, height / 2.0)), Vec::new()),
        };
    }

    /// The cells of a map whose centres are inside an object's outline, row by row.
    pub fn cells_inside(&self, object: &Object, map: &Map) -> Vec<Cell> {
        let outline: Vec<_> = outline(object)
            .iter()
            .map(|&it| self.locate(object, it))
            .collect();
        let cells: Vec<_> = outline.iter().map(|&it| self.ground.cell_at(it)).collect();
        // A staggered row or column may reach one cell further than those under the corners.
        let span = |bounds: std::ops::Range<i32>, axis: fn(&Cell) -> i32| {
            let (low, high) = (cells.iter().map(axis).min(), cells.iter().map(axis).max());
            let start = low.unwrap_or(i32::MAX).saturating_sub(1).max(bounds.start);
            start..high.unwrap_or(0).saturating_add(2).min(bounds.end)
        };
        let (xs, ys) = (
            span(map.bounds().0, |it| it.0),
            span(map.bounds().1, |it| it.1),
        );
        let nearby = ys.flat_map(|y| xs.clone().map(move |x| (x, y)));
        nearby
            .filter(|&cell| encloses(&outline, self.ground.centre(cell)))
            .collect()
    }

    /// Where a point of an object lies on the ground. It is measured from the top left corner of
    /// the object, or from a polygon's origin, before the object is turned.
    fn locate(&self, object: &Object, (x, y): Pixel) -> Pixel {
        let aspect = self.tile_size.0 / self.tile_size.1;
        // Objects turn on the screen, and that is also where a tile's image is measured.
        let (x, y) = match &object.tile {
            Some((tile, ..)) => {
                let anchor = tile
                    .anchor
                    .unwrap_or((if self.is_isometric { 0.5 } else { 0.0 }, 1.0));
                (x - anchor.0 * object.size.0, y - anchor.1 * object.size.1)
            }
            None if self.is_isometric => ((x - y) * aspect / 2.0, (x + y) / 2.0),
            None => (x, y),
        };
        let (sin, cos) = object.rotation.to_radians().sin_cos();
        let (x, y) = (x * cos - y * sin, x * sin + y * cos);
        let (x, y) = if self.is_isometric {
            (y + x / aspect, y - x / aspect)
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
