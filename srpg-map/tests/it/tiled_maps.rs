//! Loading Tiled maps.

use sortie_srpg_map::Terrain;
use sortie_srpg_map::tiled::{self, PropertyValue};

use crate::tiled_files::*;

#[test]
fn a_cell_gives_its_tiles_from_the_bottom_up() {
    let read = |path: &str| {
        Ok::<_, String>(
            [FORD, GROUND, GUARD][["tmx", "tsx", ".tx"]
                .iter()
                .position(|extension| path.ends_with(extension))
                .unwrap()],
        )
    };
    let mut seen = Vec::new();
    let level = tiled::load("ford.tmx", read, |cell, tiles| {
        seen.extend(tiles.iter().map(|tile| {
            format!(
                "{cell:?} {} {}/{} {:?} {}",
                tile.layer,
                tile.tileset,
                tile.id,
                tile.class,
                tile.properties.len()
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
    let objects = level.objects.iter().map(|object| {
        (
            object.id,
            object.cell,
            &*object.layer,
            &*object.name,
            &*object.class,
        )
    });
    let expected = [
        (1, (1, 0), "Red", "Guard", "captain"),
        (2, (2, 1), "Red", "", "tower"),
        (3, (-1, 1), "Red", "exit", ""),
    ];
    assert_eq!(objects.collect::<Vec<_>>(), expected);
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
        |text| {
            format!(
                "\u{feff}{}\r\n",
                text.lines().collect::<Vec<_>>().join("\r\n")
            )
            .into()
        },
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
        .flat_map(|form| [(form, [FORD, GROUND, GUARD]), (form, JSON)])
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
    let map = tmx(r#"infinite="1""#, &(lower + &upper));
    let mut stacks = Vec::new();
    let level = tiled::load(
        "a.tmx",
        |_| Ok::<_, String>(&map),
        |cell, tiles| {
            stacks.push((cell, tiles.iter().map(|tile| tile.gid).collect::<Vec<_>>()));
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
    let gids = (1..=9000)
        .map(|gid| gid.to_string())
        .collect::<Vec<_>>()
        .join(",");
    let body = format!(
        r#"<tileset firstgid="5001" name="b"/>
        <layer width="100" height="90"><data encoding="csv">{gids}</data></layer>"#
    );
    let map = tmx(r#"width="100" height="90""#, &body);
    let read = |_: &str| Ok::<_, String>(&map);
    let level = tiled::load("a.tmx", read, |(x, y), tiles| {
        let nth = (y * 100 + x) as u32;
        let tile = tiles[0];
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
    let layers = level.layers.iter().map(|layer| {
        let group = layer.group.as_ref().map(|group| &*group.name);
        (
            &*layer.name,
            &*layer.class,
            group,
            layer.offset,
            layer.visible,
        )
    });
    let expected = [
        ("a", "", None, (1.0, 0.0), false),
        ("b", "floor", Some("a"), (1.0, 2.0), false),
        ("c", "", Some("b"), (5.0, 2.0), false),
        ("d", "", None, (0.0, 0.0), true),
    ];
    assert_eq!(layers.collect::<Vec<_>>(), expected);
}
