//! `cargo xtask map` and `cargo xtask pictures`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use sortie_srpg_map::{Grid, Layout, Map, Terrain};
use xtask::board::{self, Picture};

const MAP: &str = "type octile\nheight 3\nwidth 4\nmap\n.T.W\n.S.W\n..G@\n";
const SCENARIOS: &str = "version 1\n0\tmy map.map\t4\t3\t0\t0\t2\t0\t4\n0 m 4 3 0 1 2 2 2.41\n";

/// What `xtask map` prints, or its error.
fn run(map: &Path, scenarios: Option<&Path>) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.arg("map").arg(map);
    command.args(scenarios.iter().flat_map(|it| ["--scen".as_ref(), *it]));
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    match output.status.success() {
        true => Ok(text(output.stdout)),
        false => Err(text(output.stderr)),
    }
}

fn run_on(map: &str, scenarios: Option<&str>) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let [map_file, scenario_file] = ["a.MAP", "a.scen"].map(|name| folder.path().join(name));
    fs::write(&map_file, map).unwrap();
    fs::write(&scenario_file, scenarios.unwrap_or_default()).unwrap();
    run(&map_file, scenarios.map(|_| &*scenario_file))
}

fn data(folder: &str) -> PathBuf {
    Path::new(&std::env::var_os("SORTIE_DATA").expect("SORTIE_DATA")).join(folder)
}

#[test]
fn a_map_is_drawn_and_counted() {
    let drawing = ". # . ~\n. f . ~\n. . . #\ncells: 12, objects: 0\n";
    assert_eq!(run_on(MAP, None).unwrap(), drawing);
}

#[test]
fn files_give_the_same_lengths_however_they_were_saved() {
    let forms: [fn(&str) -> String; 5] = [
        |text| text.into(),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{}", text.replace('\n', " \r\n\r\n")),
        |text| text.to_uppercase().replace("2.41", "2,41"),
        |text| text.trim_end().to_lowercase(),
    ];
    for form in forms {
        let lengths = run_on(&form(MAP), Some(&form(SCENARIOS))).unwrap();
        assert_eq!(lengths, "4.00000000\n2.41421356\n");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    for (good, bad, message) in [
        (".S.W", ".S.", "a.MAP: line 6: it has 3 cells"),
        ("S", "?", "a.MAP: line 6: '?' is none of"),
        ("height 3", "height 4", "it has 3 rows"),
        ("m 4 3", "m 5 3", "a.scen: line 3: the scenario is for"),
        ("2 2 2.41", "3 0 9", "line 3: there is no path to (3, 0)"),
        ("0 1 2 2", "1 0 2 2", "line 3: the start (1, 0) is blocked"),
        (" 2.41", "", "line 3: expected 9 fields"),
    ] {
        let [map, scenarios] = [MAP, SCENARIOS].map(|text| text.replace(good, bad));
        let error = run_on(&map, Some(&scenarios)).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_json_map_is_drawn_with_its_heights_walls_and_links() {
    let json = include_str!("maps/heights.tmj");
    let (map, _) = board::load_with("a.tmj", |_| Ok(json.into())).unwrap();
    assert_eq!(Picture::of(&map).terminal(false), ".o^2.|.o\n");
}

#[test]
fn pushed_rows_and_columns_are_drawn_half_a_cell_on() {
    for (layout, text) in [
        (Layout::EvenRows, " . f\n~ #\n"),
        (Layout::OddColumns, ".\n  f\n~\n  #\n"),
    ] {
        let terrain = |letter| Some(Terrain(letter as u8));
        let map = Map::from_rows(Grid::Hex(layout), &[".f", "~#"], terrain).unwrap();
        assert_eq!(Picture::of(&map).terminal(false), text);
    }
}

#[test]
fn text_in_a_picture_stays_text() {
    let map = Map::from_rows(Grid::Square, &["."], |_| Some(board::PLAIN)).unwrap();
    let text = "</text><script>&\x1b[2J";
    let mut picture = Picture::of(&map);
    (picture.title, picture.caption) = (text.into(), text.into());
    picture.labels.push(((0, 0), text.into()));
    picture.tokens.insert((0, 0), '<');
    let (svg, escaped) = (picture.svg(), "&#60;/text&#62;&#60;script&#62;&#38;[2J");
    assert_eq!(svg.matches(escaped).count(), 4);
    assert!(svg.contains(">&#60;</text>") && !picture.terminal(false).contains('\x1b'));
}

#[test]
fn the_manuals_pictures_are_current() {
    for (path, svg) in xtask::pictures::all().unwrap() {
        let committed = fs::read_to_string(&path).unwrap();
        let is_current = committed.lines().eq(svg.lines());
        assert!(is_current, "{path:?} is stale: run `cargo xtask pictures`");
    }
}

#[test]
#[ignore = "needs real maps in SORTIE_DATA"]
fn real_tiled_maps_have_their_expected_counts() {
    let expected = fs::read(data("tiled/expected.json")).unwrap();
    let expected: BTreeMap<String, BTreeMap<String, u32>> =
        serde_json::from_slice(&expected).unwrap();
    assert_eq!(expected.len(), 9);
    for (file, counts) in expected {
        let drawing = run(&data("tiled").join(&file), None).unwrap();
        let last = format!("cells: {}, objects: {}", counts["cells"], counts["objects"]);
        assert_eq!(drawing.lines().last().unwrap(), last, "{file}");
    }
}

#[test]
#[ignore = "needs the Moving AI benchmarks in SORTIE_DATA"]
fn every_scenario_has_its_published_length() {
    let mut checked = 0;
    for name in "arena den312d Berlin_0_256 AR0011SR maze512-32-0".split(' ') {
        let [map, scenarios] =
            ["map", "map.scen"].map(|it| data("movingai").join(format!("{name}.{it}")));
        let found = run(&map, Some(&scenarios)).unwrap();
        let published = fs::read_to_string(scenarios).unwrap();
        let lines = published.lines();
        let published = lines.filter_map(|line| line.split_whitespace().nth(8));
        assert_eq!(found.lines().count(), published.clone().count());
        for (found, published) in found.lines().zip(published) {
            let error = found.parse::<f64>().unwrap() - published.parse::<f64>().unwrap();
            assert!(error.abs() < 0.01, "{name}: {found}, not {published}");
            checked += 1;
        }
    }
    assert_eq!(checked, 8450);
}
