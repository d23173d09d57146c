//! Loading Tiled maps.

use std::collections::BTreeMap;

use sortie_srpg_map::tiled::{self, Level, PropertyValue};
use sortie_srpg_map::{Cell, Grid, Layout, Terrain};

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
    let is_given = |it: &str| given.contains(&format!(" {}", &it[..=it.find('=').unwrap()]));
    let rest = Vec::from_iter(usual.split(' ').filter(|it| !is_given(it))).join(" ");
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

#[test]
fn a_cell_gives_its_tiles_from_the_bottom_up() {
    let read = |path: &str| {
        Ok::<_, String>(
            [FORD, GROUND, GUARD][["tmx", "tsx", ".tx"]
                .iter()
                .position(|it| path.ends_with(it))
                .unwrap()],
        )
    };
    let mut seen = Vec::new();
    let level = tiled::load("ford.tmx", read, |cell, tiles| {
        seen.extend(tiles.iter().map(|it| {
            format!(
                "{cell:?} {} {}/{} {:?} {}",
                it.layer,
                it.tileset,
                it.id,
                it.class,
                it.properties.len()
            )
        }));
        (cell != (1, 1)).then_some(Terrain(0))
    });
    let expected = [
        r#"(0, 0) ground ground/0 "" 0"#,
        r#"(0, 0) roofs props/0 "tower" 1"#,
        r#"(1, 0) ground ground/1 "forest" 0"#,
        r#"(0, 1) ground ground/2 "" 0"#,
        r#"(1, 1) ground ground/1 "forest" 0"#,
        r#"(2, 1) ground props/0 "tower" 1"#,
    ];
    assert_eq!(seen, expected);
    assert_eq!(level.unwrap().map.cells().count(), 4);
}

#[test]
fn objects_inherit_from_their_template_and_tile() {
    let level = load(FORD).unwrap();
    let objects = level
        .objects
        .iter()
        .map(|it| (it.id, it.cell, &*it.layer, &*it.name, &*it.class));
    let expected = [
        (1, (1, 0), "Red", "Guard", "captain"),
        (2, (2, 1), "Red", "", "tower"),
        (3, (-1, 1), "Red", "exit", ""),
    ];
    assert_eq!(Vec::from_iter(objects), expected);
    let text = |text: &str| PropertyValue::StringValue(text.into());
    assert_eq!(
        level.objects[0].properties["level"],
        PropertyValue::IntValue(7)
    );
    assert_eq!(level.objects[0].properties["weapon"], text("lance"));
    assert_eq!(
        level.objects[1].properties["height"],
        PropertyValue::FloatValue(1.5)
    );
    assert_eq!(
        level.properties["briefing"],
        text("Hold the ford.\nThen <retreat>.")
    );
    assert_eq!(level.properties["tint"], text(""));
}

