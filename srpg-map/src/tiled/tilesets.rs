//! Tilesets, and what a tile's number stands for.
//!
//! A layer or an object holds a tile as 32 bits: four flips, then its gid. Each tileset of a map
//! has a first gid, and a tile's gid is that plus its id in the tileset. Gid 0 is no tile.

use std::{collections::BTreeMap, rc::Rc, string::String, sync::Arc, vec::Vec};

use super::file::{Files, resolve};
use super::{Layer, Properties, element::Element, error::Result, properties};
use crate::Pixel;

pub(super) const GID_MASK: u32 = 0x0FFF_FFFF;

/// A tile in one layer of a cell, or the tile of an object.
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
    tileset: Arc<str>,
    pub class: String,
    pub properties: Properties,
    /// The size of its image, if the tileset says.
    pub size: Option<Pixel>,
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
    described: BTreeMap<u32, Arc<TileInfo>>,
    /// Stands for each tile that the file does not describe.
    plain: Arc<TileInfo>,
}

impl Tileset {
    /// Reads a tileset whose tiles so many objects may inherit from.
    fn read(element: &Element<'_>, inheritors: usize) -> Result<Self> {
        let plain = Arc::new(TileInfo {
            tileset: element.get("name").unwrap_or_default().into(),
            size: size(element, ["tilewidth", "tileheight"])?,
            anchor: anchor(element)?,
            ..TileInfo::default()
        });
        let mut described = BTreeMap::new();
        for tile in element.all("tile") {
            let class = tile.class().unwrap_or_default();
            let bytes: usize = tile.all("properties").map(|it| it.source.len()).sum();
            tile.check_inherited(inheritors, bytes + class.len())?;
            let image_size = match tile.child("image") {
                Some(image) => size(image, ["width", "height"])?,
                None => size(tile, ["imagewidth", "imageheight"])?,
            };
            let info = TileInfo {
                class: class.into(),
                properties: properties::read(tile, Properties::new())?,
                size: image_size.or(plain.size),
                ..TileInfo::clone(&plain)
            };
            described.insert(tile.required("id")?, Arc::new(info));
        }
        Ok(Self { described, plain })
    }

    pub fn info(&self, id: u32) -> &Arc<TileInfo> {
        self.described.get(&id).unwrap_or(&self.plain)
    }
}

fn size(element: &Element<'_>, keys: [&str; 2]) -> Result<Option<Pixel>> {
    Ok(Some(element.pair_or(keys, (0.0, 0.0))?).filter(|&size| size != (0.0, 0.0)))
}

fn anchor(tileset: &Element<'_>) -> Result<Option<Pixel>> {
    Ok(Some(match tileset.get("objectalignment") {
        None | Some("unspecified") => return Ok(None),
        Some("topleft") => (0.0, 0.0),
        Some("top") => (0.5, 0.0),
        Some("topright") => (1.0, 0.0),
        Some("left") => (0.0, 0.5),
        Some("center") => (0.5, 0.5),
        Some("right") => (1.0, 0.5),
        Some("bottomleft") => (0.0, 1.0),
        Some("bottom") => (0.5, 1.0),
        Some("bottomright") => (1.0, 1.0),
        Some(_) => return Err(tileset.invalid("objectalignment", "an alignment")),
    }))
}

/// The tilesets of a map or a template, each with its first gid, in the order of those.
pub(super) struct Tilesets(Vec<(u32, Rc<Tileset>)>);

impl Tilesets {
    /// The tileset that a tile is from, and its id there.
    pub fn find(&self, bits: u32) -> Option<(&Rc<Tileset>, u32)> {
        let gid = Some(bits & GID_MASK).filter(|&gid| gid != 0)?;
        let after = self.0.partition_point(|&(first_gid, _)| first_gid <= gid);
        let (first_gid, tileset) = self.0[..after].last()?;
        Some((tileset, gid - first_gid))
    }

    /// The gid that a tile has here, if its tileset is one of these.
    pub fn gid(&self, tileset: &Rc<Tileset>, id: u32) -> Option<u32> {
        let (first_gid, _) = self.0.iter().find(|(_, it)| Rc::ptr_eq(it, tileset))?;
        first_gid.checked_add(id).filter(|&gid| gid <= GID_MASK)
    }
}

pub(super) struct TilesetReader<'a> {
    pub files: Files<'a>,
    /// How many of the map's objects inherit from a tile or a template.
    pub inheritors: usize,
    /// The tileset files that have been read, by path.
    pub cache: BTreeMap<String, Rc<Tileset>>,
}

impl TilesetReader<'_> {
    pub fn read(&mut self, owner: &Element<'_>) -> Result<Tilesets> {
        let mut tilesets = Vec::new();
        for element in owner.all("tileset") {
            let tileset = match element.nonempty("source") {
                Some(source) => self.external(resolve(&owner.file.from_map, source))?,
                None => Rc::new(Tileset::read(element, self.inheritors)?),
            };
            tilesets.push((element.required("firstgid")?, tileset));
        }
        tilesets.sort_by_key(|&(first_gid, _)| first_gid);
        Ok(Tilesets(tilesets))
    }

    fn external(&mut self, path: String) -> Result<Rc<Tileset>> {
        if !self.cache.contains_key(&path) {
            let file = self.files.open(&path)?;
            let tileset = Tileset::read(&Element::root(&file, "tileset")?, self.inheritors)?;
            self.cache.insert(path.clone(), Rc::new(tileset));
        }
        Ok(self.cache[&path].clone())
    }
}
