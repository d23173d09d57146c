//! The row `srpg-map/tiled`: loading a Tiled map, beside the `tiled` crate.
//!
//! Each loads the map and its tileset from memory, and makes a board on which every cell has the
//! terrain of its top tile.

use std::path::Path;

use harness::Row;
use sortie_srpg_map::tiled::{Flips, Level, Tile};
use sortie_srpg_map::{Cell, Grid, Map, Terrain};

use crate::tiled_files::{Encoding, Files, MAP_FILE, OBJECTS, SIDE, TILE_CLASSES};

pub fn cases(row: &Row) {
    for (name, encoding) in [("CSV", Encoding::Csv), ("zlib", Encoding::Zlib)] {
        let files = Files::generate(encoding);
        check(&files);

        let ours = || load_ours(&files, |_, tiles| top_terrain(tiles));
        let tiled = || peer_board(&load_peer(&files));
        row.case(name, ours).peer("tiled", tiled).run();
    }
}

fn terrain_of_class(class: &str) -> Option<Terrain> {
    let index = TILE_CLASSES.iter().position(|&known| known == class)?;
    Some(Terrain(index as u8))
}

fn load_ours(files: &Files, terrain_of: impl FnMut(Cell, &[Tile]) -> Option<Terrain>) -> Level {
    let read = |path: &str| files.read(Path::new(path));
    sortie_srpg_map::tiled::load(MAP_FILE, read, terrain_of).unwrap()
}

/// The terrain of a cell that has these tiles, from the lowest layer up.
#[inline]
fn top_terrain(tiles: &[Tile]) -> Option<Terrain> {
    let top = &tiles[tiles.len() - 1];
    terrain_of_class(top.class)
}

fn load_peer(files: &Files) -> tiled::Map {
    let mut loader = tiled::Loader::with_reader(|path: &Path| files.read(path));
    loader.load_tmx_map(MAP_FILE).unwrap()
}

fn tile_layers(map: &tiled::Map) -> Vec<tiled::TileLayer<'_>> {
    map.layers()
        .filter_map(|layer| layer.as_tile_layer())
        .collect()
}

/// Makes a board of the peer's map.
fn peer_board(map: &tiled::Map) -> Map {
    let layers = tile_layers(map);
    let terrain_at = |(x, y)| {
        let top = layers.iter().rev().find_map(|layer| layer.get_tile(x, y))?;
        terrain_of_class(&top.get_tile()?.user_type)
    };
    Map::from_fn(Grid::Square, 0..SIDE, 0..SIDE, terrain_at).unwrap()
}

/// Checks that the peer finds our tiles, terrains and objects.
fn check(files: &Files) {
    let peer = load_peer(files);
    let layers = tile_layers(&peer);
    let level = load_ours(files, |cell, tiles| {
        check_tiles(tiles, &layers, cell);
        top_terrain(tiles)
    });
    assert!(level.map == peer_board(&peer));
    check_objects(&level, &peer);
}

/// Compares the id and the mirroring of each tile in one cell.
fn check_tiles(our_tiles: &[Tile], peer_layers: &[tiled::TileLayer], (x, y): Cell) {
    let ours = our_tiles
        .iter()
        .map(|tile| (tile.id, tile.flips.contains(Flips::HORIZONTAL)));
    let theirs = peer_layers
        .iter()
        .filter_map(|layer| layer.get_tile(x, y))
        .map(|tile| (tile.id(), tile.flip_h));
    assert!(ours.eq(theirs));
}

fn check_objects(level: &Level, peer: &tiled::Map) {
    let peer_layer = peer
        .layers()
        .find_map(|layer| layer.as_object_layer())
        .unwrap();
    assert_eq!(level.objects.len(), OBJECTS);
    assert_eq!(peer_layer.objects().len(), OBJECTS);

    for (ours, theirs) in level.objects.iter().zip(peer_layer.objects()) {
        assert_eq!(ours.id, theirs.id());
        assert_eq!(ours.name, theirs.name);
        assert_eq!(ours.class, theirs.user_type);
        assert_eq!(ours.position, (theirs.x, theirs.y));
        // The two have different types of property, which print alike.
        assert_eq!(
            format!("{:?}", ours.properties),
            format!("{:?}", theirs.properties),
        );
    }
}
