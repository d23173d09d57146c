//! From a map's files to a board and its objects.

use std::{boxed::Box, string::String, sync::Arc, vec, vec::Vec};

use super::file::{self, Files};
use super::{Error, Layer, Object, Properties, Tile, layers, objects, properties, stacks};
use super::{element::Element, placement::Placement, tilesets::TilesetReader};
use crate::{Cell, Map, Pixel, Projection, Terrain};

/// What a Tiled map holds.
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
    placement: Placement,
}

impl Level {
    /// The map's tile width and tile height.
    pub fn tile_size(&self) -> Pixel {
        self.placement.tile_size
    }

    /// Where the map's cells lie on the screen. The skew of an oblique map is left out.
    pub fn projection(&self) -> Projection {
        self.placement.screen()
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
        let cells = self.placement.cells_inside(object, &self.map);
        if cells.is_empty() {
            vec![object.cell]
        } else {
            cells
        }
    }
}

/// Loads the map at `path`. The map, its tilesets and its templates may each be XML or JSON,
/// whatever their names. The [module](super) has an example.
///
/// `read` gives the bytes of the map, and of each tileset and template. Their paths have `/`
/// between folders and are free of needless `..`, so they can be names in an archive.
///
/// `terrain_of` is given each cell that has a tile, with its tiles from the bottom layer up,
/// hidden layers included. Other cells are holes, as are those for which it gives `None`.
///
/// # Errors
/// A file cannot be read, is damaged, is past a limit or is not a Tiled file of the right kind.
pub fn load<Bytes: AsRef<[u8]>, E: Into<Box<dyn std::error::Error + Send + Sync>>>(
    path: &str,
    mut read: impl FnMut(&str) -> Result<Bytes, E>,
    mut terrain_of: impl FnMut(Cell, &[Tile<'_>]) -> Option<Terrain>,
) -> Result<Level, Error> {
    let read = &mut |path: &str| file::decode(read(path).map_err(Into::into)?.as_ref());
    read_level(Files { read, path }, &mut terrain_of)
}

/// The part of [`load`] that is compiled once, with this crate.
fn read_level(
    mut files: Files<'_>,
    terrain_of: &mut dyn FnMut(Cell, &[Tile<'_>]) -> Option<Terrain>,
) -> Result<Level, Error> {
    let file = files.open("")?;
    let root = Element::root(&file, "map")?;
    let placement = Placement::read(&root)?;
    let layers = layers::read(&root, None)?;
    let (inheritors, cache) = (objects::count_inheritors(&layers), Default::default());
    let mut reader = TilesetReader {
        files,
        inheritors,
        cache,
    };
    let tilesets = reader.read(&root)?;
    let mut objects = objects::read(&layers, &tilesets, &mut reader, &placement)?;
    objects::make_ids_unique(&mut objects, root.get_or("nextobjectid", 1)?);
    Ok(Level {
        class: root.get_or("class", String::new())?,
        properties: properties::read(&root, Properties::new())?,
        map: stacks::build(&root, placement.grid, &layers, &tilesets, terrain_of)?,
        objects,
        layers: layers.into_iter().map(|(layer, _)| layer).collect(),
        placement,
    })
}
