//! A loaded map, as a game reads it.

use std::{string::String, sync::Arc, vec::Vec};

use super::bounds::Bounds;
use super::layers::Layer;
use super::object::Object;
use super::outline::Outline;
use super::placement::Placement;
use super::properties::Properties;
use crate::board::Map;
use crate::geometry::{Cell, Pixel, Projection};

/// What a Tiled map holds.
///
/// ```
/// use sortie_srpg_map::{Terrain, tiled};
///
/// let file = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
///   <tileset firstgid="1"/>
///   <layer width="2" height="1"><data encoding="csv">1,4</data></layer>
///   <objectgroup><object name="knight" x="20" y="8"/></objectgroup>
/// </map>"#;
/// let read = |_: &str| Ok::<_, String>(file);
/// let level = tiled::load("a.tmx", read, |_, tiles| Some(Terrain(tiles[0].id as u8)))?;
/// assert_eq!(level.map.terrain(level.objects[0].cell), Some(Terrain(3)));
/// # Ok::<(), tiled::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// The terrain, with nothing placed on it. Cells have the numbers that Tiled shows.
    pub map: Map,
    /// The objects of every object layer, in the file's order.
    pub objects: Vec<Object>,
    /// Every layer, from the bottom up. A group comes before the layers in it.
    pub layers: Vec<Arc<Layer>>,
    /// The map's class, or `""`.
    pub class: String,
    /// The map's own custom properties.
    pub properties: Properties,
    pub(super) placement: Placement,
}

impl Level {
    /// The map's tile width and tile height.
    pub fn tile_size(&self) -> Pixel {
        self.placement.tile_size
    }

    /// Where the map's cells lie on the screen. The skew of an oblique map is left out.
    pub fn projection(&self) -> Projection {
        if self.placement.is_isometric {
            Projection::isometric(self.tile_size())
        } else {
            self.placement.ground
        }
    }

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
        let ground = self.placement.ground;
        let outline = Outline::of(object, &self.placement);
        let under_corners = outline.corners().map(|corner| ground.cell_at(corner));
        // A staggered row or column may reach one cell further than those under the corners.
        let nearby = Bounds::around(under_corners).widened_within(&self.map);

        let mut cells: Vec<Cell> = nearby
            .cells()
            .filter(|&cell| outline.encloses(ground.centre(cell)))
            .collect();
        if cells.is_empty() {
            cells.push(object.cell);
        }
        cells
    }
}
