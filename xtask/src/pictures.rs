//! `cargo xtask pictures`: the pictures of `srpg-map`'s manual, each drawn from a query's result.

use anyhow::Result;
use sortie_srpg_map::*;

use crate::board::{FOREST, HILL, PLAIN, Picture, WALL};

/// Terrain as the terminal shows it, a digit for raised ground, and a capital for a unit.
const FIELD: &str = include_str!("sketches/field.txt");

/// Each unit's id is its letter. K and H are blue, and the others red.
const KNIGHT: u64 = b'K' as u64;
const SWORD: Range = Range::new(1..=1);
const JAVELIN: Range = Range::new(1..=2);

/// Runs the task.
pub fn run() -> Result<()> {
    let (sh, pictures) = (xshell::Shell::new()?, all()?);
    Ok((pictures.iter()).try_for_each(|(path, svg)| sh.write_file(path, svg))?)
}

/// The file and the contents of each picture. The manual has their captions.
pub fn all() -> Result<Vec<(std::path::PathBuf, String)>> {
    let foot = &MoveClass::new([(PLAIN, 1), (FOREST, 2), (HILL, 3)]);
    let pictures = [ranges(foot)?, paths(foot)?, sight(foot)?, recipes(foot)?].concat();
    let folder = crate::root().join("srpg-map/docs/pictures");
    let file = |title: &str| folder.join(title.to_lowercase().replace(' ', "-") + ".svg");
    let files = pictures.iter().map(|it| (file(&it.title), it.svg()));
    Ok(files.collect())
}

fn ranges(foot: &MoveClass) -> Result<Vec<Picture>> {
    let mut map = board(Grid::Square, FIELD)?;
    let reach = show(&mut map, foot.points(4), None)?;
    let moves = labelled(picture("Move range", &map), reach.iter());
    show(&mut map, foot.points(3), Some(JAVELIN))?;
    let attacks = picture("Attack range", &map);
    show(&mut map, foot.points(0), Some(SWORD.and(3..=5).in_sight()))?;
    let artillery = picture("Artillery", &map);

    let (reach, mut cells) = (show(&mut map, foot.points(6), None)?, CellSet::default());
    map.attack_positions(&reach, JAVELIN, (7, 5), &mut cells);
    map.clear_cursors();
    map.switch_on((7, 5), CellStatus::ATTACK_CURSOR)?;
    (cells.iter()).try_for_each(|cell| map.switch_on(cell, CellStatus::MOVE_CURSOR))?;
    let positions = picture("Attack positions", &map);

    let mut map = board(Grid::Hex(Layout::OddColumns), FIELD)?;
    map.set_zone_of_control(true);
    let reach = show(&mut map, foot.points(6), None)?;
    let zones = labelled(picture("Zone of control", &map), reach.iter());
    Ok(vec![moves, attacks, artillery, positions, zones])
}

fn paths(foot: &MoveClass) -> Result<Vec<Picture>> {
    let (mut map, mut path) = (board(Grid::Square, FIELD)?, Path::default());
    let goal = Goal::within(SWORD, (10, 2));
    map.path(KNIGHT, &foot.points(4), goal, &mut path)?;
    let cheapest = with_path(picture("Path", &map), &path);

    path.clear();
    for cursor in [(4, 4), (4, 3), (4, 2), (3, 2), (2, 2), (1, 2)] {
        map.arrow(KNIGHT, &foot.points(6), cursor, &mut path)?;
    }
    show(&mut map, foot.points(6), None)?;
    let arrow = with_path(picture("Arrow", &map), &path);

    let mut map = board(Grid::Square, include_str!("sketches/river.txt"))?;
    map.set_link((3, 1), (8, 0), Some(1))?;
    map.path(KNIGHT, &foot.points(9), goal, &mut path)?;
    let warp = with_path(picture("Warp", &map), &path);
    Ok(vec![cheapest, arrow, warp])
}

