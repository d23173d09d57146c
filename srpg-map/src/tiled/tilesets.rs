//! Tilesets, and what a tile's number stands for.
//!
//! A layer or an object holds a tile as 32 bits: four flips, then its gid. Each tileset of a map
//! has a first gid, and a tile's gid is that plus its id in the tileset. Gid 0 is no tile.

use std::{rc::Rc, string::String, sync::Arc, vec::Vec};

use hashbrown::HashMap;

use super::file::{File, resolve};
use super::{Layer, Properties, element::Element, error::Result, properties};
use crate::Pixel;

pub(super) const GID_MASK: u32 = 0x0FFF_FFFF;

pub(super) fn is_tile(bits: &u32) -> bool {
    bits & GID_MASK != 0
}

/// The points of an image that an object's position can stand for, row by row.
const ALIGNMENTS: [[&str; 3]; 3] = [
    ["topleft", "top", "topright"],
    ["left", "center", "right"],
    ["bottomleft", "bottom", "bottomright"],
];

/// A tile in one layer of a cell, or the tile of an object.
///
/// ```
/// # use sortie_srpg_map::{Cell, Terrain, tiled::Tile};
/// /// For `load`. The top tile of a visible layer decides.
/// fn terrain_of(_: Cell, tiles: &[Tile]) -> Option<Terrain> {
///     let top = tiles.iter().rfind(|tile| tile.in_layer.visible)?;
///     Some(Terrain((top.class == "forest").into()))
/// }
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tile<'a> {
    /// The name of its layer.
    pub layer: &'a str,
    /// Its layer, with the layer's properties, group and offset.
    pub in_layer: &'a Layer,
    /// The name of its tileset.
    pub tileset: &'a str,
    /// Its id in that tileset, however it is flipped or turned.
    pub id: u32,
    /// Its id among all of the map's tilesets, or 0 if only a template has its tileset.
    pub gid: u32,
    /// How it is flipped or turned.
    pub flips: Flips,
    /// Its class, or `""`.
    pub class: &'a str,
    /// Its custom properties.
    pub properties: &'a Properties,
}

bitflags::bitflags! {
    /// How a tile is flipped. To draw it, apply the diagonal flip first.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flips: u8 {
        /// Left and right are swapped.
        const HORIZONTAL = 8;
        /// Top and bottom are swapped.
        const VERTICAL = 4;
        /// x and y are swapped. A hexagon is instead turned 60° clockwise.
        const DIAGONAL = 2;
        /// A hexagon is turned 120° clockwise.
        const HEX_120 = 1;
    }
}

/// What a tileset says of one tile.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct TileInfo {
    /// The name of its tileset. The tiles of one tileset share it, and no others do.
    tileset: Arc<str>,
    pub class: String,
    pub properties: Properties,
    /// The size of its image, or 0 by 0 if the tileset does not say.
    pub size: Pixel,
    /// Where in the image an object's position is, as fractions of `size`, if the tileset says.
    pub anchor: Option<Pixel>,
}

impl TileInfo {
    pub fn tile<'a>(&'a self, in_layer: &'a Layer, id: u32, bits: u32) -> Tile<'a> {
        Tile {
            layer: &in_layer.name,
            in_layer,
            tileset: &self.tileset,
            id,
            gid: bits & GID_MASK,
            flips: Flips::from_bits_retain((bits >> 28) as u8),
            class: &self.class,
            properties: &self.properties,
        }
    }
}

pub(super) struct Tileset {
    described: HashMap<u32, Arc<TileInfo>>,
    /// Stands for each tile that the file does not describe.
    plain: Arc<TileInfo>,
}

