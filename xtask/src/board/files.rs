//! Loading a Tiled or a Moving AI map.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use sortie_srpg_map::tiled::{self, PropertyValue, Tile};
use sortie_srpg_map::{Map, Terrain, Wall};

use super::moving_ai;
use super::terrain::{FOREST, HILL, PLAIN, WALL, WATER};

/// What a link costs, on top of the terrain at its end.
const LINK_COST: u8 = 1;

/// What a map file holds.
#[derive(Debug)]
pub struct Board {
    /// The terrain, heights, walls and links. Nothing is placed on it.
    pub map: Map,
    /// The objects of a Tiled map. A Moving AI map has none.
    pub objects: Vec<tiled::Object>,
}

/// Loads a Moving AI map if `path` ends in `.map`, and otherwise a Tiled map.
pub fn load(path: &Path) -> Result<Board> {
    load_with(&path.to_string_lossy(), |file| Ok(fs::read(file)?))
}

/// Like [`load`], but `read` gives the bytes of each file.
pub fn load_with(path: &str, read: impl FnMut(&str) -> Result<Vec<u8>>) -> Result<Board> {
    let mut board = if path.to_ascii_lowercase().ends_with(".map") {
        load_moving_ai(path, read).with_context(|| path.to_owned())?
    } else {
        load_tiled(path, read)?
    };
    board.map.set_opaque(WALL, true);
    Ok(board)
}

fn load_moving_ai(path: &str, mut read: impl FnMut(&str) -> Result<Vec<u8>>) -> Result<Board> {
    let bytes = read(path)?;
    Ok(Board {
        map: moving_ai::parse_map(&bytes)?,
        objects: Vec::new(),
    })
}

fn load_tiled(path: &str, read: impl FnMut(&str) -> Result<Vec<u8>>) -> Result<Board> {
    // The map does not exist yet while its cells are read, so the heights are set afterwards.
    let mut heights = Vec::new();
    let level = tiled::load(path, read, |cell, tiles| {
        // The tiles come from the bottom layer up. The top one that has a value decides.
        if let Some(height) = tiles.iter().rev().find_map(tile_height) {
            heights.push((cell, height));
        }
        let terrain = tiles.iter().rev().find_map(tile_terrain);
        Some(terrain.unwrap_or(PLAIN))
    })?;

    let mut map = level.map;
    let objects = level.objects;
    for (cell, height) in heights {
        map.set_height(cell, height)?;
    }
    for object in &objects {
        add_wall_or_link(&mut map, object)
            .with_context(|| format!("{path}: object {}", object.id))?;
    }
    Ok(Board { map, objects })
}

/// Adds the thin wall or two-way link that an object stands for, if any. In Tiled, each is drawn
/// as a line between the middles of its two cells.
fn add_wall_or_link(map: &mut Map, object: &tiled::Object) -> Result<()> {
    let [start, end] = object.points[..] else {
        return Ok(());
    };
    match object.class.as_str() {
        "thin_wall" => map.set_wall(start, end, Some(Wall::Solid))?,
        "link" => {
            map.set_link(start, end, Some(LINK_COST))?;
            map.set_link(end, start, Some(LINK_COST))?;
        }
        _ => {}
    }
    Ok(())
}

/// The `height` property of a tile, or else of its layer.
fn tile_height(tile: &Tile<'_>) -> Option<u8> {
    let of_tile = tile.properties.get("height");
    let of_layer = tile.in_layer.properties.get("height");
    match of_tile.or(of_layer) {
        Some(&PropertyValue::IntValue(height)) => height.try_into().ok(),
        _ => None,
    }
}

/// The terrain that a tile names: in its `terrain` property, its class or its `name` property.
fn tile_terrain(tile: &Tile<'_>) -> Option<Terrain> {
    let property = |key| match tile.properties.get(key) {
        Some(PropertyValue::StringValue(text)) => text.as_str(),
        _ => "",
    };
    let names = [property("terrain"), tile.class, property("name")];
    names.into_iter().find_map(terrain_named)
}

fn terrain_named(name: &str) -> Option<Terrain> {
    let name = name.trim().to_ascii_lowercase();
    match name.as_str() {
        "plain" | "road" | "bridge" => Some(PLAIN),
        "forest" | "swamp" => Some(FOREST),
        "hill" | "mountain" | "rocks" => Some(HILL),
        "water" | "river" | "sea" => Some(WATER),
        "wall" => Some(WALL),
        _ => None,
    }
}