fn sight(foot: &MoveClass) -> Result<Vec<Picture>> {
    let (map, mover) = (board(Grid::Square, FIELD)?, foot.points(3));
    let weapons = [(b'B'.into(), SWORD), (b'A'.into(), Range::new(2..=2))];
    let threats = weapons.map(|(unit, range)| Threat { unit, mover, range });
    let (mut counts, mut vision) = Default::default();
    map.danger_counts(threats, &mut counts)?;
    let cells = counts.cells().iter().map(|cell| (cell, counts.count(cell)));
    let mut danger = labelled(picture("Danger zone", &map), cells.filter(|it| it.1 > 1));
    danger.danger = counts.cells().clone();

    map.vision(Team(0), |_| 5, &mut vision);
    let (mut sight, seen) = (picture("Sight", &map), vision.cells());
    sight.tokens.retain(|&cell, _| seen.contains(cell));
    sight.seen = Some(seen.clone());
    Ok(vec![danger, sight])
}

fn recipes(foot: &MoveClass) -> Result<Vec<Picture>> {
    let mut yard = board(Grid::Square, include_str!("sketches/yard.txt"))?;
    for n in 0..4 {
        yard.set_wall((2 + n, 0), (2 + n, 1), Some(Wall::Solid))?;
        yard.set_wall((5, 1 + n), (6, 1 + n), (n != 2).then_some(Wall::Solid))?;
        yard.set_wall((2 + n, 4), (2 + n, 5), Some(Wall::Fence))?;
        yard.set_wall((1, 1 + n), (2, 1 + n), Some(Wall::LedgeDown))?;
    }
    show(&mut yard, foot.points(3), Some(JAVELIN.in_sight()))?;

    let mut gap = board(Grid::Square, include_str!("sketches/gap.txt"))?;
    gap.set_size(KNIGHT, (2, 2))?;
    show(&mut gap, foot.points(6), Some(SWORD))?;

    let mut terraces = board(Grid::Square, include_str!("sketches/terraces.txt"))?;
    let jumper = foot.clone().jumping(1);
    show(&mut terraces, jumper.points(4), Some(SWORD.vertical(1, 2)))?;
    let maps = [("Door", yard), ("Boss", gap), ("Heights", terraces)];
    Ok(maps.map(|(title, map)| picture(title, &map)).into())
}

fn board(grid: Grid, sketch: &str) -> Result<Map> {
    let rows = Vec::from_iter(sketch.lines());
    let terrain = |letter| match letter {
        '0'..='9' | 'A'..='Z' => Some(PLAIN),
        _ => Some(Terrain(letter as u8)),
    };
    let mut map = Map::from_rows(grid, &rows, terrain)?;
    map.set_opaque(WALL, true);
    for ((cell, _), letter) in map.clone().cells().zip(rows.concat().bytes()) {
        match letter {
            b'0'..=b'9' => map.set_height(cell, letter - b'0')?,
            b'K' | b'H' => map.place(letter.into(), cell, Team(0))?,
            b'A'..=b'Z' => map.place(letter.into(), cell, Team(1))?,
            _ => {}
        }
    }
    Ok(map)
}

/// Shows the knight's move range, and its attack range if it has a weapon.
fn show(map: &mut Map, mover: Mover<'_>, weapon: Option<Range>) -> Result<Reach> {
    let (mut reach, mut targets) = Default::default();
    map.move_range(KNIGHT, &mover, &mut reach)?;
    if let Some(range) = weapon {
        map.attack_range(&reach, range, &mut targets);
    }
    map.show(&reach, &targets);
    Ok(reach)
}

fn picture(title: &str, map: &Map) -> Picture {
    let mut picture = Picture::of(map);
    picture.title = title.into();
    let tokens = map.objects().map(|it| (it.cell, char::from(it.id as u8)));
    picture.tokens = tokens.collect();
    picture
}

fn labelled(mut picture: Picture, labels: impl Iterator<Item = (Cell, impl ToString)>) -> Picture {
    picture.labels = labels.map(|it| (it.0, it.1.to_string())).collect();
    picture
}

/// The knight's path, with a number where each turn but the last ends.
fn with_path(mut picture: Picture, path: &Path) -> Picture {
    let start = picture.map.object(KNIGHT).map(|it| it.cell);
    picture.path = [start.as_slice(), path.steps()].concat();
    let ends = path.turns().flat_map(<[_]>::last).copied();
    labelled(picture, ends.zip(1..path.turns().count()))
}