#[test]
fn files_are_asked_for_by_their_plain_paths() {
    for (map, source, expected) in [
        ("a.tmx", "./b/../c.tsx", ["a.tmx", "c.tsx"]),
        (
            "../m//a.tmx",
            "..\\..\\c.tsx",
            ["../m/a.tmx", "../../c.tsx"],
        ),
        ("/m/./a.tmx", "../c.tsx", ["/m/a.tmx", "/c.tsx"]),
        ("C:\\m\\a.tmx", "c.tsx", ["C:/m/a.tmx", "C:/m/c.tsx"]),
        ("\\\\pc\\a.tmx", "/c.tsx", ["//pc/a.tmx", "/c.tsx"]),
    ] {
        let text = tmx("", &format!(r#"<tileset firstgid="2" source="{source}"/>"#));
        let mut asked = Vec::new();
        let read = |path: &str| {
            asked.push(path.to_owned());
            Ok::<_, String>(if asked.len() == 1 { &text } else { GROUND })
        };
        tiled::load(map, read, |_, _| None).unwrap();
        assert_eq!(asked, expected);
    }
}

#[test]
fn a_file_gives_the_same_level_however_it_was_saved() {
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{}\r\n", Vec::from_iter(text.lines()).join("\r\n")).into(),
        |text| format!("\n  \n{text}\n\n").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            text.replace("?>", r#"?><!DOCTYPE map SYSTEM "map.dtd">"#)
                .into()
        },
    ];
    for (form, files) in forms
        .iter()
        .flat_map(|it| [(it, [FORD, GROUND, GUARD]), (it, JSON)])
    {
        let saved = load_files(files.map(form).each_ref().map(Vec::as_slice));
        assert_same(&saved.unwrap(), &load(FORD).unwrap());
    }
}

#[test]
fn every_layer_format_gives_the_same_tiles() {
    let xml = r#"<tile gid="1"/><tile gid="2"/><tile/><tile gid="2147483651"/><tile gid="268435458"/><tile gid="11"/>"#;
    let formats = [
        ("", xml),
        (r#"encoding="csv""#, "1, 2,0,\n2147483651,268435458,11,\n"),
        (
            r#"encoding="base64""#,
            "AQAAAAIAAAAAAAAA\n  AwAAgAIAABALAAAA",
        ),
        (
            r#"encoding="base64" compression="zlib""#,
            "eJxjZGBgYGKAAGYGhgYgW4AbyAYABYgApA==",
        ),
        (
            r#"encoding="base64" compression="gzip""#,
            "H4sIAAAAAAACA2NkYGBgYoAAZgaGBiBbgBvIBgDKHCUMGAAAAA==",
        ),
        (
            r#"encoding="base64" compression="zstd""#,
            "KLUv/SAYwQAAAQAAAAIAAAAAAAAAAwAAgAIAABALAAAA",
        ),
    ];
    for (format, data) in formats {
        let finite = load(&tmx("", &layer(format, data))).unwrap();
        let expected = [
            ((0, 0), 1),
            ((1, 0), 2),
            ((0, 1), 3),
            ((1, 1), 2),
            ((2, 1), 11),
        ];
        assert_eq!(gids(&finite), expected, "{format}");
        let chunk = format!(r#"<chunk x="-16" y="-3" width="3" height="2">{data}</chunk>"#);
        let infinite = load(&tmx(r#"infinite="1""#, &layer(format, &chunk))).unwrap();
        assert_eq!(
            gids(&infinite),
            expected.map(|((x, y), gid)| ((x - 16, y - 3), gid))
        );
        assert_eq!(infinite.map.bounds(), (-16..-13, -3..-1));

        let data = match format {
            "" => continue,
            r#"encoding="csv""# => format!("[{}]", data.trim_end_matches([',', '\n'])),
            _ => format!("{data:?}"),
        };
        let format = format
            .replace("encoding=", r#""encoding":"#)
            .replace(" compression=", r#","compression":"#);
        let block = format!(r#""width": 3, "height": 2, "data": {data}"#);
        let json = tmj(&format!(r#""layers": [{{{format}, {block}}}]"#));
        assert_same(&load(&json).unwrap(), &finite);
        let chunks = format!(r#""chunks": [{{"x": -16, "y": -3, {block}}}]"#);
        let json = tmj(&format!(
            r#""infinite": true, "layers": [{{{format}, {chunks}}}]"#
        ));
        assert_same(&load(&json).unwrap(), &infinite);
    }
}

#[test]
fn chunks_of_several_layers_stack_in_any_order() {
    let chunk =
        |x, y, data| format!(r#"<chunk x="{x}" y="{y}" width="2" height="2">{data}</chunk>"#);
    let lower = layer(
        r#"encoding="csv""#,
        &(chunk(2, 0, "1,0,0,2") + &chunk(-2, -2, "0,0,0,3")),
    );
    let upper = layer(r#"encoding="csv""#, &chunk(2, 0, "4,5,0,6"));
    let (map, mut stacks) = (tmx(r#"infinite="1""#, &(lower + &upper)), Vec::new());
    let level = tiled::load(
        "a.tmx",
        |_| Ok::<_, String>(&map),
        |cell, tiles| {
            stacks.push((cell, Vec::from_iter(tiles.iter().map(|tile| tile.gid))));
            None
        },
    );
    assert_eq!(level.unwrap().map.bounds(), (-1..4, -1..2));
    let expected = [
        ((-1, -1), vec![3]),
        ((2, 0), vec![1, 4]),
        ((3, 0), vec![5]),
        ((3, 1), vec![2, 6]),
    ];
    assert_eq!(stacks, expected);
}

#[test]
fn each_of_many_gids_finds_its_own_tileset_and_id() {
    let gids = Vec::from_iter((1..=9000).map(|gid| gid.to_string())).join(",");
    let body = format!(
        r#"<tileset firstgid="5001" name="b"/>
        <layer width="100" height="90"><data encoding="csv">{gids}</data></layer>"#
    );
    let map = tmx(r#"width="100" height="90""#, &body);
    let read = |_: &str| Ok::<_, String>(&map);
    let level = tiled::load("a.tmx", read, |(x, y), tiles| {
        let (nth, tile) = ((y * 100 + x) as u32, tiles[0]);
        assert_eq!((tile.tileset == "b", tile.id), (nth >= 5000, nth % 5000));
        Some(Terrain(0))
    });
    assert_eq!(level.unwrap().map.cells().count(), 9000);
}

#[test]
fn a_layer_takes_on_the_offset_and_the_hiding_of_its_groups() {
    let groups = r#"<group name="a" offsetx="1" visible="0"><group name="b" class="floor" offsety="2">
        <imagelayer name="c" offsetx="4"/></group></group><objectgroup name="d"/>"#;
    let level = load(&tmx("", groups)).unwrap();
    let layers = level.layers.iter().map(|it| {
        let group = it.group.as_ref().map(|group| &*group.name);
        (&*it.name, &*it.class, group, it.offset, it.visible)
    });
    let expected = [
        ("a", "", None, (1.0, 0.0), false),
        ("b", "floor", Some("a"), (1.0, 2.0), false),
        ("c", "", Some("b"), (5.0, 2.0), false),
        ("d", "", None, (0.0, 0.0), true),
    ];
    assert_eq!(Vec::from_iter(layers), expected);
}

#[test]
fn a_level_tells_where_its_cells_are_drawn() {
    for (attributes, tile_size, centre) in [
        (r#"tilewidth="20""#, (20.0, 32.0), (50.0, 48.0)),
        (
            r#"orientation="isometric" tilewidth="64""#,
            (64.0, 32.0),
            (32.0, 64.0),
        ),
        (
            r#"orientation="staggered" tilewidth="65""#,
            (65.0, 32.0),
            (192.0, 32.0),
        ),
        (
            r#"orientation="hexagonal" hexsidelength="7""#,
            (32.0, 32.0),
            (96.0, 34.5),
        ),
    ] {
        let level = load(&tmx(attributes, "")).unwrap();
        assert_eq!(
            (level.tile_size(), level.projection().centre((2, 1))),
            (tile_size, centre)
        );
    }
}

fn cell_of(attributes: &str, object: &str) -> (Grid, Cell) {
    let level = load(&tmx(
        attributes,
        &format!("<objectgroup><object {object}/></objectgroup>"),
    ))
    .unwrap();
    (level.map.grid(), level.objects[0].cell)
}

#[test]
fn an_object_is_in_the_cell_under_its_middle_or_its_feet() {
    let isometric = r#"orientation="isometric" tilewidth="64""#;
    for (map, object, cell) in [
        ("", r#"x="30" y="30" width="32" height="32""#, (1, 1)),
        (
            "",
            r#"x="64" y="0" width="96" height="32" rotation="90""#,
            (1, 1),
        ),
        (
            "",
            r#"gid="1" x="32" y="32" width="32" height="96""#,
            (1, 0),
        ),
        ("", r#"gid="1" x="32" y="32""#, (1, 0)),
        (isometric, r#"x="70" y="40""#, (2, 1)),
        (isometric, r#"x="0" y="32" width="160" height="32""#, (2, 1)),
        (
            isometric,
            r#"gid="1" x="96" y="64" width="64" height="128""#,
            (2, 1),
        ),
    ] {
        assert_eq!(cell_of(map, object), (Grid::Square, cell), "{map} {object}");
    }
}

/// Puts a point just inside each side of a cell, as Tiled draws it, and another just outside.
#[test]
fn cells_that_touch_in_tiled_are_neighbours() {
    let hexagon = [(16, 0), (8, 12), (-8, 12), (-16, 0), (-8, -12), (8, -12)];
    let diamond = [(8, 8), (-8, 8), (-8, -8), (8, -8)];
    for (axis, index, layout) in [
        ("y", "odd", Layout::OddRows),
        ("y", "even", Layout::EvenRows),
        ("x", "odd", Layout::OddColumns),
        ("x", "even", Layout::EvenColumns),
    ] {
        for (orientation, grid, sides, pitch) in [
            ("hexagonal", Grid::Hex(layout), &hexagon[..], 24),
            ("staggered", Grid::Staggered(layout), &diamond[..], 16),
        ] {
            let map = format!(
                r#"orientation="{orientation}" staggeraxis="{axis}" staggerindex="{index}" hexsidelength="16""#
            );
            let turn = |(a, b)| if axis == "x" { (b, a) } else { (a, b) };
            for (along, line) in [(1, 1), (1, 2), (-2, -1), (0, -2)] {
                let pushed = if (line % 2 == 0) == (index == "even") {
                    16
                } else {
                    0
                };
                let at = |side: &(i32, i32), eighths: i32| {
                    let across = along * 32 + 16 + pushed + side.0 * eighths / 8;
                    let (x, y) = turn((across, line * pitch + 16 + side.1 * eighths / 8));
                    cell_of(&map, &format!(r#"x="{x}" y="{y}""#))
                };
                let cell = turn((along, line));
                assert!(
                    sides.iter().all(|side| at(side, 7) == (grid, cell)),
                    "{map}"
                );
                let beyond = sides.iter().map(|side| at(side, 9).1);
                assert_eq!(
                    std::collections::BTreeSet::from_iter(beyond),
                    grid.neighbours(cell).collect()
                );
            }
        }
    }
}

/// Each real map, with the count and the sum of the gids of the tiles in all its layers.
const REAL_MAPS: [(&str, u32, u32); 9] = [
    ("rs-tiled/assets/tiled_base64_zstandard.tmx", 161, 5963),
    ("rs-tiled/assets/tiled_flipped.tmx", 4, 12),
    (
        "rs-tiled/assets/tiled_base64_zlib_infinite.tmx",
        2304 + 273 + 3,
        41472 + 22510 + 93,
    ),
    (
        "pytiled_parser/tests/test_data/layer_tests/b64_gzip/map.tmx",
        48,
        1176,
    ),
    (
        "pytiled_parser/tests/test_data/layer_tests/b64/map.tmx",
        48,
        1176,
    ),
    (
        "bevy_ecs_tiled/assets/maps/hexagonal/finite_pointy_top_odd.tmx",
        186 + 8,
        890 + 94,
    ),
    (
        "bevy_ecs_tiled/assets/maps/isometric/finite_diamond.tmx",
        55 + 4,
        119 + 7,
    ),
    (
        "tiled/util/java/libtiled-java/src/test/resources/test_hexagonal_tile/test_hexagonal_tile_60x60x30.tmx",
        14,
        14,
    ),
    (
        "ice-emblem/resources/maps/default.tmx",
        150 + 13 + 57,
        29560 + 4148 + 7126,
    ),
];

#[test]
#[ignore = "needs real maps in SORTIE_DATA"]
fn real_maps_have_the_tiles_that_another_reader_found() {
    let data = std::env::var("SORTIE_DATA").expect("SORTIE_DATA");
    for (file, count, sum) in REAL_MAPS {
        let mut found = (0, 0);
        let level = tiled::load(
            &format!("{data}/tiled/{file}"),
            |path| std::fs::read(path),
            |_, tiles| {
                tiles
                    .iter()
                    .for_each(|tile| found = (found.0 + 1, found.1 + tile.gid));
                None
            },
        );
        level.unwrap();
        assert_eq!(found, (count, sum), "{file}");
    }
}
