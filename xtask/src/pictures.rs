//! `cargo xtask pictures`: the pictures of `srpg-map`'s manual, each drawn from a query's result.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};
use sortie_srpg_map::*;

use crate::board::{FOREST, HILL, PLAIN, Picture, WALL};

/// Terrain as the terminal shows it, a digit for raised ground, and a capital for a unit.
const FIELD: &str = include_str!("sketches/field.txt");
const TERRACES: &str = include_str!("sketches/terraces.txt");
const YARD: &str = include_str!("sketches/yard.txt");
const RIVER: &str = include_str!("sketches/river.txt");
const GAP: &str = include_str!("sketches/gap.txt");

/// Each unit's id is its letter. K and H are blue, and the others red.
const KNIGHT: u64 = b'K' as u64;
const SWORD: Range = Range::new(1..=1);
const JAVELIN: Range = Range::new(1..=2);

/// Runs the task.
pub fn run() -> Result<()> {
    for (path, svg) in all()? {
        fs::write(&path, svg).with_context(|| path.display().to_string())?;
        println!("{}", path.display());
    }
    Ok(())
}

/// The file and the contents of each picture.
pub fn all() -> Result<Vec<(PathBuf, String)>> {
    let foot = &MoveClass::new([(PLAIN, 1), (FOREST, 2), (HILL, 3)]);
    let pictures = [ranges(foot)?, paths(foot)?, sight(foot)?, recipes(foot)?].concat();
    let folder = crate::root().join("srpg-map/docs/pictures");
    let file = |title: &str| folder.join(title.to_lowercase().replace(' ', "-") + ".svg");
    Ok(Vec::from_iter(
        pictures.iter().map(|it| (file(&it.title), it.svg())),
    ))
}

fn ranges(foot: &MoveClass) -> Result<Vec<Picture>> {
    let mut map = board(Grid::Square, FIELD)?;
    let reach = show(&mut map, foot.points(4), None)?;
    let caption = "K has 4 points. Forest costs 2 and hills 3. It passes through its ally H, but cannot end there.";
    let moves = labelled(picture("Move range", caption, &map), reach.iter());

    show(&mut map, foot.points(3), Some(JAVELIN))?;
    let caption = "K has 3 points and a javelin of range 1 to 2.";
    let attacks = picture("Attack range", caption, &map);

    show(&mut map, foot.points(0), Some(SWORD.and(3..=5).in_sight()))?;
    let caption = "K fires from where it stands, at 1 and at 3 to 5, and needs a line of sight.";
    let artillery = picture("Artillery", caption, &map);

    let (reach, mut cells) = (show(&mut map, foot.points(6), None)?, CellSet::default());
    map.attack_positions(&reach, JAVELIN, (7, 5), &mut cells);
    map.clear_cursors();
    map.switch_on((7, 5), CellStatus::ATTACK_CURSOR)?;
    for cell in cells.iter() {
        map.switch_on(cell, CellStatus::MOVE_CURSOR)?;
    }
    let caption = "Where K, with 6 points and a range of 1 to 2, can stand to hit B.";
    let positions = picture("Attack positions", caption, &map);

    let mut map = board(Grid::Hex(Layout::OddColumns), FIELD)?;
    map.set_zone_of_control(true);
    let reach = show(&mut map, foot.points(6), None)?;
    let caption = "K has 6 points, but its move ends on any hexagon beside B.";
    let zones = labelled(picture("Zone of control", caption, &map), reach.iter());
    Ok(vec![moves, attacks, artillery, positions, zones])
}

