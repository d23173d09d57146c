//! From a map's files to a board and its objects.

use std::{boxed::Box, string::String, sync::Arc, vec::Vec};

use super::file::{File, SEPARATORS};
use super::{Error, Layer, Object, Properties, Tile, layers, objects, properties, stacks};
use super::{element::Element, placement::Placement, tilesets::Reader};
use crate::{Cell, Map, Terrain};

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
    let read = &mut |path: &str| read(path).map_err(Into::into);
    let name = path.rsplit(SEPARATORS).next().unwrap_or_default();
    let file = File::open(path, name, read)?;
    let root = Element::root(&file, "map")?;
    let (placement, layers) = (Placement::read(&root)?, layers::read(&root, None)?);
    let mut reader = Reader {
        open: &mut |from_map| File::open(path, from_map, read),
        inheritors: objects::count_inheritors(&layers),
        tileset_files: Default::default(),
    };
    let tilesets = reader.tilesets(&root)?;
    let mut objects = objects::read(&layers, &tilesets, &mut reader)?;
    objects.iter_mut().for_each(|it| placement.place(it));
    objects::make_ids_unique(&mut objects, root.get_or("nextobjectid", 1)?);
    Ok(Level {
        class: root.get_or("class", String::new())?,
        properties: properties::read(&root, Properties::new())?,
        map: stacks::build(&root, placement.grid, &layers, &tilesets, &mut terrain_of)?,
        objects,
        layers: layers.into_iter().map(|(layer, _)| layer).collect(),
        placement,
    })
}