impl Tileset {
    /// Reads a tileset whose tiles so many objects may inherit from.
    fn read(element: &Element<'_>, inheritors: usize) -> Result<Self> {
        let plain = Arc::new(TileInfo {
            tileset: element.get("name").unwrap_or_default().into(),
            size: element.pair_or(["tilewidth", "tileheight"], (0.0, 0.0))?,
            anchor: anchor(element)?,
            ..TileInfo::default()
        });
        let mut described = HashMap::new();
        for tile in element.all("tile") {
            let class = tile.class().unwrap_or_default();
            let bytes: usize = tile.all("property").map(|it| it.source.len()).sum();
            tile.check_inherited(inheritors, bytes + class.len())?;
            let info = TileInfo {
                class: class.into(),
                properties: properties::read(tile, Properties::new())?,
                size: match tile.all("image").next() {
                    Some(image) => image.pair_or(["width", "height"], plain.size)?,
                    None => tile.pair_or(["imagewidth", "imageheight"], plain.size)?,
                },
                ..TileInfo::clone(&plain)
            };
            described.insert(tile.required("id")?, Arc::new(info));
        }
        Ok(Self { described, plain })
    }
}

fn anchor(tileset: &Element<'_>) -> Result<Option<Pixel>> {
    let name = tileset.get("objectalignment").unwrap_or("unspecified");
    match ALIGNMENTS.as_flattened().iter().position(|&it| it == name) {
        Some(nth) => Ok(Some(((nth % 3) as f32 / 2.0, (nth / 3) as f32 / 2.0))),
        None if name == "unspecified" => Ok(None),
        None => Err(tileset.invalid("objectalignment", "an alignment")),
    }
}

/// The tilesets of a map or a template, each with its first gid, in the order of those.
pub(super) struct Tilesets(Vec<(u32, Rc<Tileset>)>);

impl Tilesets {
    /// What a tile's tileset says of it, and its id there.
    #[inline]
    pub fn find(&self, bits: u32) -> Option<(&Arc<TileInfo>, u32)> {
        let gid = Some(bits & GID_MASK).filter(is_tile)?;
        let after = self.0.partition_point(|&(first_gid, _)| first_gid <= gid);
        let (first_gid, tileset) = self.0[..after].last()?;
        let id = gid - first_gid;
        Some((tileset.described.get(&id).unwrap_or(&tileset.plain), id))
    }

    /// The gid that a tile has here, if its tileset is one of these.
    pub fn gid(&self, tile: &TileInfo, id: u32) -> Option<u32> {
        let has_tile = |set: &Tileset| Arc::ptr_eq(&set.plain.tileset, &tile.tileset);
        let (first_gid, _) = self.0.iter().find(|(_, set)| has_tile(set))?;
        first_gid.checked_add(id).filter(|&gid| gid <= GID_MASK)
    }
}

/// Reads the files that one map refers to.
pub(super) struct Reader<'a> {
    /// Opens the file at a path from the map's folder.
    pub open: &'a mut dyn FnMut(&str) -> Result<File>,
    /// How many of the map's objects inherit from a tile or a template.
    pub inheritors: usize,
    /// The tileset files that have been read, by path.
    pub tileset_files: HashMap<String, Rc<Tileset>>,
}

impl Reader<'_> {
    /// Reads the tilesets of a map or a template.
    pub fn tilesets(&mut self, owner: &Element<'_>) -> Result<Tilesets> {
        let mut tilesets = Vec::new();
        for element in owner.all("tileset") {
            let tileset = match element.nonempty("source") {
                Some(source) => self.tileset_file(resolve(&owner.file.from_map, source))?,
                None => Rc::new(Tileset::read(element, self.inheritors)?),
            };
            tilesets.push((element.required("firstgid")?, tileset));
        }
        tilesets.sort_by_key(|&(first_gid, _)| first_gid);
        Ok(Tilesets(tilesets))
    }

    fn tileset_file(&mut self, path: String) -> Result<Rc<Tileset>> {
        if !self.tileset_files.contains_key(&path) {
            let file = (self.open)(&path)?;
            let tileset = Tileset::read(&Element::root(&file, "tileset")?, self.inheritors)?;
            self.tileset_files.insert(path.clone(), Rc::new(tileset));
        }
        Ok(self.tileset_files[&path].clone())
    }
}
