//! The maps and scenarios of the Moving AI grid benchmarks.

use std::f64::consts::SQRT_2;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use sortie_srpg_map::{Grid, Map, MoveClass, Path, Team, Terrain};

use super::{FOREST, PLAIN, WALL, WATER};

const GRID: Grid = Grid::Square8 {
    diagonal_percent: 141,
};
/// The costs of a step on `GRID`. Their ratio is within 0.00002 of the root of 2.
const STRAIGHT: u8 = 169;
const DIAGONAL: u8 = 239;
const WALKER: u64 = 0;

/// Reads a `.map` file.
pub fn map(bytes: &[u8]) -> Result<Map> {
    let lines = lines(bytes)?;
    let header = lines.iter().position(|(_, line)| line == "MAP");
    let header = header.context("it has no `map` line: is it a Moving AI map?")?;
    let (header, rows) = lines.split_at(header + 1);
    let [mut width, mut height] = [None::<usize>; 2];
    for (number, line) in header {
        match line.split_once(' ').unwrap_or((line, "")) {
            ("TYPE", "OCTILE") | ("MAP", "") => {}
            ("WIDTH", size) => width = size.parse().ok(),
            ("HEIGHT", size) => height = size.parse().ok(),
            _ => bail!("line {number}: expected `type octile`, `height N`, `width N` or `map`"),
        }
    }
    let (Some(width), Some(height)) = (width, height) else {
        bail!("it needs a `width` and a `height`, as numbers");
    };
    for (number, row) in rows {
        if let Some(letter) = row.chars().find(|&letter| terrain(letter).is_none()) {
            bail!("line {number}: {letter:?} is none of the terrains . G S W T @ O");
        }
        let n = row.len();
        ensure!(n == width, "line {number}: it has {n} cells, not {width}");
    }
    let n = rows.len();
    ensure!(n == height, "it has {n} rows, not {height}");
    let rows = Vec::from_iter(rows.iter().map(|(_, row)| row.as_str()));
    Ok(Map::from_rows(GRID, &rows, terrain)?)
}

/// The length of the shortest path of each scenario in a `.scen` file.
pub fn solve(map: &Map, scenarios: &[u8]) -> Result<Vec<f64>> {
    let lines = lines(scenarios)?;
    let version = lines.first().map(|(_, line)| line.as_str());
    let Some("VERSION 1" | "VERSION 1.0" | "VERSION 1,0") = version else {
        bail!("it does not start with `version 1`: is it a Moving AI scenario file?");
    };
    let (xs, ys) = map.bounds();
    let map = Map::from_fn(GRID, xs, ys, |cell| map.terrain(cell))?;
    let start = || (map.clone(), Path::default());
    let lines = lines[1..].par_iter();
    let lengths = lines.map_init(start, |(map, path), (number, line)| {
        length(map, line, path).context(format!("line {number}"))
    });
    // In two steps, so that the error is that of the first bad line.
    lengths.collect::<Vec<_>>().into_iter().collect()
}

/// Solves a scenario: a bucket, a map's name, its size, a start, a goal and the known length.
fn length(map: &mut Map, scenario: &str, path: &mut Path) -> Result<f64> {
    // The map's name may have spaces, so the numbers are counted from the end.
    let [_, _, .., width, height, x, y, to_x, to_y, _] = Vec::from_iter(scenario.split(' '))[..]
    else {
        bail!("expected 9 fields between tabs or spaces");
    };
    let number = |it: &str| it.parse().context(format!("{it:?} is not a whole number"));
    let pair = |a, b| anyhow::Ok((number(a)?, number(b)?));
    let (size, start, goal) = (pair(width, height)?, pair(x, y)?, pair(to_x, to_y)?);
    let actual = (map.bounds().0.end, map.bounds().1.end);
    if size != actual {
        bail!("the scenario is for a map of {size:?}, not {actual:?}");
    }
    map.remove(WALKER);
    map.place(WALKER, start, Team(0))?;
    let class = match map.terrain(start) {
        // Water can be crossed, but not entered from land.
        Some(WATER) => MoveClass::new([(WATER, STRAIGHT)]),
        Some(PLAIN | FOREST) => MoveClass::new([(PLAIN, STRAIGHT), (FOREST, STRAIGHT)]),
        _ => bail!("the start {start:?} is blocked"),
    };
    map.path(WALKER, &class.points(u32::MAX), goal, path)?;
    let steps = path.steps().len() as u32;
    let diagonals = (path.cost() - steps * u32::from(STRAIGHT)) / u32::from(DIAGONAL - STRAIGHT);
    Ok(f64::from(steps - diagonals) + f64::from(diagonals) * SQRT_2)
}

/// The lines that are not blank, with their numbers: in capitals, with one space between words.
fn lines(bytes: &[u8]) -> Result<Vec<(usize, String)>> {
    let text = str::from_utf8(bytes).context("it is not UTF-8 text")?;
    let text = text.trim_start_matches('\u{feff}').to_ascii_uppercase();
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let lines = lines.map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
    Ok((1..).zip(lines).filter(|it| !it.1.is_empty()).collect())
}

fn terrain(letter: char) -> Option<Terrain> {
    match letter {
        '.' | 'G' => Some(PLAIN),
        'S' => Some(FOREST),
        'W' => Some(WATER),
        'T' | '@' | 'O' => Some(WALL),
        _ => None,
    }
}
