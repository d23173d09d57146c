//! The cells that an object covers.

use std::{f32::consts::TAU, ops::Range, vec, vec::Vec};

use super::{Level, Object, Shape, stacks::bounds};
use crate::{Cell, Pixel};

impl Level {
    /// The cells within the map's bounds whose centres an object covers, row by row. If it covers
    /// none, as a point or a polyline never does, this is the object's own [`cell`](Object::cell).
    ///
    /// ```no_run
    /// # use sortie_srpg_map::{CellStatus, Terrain, tiled};
    /// # let mut level = tiled::load("", |path| std::fs::read(path), |_, _| Some(Terrain(0)))?;
    /// for zone in level.objects.iter().filter(|object| object.class == "deploy") {
    ///     for cell in level.cells_under(zone) {
    ///         level.map.switch_on(cell, CellStatus::GAME_0)?;
    ///     }
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cells_under(&self, object: &Object) -> Vec<Cell> {
        let (ground, (map_xs, map_ys)) = (self.placement.ground, self.map.bounds());
        let outline = outline(object).into_iter();
        let outline = Vec::from_iter(outline.map(|it| self.placement.locate(object, it)));
        let (xs, ys) = bounds(outline.iter().map(|&corner| ground.cell_at(corner)));
        // A staggered row or column may reach one cell further than those under the corners.
        let widen = |span: Range<i32>, limit: Range<i32>| {
            span.start.saturating_sub(1).max(limit.start)..span.end.saturating_add(1).min(limit.end)
        };
        let (xs, ys) = (widen(xs, map_xs), widen(ys, map_ys));
        let nearby = ys.flat_map(|y| xs.clone().map(move |x| (x, y)));
        match Vec::from_iter(nearby.filter(|&cell| encloses(&outline, ground.centre(cell)))) {
            cells if cells.is_empty() => vec![object.cell],
            cells => cells,
        }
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
