//! From the parsed files to a board and its objects.

use std::boxed::Box;
use std::collections::BTreeMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use tiled::{LayerType, Properties};

use super::error::Cause;
use super::layers::Placed;
use super::rewrite::Extract;
use super::{Error, files, placement};
use crate::{Cell, Map, Terrain};

/// What a Tiled map holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// The terrain, with nothing placed on it. Cells have the numbers that Tiled shows.
    pub map: Map,
    /// The objects of every object layer, in the file's order.
    pub objects: Vec<Object>,
    /// The map's own custom properties.
    pub properties: Properties,
}

/// A tile in one layer of a cell.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tile<'a> {
    /// The name of its layer.
    pub layer: &'a str,
    /// The name of its tileset.
    pub tileset: &'a str,
    /// Its id in that tileset, however it is flipped or turned.
    pub id: u32,
    /// Its id among all of the map's tilesets.
    pub gid: u32,
    /// Its class, or `""`.
    pub class: &'a str,
    /// Its custom properties.
    pub properties: &'a Properties,
}

/// An object in an object layer, with what it inherits from its template and its tile.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its id, which Tiled keeps unique within the map.
    pub id: u32,
    /// The cell under its middle, under a tile object's feet, or under a polygon's origin. It may
    /// be off the map.
    pub cell: Cell,
    /// The name of its layer.
    pub layer: String,
    /// Its name, or `""`.
    pub name: String,
    /// Its class, or `""`.
    pub class: String,
    /// Its custom properties.
    pub properties: Properties,
}

/// Loads the `.tmx` file at `path`.
///
/// `read` gives the bytes of the map, and of each tileset and template. Their paths have `/`
/// between folders and are free of needless `..`, so they can be names in an archive.
///
/// `terrain_of` is given each cell that has a tile, with its tiles from the bottom layer up,
/// hidden layers included. Other cells are holes, as are those for which it gives `None`.
///
/// # Errors
/// A file cannot be read, is damaged, is past a limit or is not in Tiled's XML format.
pub fn load<Bytes: AsRef<[u8]>, E: Into<Box<dyn std::error::Error + Send + Sync>>>(
    path: &str,
    mut read: impl FnMut(&str) -> Result<Bytes, E>,
    mut terrain_of: impl FnMut(Cell, &[Tile<'_>]) -> Option<Terrain>,
) -> Result<Level, Error> {
    let mut read = |path: &str| Ok(read(path).map_err(Into::into)?.as_ref().to_vec());
    let (source, extract) = files::parse(path, &mut read)?;
    let map = build(&source, extract, &mut terrain_of).map_err(|cause| Error::new(path, cause))?;
    let mut objects = Vec::new();
    collect_objects(&mut source.layers(), &mut objects);
    Ok(Level {
        map,
        objects,
        properties: source.properties,
    })
}

fn build(
    source: &tiled::Map,
    extract: Extract,
    terrain_of: &mut dyn FnMut(Cell, &[Tile<'_>]) -> Option<Terrain>,
) -> Result<Map, Cause> {
    let mut placed = extract.layers.placed;
    let span = |size: u32, along: fn(&Placed) -> i32| {
        let all = placed.iter().map(along);
        if source.infinite() {
            all.clone().min().unwrap_or(0)..all.max().map_or(0, |last| last + 1)
        } else {
            0..i32::try_from(size).unwrap_or(i32::MAX)
        }
    };
    let (xs, ys) = (
        span(source.width, |it| it.cell.0),
        span(source.height, |it| it.cell.1),
    );
    let mut map = Map::from_fn(placement::grid(source), xs, ys, |_| None)?;

    let tilesets: BTreeMap<_, _> = extract
        .first_gids
        .into_iter()
        .zip(source.tilesets())
        .map(|(first_gid, set)| {
            (
                first_gid,
                (&set.name, set.tiles().collect::<BTreeMap<_, _>>()),
            )
        })
        .collect();
    let undescribed = tiled::TileData::default();
    placed.sort_by_key(|tile| (tile.cell.1, tile.cell.0));
    let mut stack = Vec::new();
    for tiles in placed.chunk_by(|a, b| a.cell == b.cell) {
        stack.clear();
        for &Placed { cell, layer, gid } in tiles {
            let layer = &extract.layers.names[layer as usize];
            let (first_gid, (tileset, described)) =
                tilesets.range(..=gid).next_back().ok_or_else(|| {
                    format!("tile {gid} at {cell:?} of layer {layer:?} is in no tileset")
                })?;
            let id = gid - first_gid;
            let data = described.get(&id).map_or(&undescribed, |tile| tile);
            let (class, properties) = (&data.user_type, &data.properties);
            stack.push(Tile {
                layer,
                tileset,
                id,
                gid,
                class,
                properties,
            });
        }
        map.set_terrain(tiles[0].cell, terrain_of(tiles[0].cell, &stack))?;
    }
    Ok(map)
}

fn collect_objects(layers: &mut dyn Iterator<Item = tiled::Layer<'_>>, objects: &mut Vec<Object>) {
    for layer in layers {
        match layer.layer_type() {
            LayerType::Group(group) => collect_objects(&mut group.layers(), objects),
            LayerType::Objects(group) => {
                objects.extend(
                    group
                        .objects()
                        .map(|object| Object::new(&layer.name, &object)),
                );
            }
            LayerType::Tiles(_) | LayerType::Image(_) => {}
        }
    }
}

impl Object {
    fn new(layer: &str, object: &tiled::Object<'_>) -> Self {
        let tile = object.get_tile().and_then(|tile| tile.get_tile());
        let (mut class, mut properties) = tile
            .map(|tile| (tile.user_type.clone(), tile.properties.clone()))
            .unwrap_or_default();
        if !object.user_type.is_empty() {
            class.clone_from(&object.user_type);
        }
        properties.extend(object.properties.clone());
        let (id, cell) = (object.id(), placement::cell_of(object));
        Self {
            id,
            cell,
            layer: layer.into(),
            name: object.name.clone(),
            class,
            properties,
        }
    }
}
