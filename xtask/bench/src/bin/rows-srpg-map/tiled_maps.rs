//! Loading a Tiled map, beside the `tiled` crate.
//!
//! Each loads the map and its tileset from memory, and makes a board on which every cell has the
//! terrain of its top tile.

use std::io::{self, Write};
use std::path::Path;

use base64::Engine;
use fastrand::Rng;
use flate2::write::ZlibEncoder;
use harness::Row;
use sortie_srpg_map::tiled::{Flips, Level, Tile};
use sortie_srpg_map::{Cell, Grid, Map, Terrain};

const SIDE: i32 = 200;
const OBJECTS: usize = 800;
/// Each tile layer, with the percentage of its cells that have a tile.
const LAYERS: [(&str, u32); 3] = [("ground", 100), ("props", 30), ("roofs", 10)];
const CLASSES: [&str; 4] = ["plain", "forest", "hill", "wall"];
const TILES: u32 = 256;

pub fn cases(row: &Row) {
    for format in ["CSV", "zlib"] {
        let (map, tileset) = (map(format), tileset());
        let files = Files { map, tileset };
        files.check();
        let ours = || files.ours(|_, tiles| terrain(tiles[tiles.len() - 1].class));
        let tiled = || board(&files.peer());
        row.case(format, ours).peer("tiled", tiled).run();
    }
}

struct Files {
    map: String,
    tileset: String,
}

impl Files {
    fn read(&self, is_map: bool) -> io::Result<&[u8]> {
        Ok(if is_map { &self.map } else { &self.tileset }.as_bytes())
    }

    fn ours(&self, terrain_of: impl FnMut(Cell, &[Tile]) -> Option<Terrain>) -> Level {
        let read = |path: &str| self.read(path == "map.tmx");
        sortie_srpg_map::tiled::load("map.tmx", read, terrain_of).unwrap()
    }

    fn peer(&self) -> tiled::Map {
        let read = |path: &Path| self.read(path.ends_with("map.tmx"));
        let mut loader = tiled::Loader::with_reader(read);
        loader.load_tmx_map("map.tmx").unwrap()
    }

    /// Checks that the peer finds our tiles, terrains and objects.
    fn check(&self) {
        let peer = self.peer();
        let layers = tile_layers(&peer);
        let level = self.ours(|(x, y), tiles| {
            let ours = |it: &Tile| (it.id, it.flips.contains(Flips::HORIZONTAL));
            let theirs = layers.iter().filter_map(|layer| layer.get_tile(x, y));
            let theirs = theirs.map(|it| (it.id(), it.flip_h));
            assert!(tiles.iter().map(ours).eq(theirs));
            terrain(tiles[tiles.len() - 1].class)
        });
        assert!(level.map == board(&peer));
        let objects = peer.layers().find_map(|it| it.as_object_layer()).unwrap();
        assert_eq!([level.objects.len(), objects.objects().len()], [OBJECTS; 2]);
        for (ours, theirs) in level.objects.iter().zip(objects.objects()) {
            assert_eq!((ours.id, &ours.name), (theirs.id(), &theirs.name));
            assert_eq!(ours.class, theirs.user_type);
            assert_eq!(ours.position, (theirs.x, theirs.y));
            let properties = format!("{:?}", ours.properties);
            assert_eq!(properties, format!("{:?}", theirs.properties));
        }
    }
}

fn terrain(class: &str) -> Option<Terrain> {
    let nth = CLASSES.iter().position(|&it| it == class)?;
    Some(Terrain(nth as u8))
}

fn tile_layers(map: &tiled::Map) -> Vec<tiled::TileLayer<'_>> {
    map.layers().filter_map(|it| it.as_tile_layer()).collect()
}

fn board(map: &tiled::Map) -> Map {
    let layers = tile_layers(map);
    let terrain_at = |(x, y)| {
        let top = layers.iter().rev().find_map(|layer| layer.get_tile(x, y))?;
        terrain(&top.get_tile()?.user_type)
    };
    Map::from_fn(Grid::Square, 0..SIDE, 0..SIDE, terrain_at).unwrap()
}

fn tileset() -> String {
    let tile = |(id, class)| format!(" <tile id=\"{id}\" type=\"{class}\"/>\n");
    let tiles = String::from_iter((0..TILES).zip(CLASSES.iter().cycle()).map(tile));
    format!(
        r#"<tileset name="land" tilewidth="16" tileheight="16" tilecount="{TILES}" columns="16">
 <image source="land.png" width="256" height="256"/>
{tiles}</tileset>"#
    )
}

fn map(format: &str) -> String {
    let (mut rng, mut body) = (Rng::with_seed(1), String::new());
    let size = format!(r#"width="{SIDE}" height="{SIDE}""#);
    for (name, percent) in LAYERS {
        let mut tile = || match rng.u32(..100) < percent {
            true => rng.u32(1..=TILES) | u32::from(rng.u8(..50) == 0) << 31,
            false => 0,
        };
        let data = data(format, &Vec::from_iter((0..SIDE * SIDE).map(|_| tile())));
        body += &format!(" <layer name=\"{name}\" {size}>{data}</layer>\n");
    }
    body += " <objectgroup name=\"units\">\n";
    for id in 1..=OBJECTS {
        let (x, y) = (rng.i32(0..SIDE) * 16, rng.i32(0..SIDE) * 16);
        body += &format!(
            r#"  <object id="{id}" name="unit {id}" type="unit" x="{x}" y="{y}" width="16" height="16">
   <properties>
    <property name="level" type="int" value="{id}"/>
   </properties>
  </object>
"#
        );
    }
    format!(
        r#"<map version="1.10" orientation="orthogonal" {size} tilewidth="16" tileheight="16">
 <tileset firstgid="1" source="land.tsx"/>
{body} </objectgroup>
</map>"#
    )
}

fn data(format: &str, tiles: &[u32]) -> String {
    if format == "CSV" {
        let row = |row: &[u32]| Vec::from_iter(row.iter().map(u32::to_string)).join(",");
        let rows = Vec::from_iter(tiles.chunks(SIDE as usize).map(row)).join(",\n");
        return format!("<data encoding=\"csv\">\n{rows}\n</data>");
    }
    let mut zlib = ZlibEncoder::new(Vec::new(), Default::default());
    let bytes = Vec::from_iter(tiles.iter().flat_map(|it| it.to_le_bytes()));
    zlib.write_all(&bytes).unwrap();
    let text = base64::engine::general_purpose::STANDARD.encode(zlib.finish().unwrap());
    format!("<data encoding=\"base64\" compression=\"zlib\">\n{text}\n</data>")
}
