//! Loading a Tiled or a Moving AI map.

use std::path::Path;

use anyhow::{Context, Result};
use sortie_srpg_map::tiled::{self, PropertyValue, Tile};
use sortie_srpg_map::{Map, Terrain, Wall};

use super::{FOREST, HILL, PLAIN, WALL, WATER, moving_ai};

/// A map file's terrain, with nothing placed on it, and the objects of a Tiled map.
type Board = (Map, Vec<tiled::Object>);

/// Loads a Moving AI map if `path` ends in `.map`, and otherwise a Tiled map.
pub fn load(path: &Path) -> Result<Board> {
    load_with(&path.to_string_lossy(), |path| Ok(std::fs::read(path)?))
}

/// Like [`load`], but `read` gives the bytes of each file.
pub fn load_with(path: &str, mut read: impl FnMut(&str) -> Result<Vec<u8>>) -> Result<Board> {
    let mut heights = Vec::new();
    let (mut map, objects) = if path.to_ascii_lowercase().ends_with(".map") {
        let map = read(path).and_then(|bytes| moving_ai::map(&bytes));
        (map.context(path.to_owned())?, Vec::new())
    } else {
        let level = tiled::load(path, read, |cell, tiles| {
            heights.extend(tiles.iter().rev().find_map(height).map(|it| (cell, it)));
            Some(tiles.iter().rev().find_map(terrain).unwrap_or(PLAIN))
        })?;
        (level.map, level.objects)
    };
    map.set_opaque(WALL, true);
    for (cell, height) in heights {
        map.set_height(cell, height)?;
    }
    // A thin wall or a two-way link is a line between the middles of its two cells.
    for object in &objects {
        let added = match (&*object.class, &object.points[..]) {
            ("thin_wall", &[a, b]) => map.set_wall(a, b, Some(Wall::Solid)),
            ("link", &[a, b]) => map.set_link(a, b, Some(1)).and(map.set_link(b, a, Some(1))),
            _ => Ok(()),
        };
        added.with_context(|| format!("{path}: object {}", object.id))?;
    }
    Ok((map, objects))
}

/// The `height` property of a tile, or of its layer.
fn height(tile: &Tile<'_>) -> Option<u8> {
    let own = tile.properties.get("height");
    match own.or(tile.in_layer.properties.get("height"))? {
        &PropertyValue::IntValue(height) => height.try_into().ok(),
        _ => None,
    }
}

/// The terrain that a tile names, in its class or in a `terrain` or `name` property.
fn terrain(tile: &Tile<'_>) -> Option<Terrain> {
    let property = |key| match tile.properties.get(key) {
        Some(PropertyValue::StringValue(name)) => name,
        _ => "",
    };
    let mut names = [property("terrain"), tile.class, property("name")].into_iter();
    names.find_map(|name| match &*name.trim().to_ascii_lowercase() {
        "plain" | "road" | "bridge" => Some(PLAIN),
        "forest" | "swamp" => Some(FOREST),
        "hill" | "mountain" | "rocks" => Some(HILL),
        "water" | "river" | "sea" => Some(WATER),
        "wall" => Some(WALL),
        _ => None,
    })
}