fn paths(foot: &MoveClass) -> Result<Vec<Picture>> {
    let (mut map, mut path) = (board(Grid::Square, FIELD)?, Path::default());
    let goal = Goal::within(SWORD, (10, 2));
    map.path(KNIGHT, &foot.points(4), goal, &mut path)?;
    let caption = "K's cheapest way to within reach of A, at 4 points a turn. Numbers mark where a turn ends.";
    let cheapest = with_path(picture("Path", caption, &map), &path);

    path.clear();
    for cursor in [(4, 4), (4, 3), (4, 2), (3, 2), (2, 2), (1, 2)] {
        map.arrow(KNIGHT, &foot.points(6), cursor, &mut path)?;
    }
    show(&mut map, foot.points(6), None)?;
    let caption = "The arrow keeps the player's detour for as long as K's 6 points pay for it.";
    let arrow = with_path(picture("Arrow", caption, &map), &path);

    let mut map = board(Grid::Square, RIVER)?;
    map.set_link((3, 1), (8, 0), Some(1))?;
    map.path(KNIGHT, &foot.points(9), goal, &mut path)?;
    let caption = "A link joins the two rings. K's cheapest way to B goes through it, and not round the river.";
    let warp = with_path(picture("Warp", caption, &map), &path);
    Ok(vec![cheapest, arrow, warp])
}

fn sight(foot: &MoveClass) -> Result<Vec<Picture>> {
    let (map, mover) = (board(Grid::Square, FIELD)?, foot.points(3));
    let weapons = [(b'B'.into(), SWORD), (b'A'.into(), Range::new(2..=2))];
    let threats = weapons.map(|(unit, range)| Threat { unit, mover, range });
    let (mut counts, mut vision) = Default::default();
    map.danger_counts(threats, &mut counts)?;
    let cells = counts.cells().iter().map(|cell| (cell, counts.count(cell)));
    let caption =
        "B has a sword and A a bow, and each has 3 points. Both can hit the cells marked 2.";
    let mut danger = picture("Danger zone", caption, &map);
    danger.danger = counts.cells().clone();

    map.vision(Team(0), |_| 5, &mut vision);
    let caption = "K and H see 5 cells far, but not through walls. The fog hides A.";
    let (mut sight, seen) = (picture("Sight", caption, &map), vision.cells());
    sight.tokens.retain(|&cell, _| seen.contains(cell));
    sight.seen = Some(seen.clone());
    Ok(vec![labelled(danger, cells.filter(|it| it.1 > 1)), sight])
}

fn recipes(foot: &MoveClass) -> Result<Vec<Picture>> {
    let mut map = board(Grid::Square, YARD)?;
    for y in [1, 2, 4] {
        map.set_wall((5, y), (6, y), Some(Wall::Solid))?;
    }
    for n in 0..4 {
        map.set_wall((2 + n, 0), (2 + n, 1), Some(Wall::Solid))?;
        map.set_wall((2 + n, 4), (2 + n, 5), Some(Wall::Fence))?;
        map.set_wall((1, 1 + n), (2, 1 + n), Some(Wall::LedgeDown))?;
    }
    show(&mut map, foot.points(3), Some(JAVELIN.in_sight()))?;
    let caption = "K has 3 points and a javelin that needs sight. It leaves only by the open door. It throws over the dotted fence and the one-way ledge, but not through the walls.";
    let door = picture("Door", caption, &map);

    let mut map = board(Grid::Square, GAP)?;
    map.set_size(KNIGHT, (2, 2))?;
    show(&mut map, foot.points(6), Some(SWORD))?;
    let caption = "K is 2 by 2 and has 6 points. Blue marks where its top left cell can end. It fits only through the wide gap, and strikes from any of its cells.";
    let boss = picture("Boss", caption, &map);

    let (mut map, jumper) = (board(Grid::Square, TERRACES)?, foot.clone().jumping(1));
    show(&mut map, jumper.points(4), Some(SWORD.vertical(1, 2)))?;
    let caption =
        "Numbers are heights. K has 4 points and jumps 1. Its sword reaches 1 up and 2 down.";
    Ok(vec![door, boss, picture("Heights", caption, &map)])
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

fn picture(title: &str, caption: &str, map: &Map) -> Picture {
    let mut picture = Picture::of(map);
    (picture.title, picture.caption) = (title.into(), caption.into());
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
