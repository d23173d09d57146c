//! Small Tiled files, and ways to load them.

use std::collections::BTreeMap;

use sortie_srpg_map::tiled::{self, Level};
use sortie_srpg_map::{Cell, Terrain};

pub const FORD: &str = include_str!("../files/ford.tmx");
pub const GROUND: &str = include_str!("../files/ground.tsx");
pub const GUARD: &str = include_str!("../files/guard.tx");
pub const JSON: [&str; 3] = [
    include_str!("../files/ford.tmj"),
    include_str!("../files/ground.tsj"),
    include_str!("../files/guard.tj"),
];

/// Loads a map, a tileset and a template as from an archive. Terrain is the bottom tile's gid.
pub fn load_files([map, tileset, template]: [&[u8]; 3]) -> Result<Level, tiled::Error> {
    let files = [
        ("maps/ford.tmx", map),
        ("sets/ground.tsx", tileset),
        ("sets/guard.tx", template),
    ];
    let read = |path: &str| {
        BTreeMap::from(files)
            .get(path)
            .copied()
            .ok_or("not in the archive")
    };
    tiled::load("./maps\\ford.tmx", read, |_, tiles| {
        Some(Terrain(tiles[0].gid as u8))
    })
}

pub fn load(map: &str) -> Result<Level, tiled::Error> {
    load_files([map, GROUND, GUARD].map(str::as_bytes))
}

/// An XML map with one tileset: orthogonal and 3 by 2, unless `attributes` say otherwise.
pub fn tmx(attributes: &str, body: &str) -> String {
    let usual = r#"orientation="orthogonal" width="3" height="2" tilewidth="32" tileheight="32""#;
    let given = format!(" {attributes}");
    let mut rest = Vec::new();
    for attribute in usual.split(' ') {
        let (key, _) = attribute.split_once('=').unwrap();
        if !given.contains(&format!(" {key}=")) {
            rest.push(attribute);
        }
    }
    let rest = rest.join(" ");
    format!("<map {attributes} {rest}>\n<tileset firstgid=\"1\"/>\n{body}</map>")
}

/// The same in JSON. Its `members` come last, and so win.
pub fn tmj(members: &str) -> String {
    format!(
        r#"{{"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 32, "tileheight": 32,
"tilesets": [{{"firstgid": 1}}],
{members}}}"#
    )
}

/// Asserts that two loads give the same level.
#[track_caller]
pub fn assert_same(a: &Level, b: &Level) {
    assert_eq!((&a.map, &a.objects), (&b.map, &b.objects));
    assert_eq!((&a.layers, &a.properties), (&b.layers, &b.properties));
}

pub fn layer(format: &str, data: &str) -> String {
    format!(r#"<layer width="3" height="2"><data {format}>{data}</data></layer>"#)
}

pub fn gids(level: &Level) -> Vec<(Cell, u8)> {
    level
        .map
        .cells()
        .map(|(cell, terrain)| (cell, terrain.0))
        .collect()
}
