//! A generated Tiled map, and its tileset.

use std::io::{self, Write};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use fastrand::Rng;
use flate2::Compression;
use flate2::write::ZlibEncoder;

pub const MAP_FILE: &str = "map.tmx";
pub const SIDE: i32 = 200;
pub const OBJECTS: usize = 800;

/// The tiles of the tileset take these classes in turn.
pub const TILE_CLASSES: [&str; 4] = ["plain", "forest", "hill", "wall"];

const TILES: u32 = 256;
const TILE_PIXELS: i32 = 16;

/// Each tile layer's name, and the percentage of its cells that have a tile.
const LAYERS: [(&str, u32); 3] = [("ground", 100), ("props", 30), ("roofs", 10)];

/// What Tiled writes for a cell with no tile.
const NO_TILE: u32 = 0;
/// The bit that Tiled sets in the id of a tile that is mirrored.
const FLIPPED_HORIZONTALLY: u32 = 1 << 31;

/// How the tiles of a layer are written.
#[derive(Clone, Copy)]
pub enum Encoding {
    Csv,
    Zlib,
}

/// The two files, in memory.
pub struct Files {
    map: String,
    tileset: String,
}

impl Files {
    pub fn generate(encoding: Encoding) -> Self {
        Self {
            map: map_xml(encoding),
            tileset: tileset_xml(),
        }
    }

    /// Stands in for reading the disk.
    pub fn read(&self, path: &Path) -> io::Result<&[u8]> {
        if path.ends_with(MAP_FILE) {
            Ok(self.map.as_bytes())
        } else {
            Ok(self.tileset.as_bytes())
        }
    }
}

fn tileset_xml() -> String {
    let mut tiles = String::new();
    for id in 0..TILES {
        let class = TILE_CLASSES[id as usize % TILE_CLASSES.len()];
        tiles += &format!(" <tile id=\"{id}\" type=\"{class}\"/>\n");
    }
    format!(
        r#"<tileset name="land" tilewidth="16" tileheight="16" tilecount="{TILES}" columns="16">
 <image source="land.png" width="256" height="256"/>
{tiles}</tileset>"#
    )
}

fn map_xml(encoding: Encoding) -> String {
    let rng = &mut Rng::with_seed(1);
    let size = format!(r#"width="{SIDE}" height="{SIDE}""#);

    let mut layers = String::new();
    for (name, percent_filled) in LAYERS {
        let mut tiles = vec![NO_TILE; (SIDE * SIDE) as usize];
        for tile in &mut tiles {
            if rng.u32(..100) < percent_filled {
                *tile = random_tile(rng);
            }
        }
        let data = match encoding {
            Encoding::Csv => csv_data(&tiles),
            Encoding::Zlib => zlib_data(&tiles),
        };
        layers += &format!(" <layer name=\"{name}\" {size}>{data}</layer>\n");
    }

    let mut objects = String::new();
    for id in 1..=OBJECTS {
        objects += &object_xml(id, rng);
    }

    format!(
        r#"<map version="1.10" orientation="orthogonal" {size} tilewidth="16" tileheight="16">
 <tileset firstgid="1" source="land.tsx"/>
{layers} <objectgroup name="units">
{objects} </objectgroup>
</map>"#
    )
}

/// One tile in fifty is mirrored.
fn random_tile(rng: &mut Rng) -> u32 {
    let id = rng.u32(1..=TILES);
    if rng.u8(..50) == 0 {
        id | FLIPPED_HORIZONTALLY
    } else {
        id
    }
}

fn object_xml(id: usize, rng: &mut Rng) -> String {
    let x = rng.i32(0..SIDE) * TILE_PIXELS;
    let y = rng.i32(0..SIDE) * TILE_PIXELS;
    format!(
        r#"  <object id="{id}" name="unit {id}" type="unit" x="{x}" y="{y}" width="16" height="16">
   <properties>
    <property name="level" type="int" value="{id}"/>
   </properties>
  </object>
"#
    )
}

fn csv_data(tiles: &[u32]) -> String {
    let mut lines = Vec::new();
    for row in tiles.chunks(SIDE as usize) {
        let numbers: Vec<String> = row.iter().map(u32::to_string).collect();
        lines.push(numbers.join(","));
    }
    let text = lines.join(",\n");
    format!("<data encoding=\"csv\">\n{text}\n</data>")
}

fn zlib_data(tiles: &[u32]) -> String {
    let bytes: Vec<u8> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&bytes).unwrap();
    let text = BASE64.encode(encoder.finish().unwrap());
    format!("<data encoding=\"base64\" compression=\"zlib\">\n{text}\n</data>")
}
