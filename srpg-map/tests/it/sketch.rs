//! Small maps drawn as text.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use sortie_srpg_map::{
    Cell, CellSet, Grid, Map, MoveClass, Mover, Path, Range, Reach, Team, Terrain,
};

pub const BLUE: Team = Team(0);
pub const RED: Team = Team(1);
pub const PLAIN: Terrain = Terrain(1);
pub const WALL: Terrain = Terrain(0);
pub const SWORD: Range = Range::new(1..=1);
pub const EIGHT: Grid = Grid::Square8 {
    diagonal_percent: 150,
};
/// The id of the unit drawn as `S`.
pub const HERO: u64 = 0;

/// Pays for each terrain its number.
pub static FOOT: LazyLock<MoveClass> =
    LazyLock::new(|| MoveClass::new((0..=9).map(|cost| (Terrain(cost), cost))));

/// A digit is terrain of that cost, `#` an opaque wall and a space a hole. All else is plain
/// ground, with the hero on `S`, an ally on `A`, an enemy on `E` and an obstacle on `O`. Those
/// three get ids from 1, row by row.
pub fn sketch(grid: Grid, rows: &[&str]) -> Map {
    let terrain = |letter| match letter {
        ' ' => None,
        '#' => Some(WALL),
        '0'..='9' => Some(Terrain(letter as u8 - b'0')),
        _ => Some(PLAIN),
    };
    let mut map = Map::from_rows(grid, rows, terrain).unwrap();
    map.set_opaque(WALL, true);
    let mut ids = 1..;
    for (y, row) in (0..).zip(rows) {
        for (x, letter) in (0..).zip(row.chars()) {
            match letter {
                'S' => map.place(HERO, (x, y), BLUE).unwrap(),
                'A' => map.place(ids.next().unwrap(), (x, y), BLUE).unwrap(),
                'E' => map.place(ids.next().unwrap(), (x, y), RED).unwrap(),
                'O' => map.place_obstacle(ids.next().unwrap(), (x, y)).unwrap(),
                _ => {}
            }
        }
    }
    map
}

pub fn square(rows: &[&str]) -> Map {
    sketch(Grid::Square, rows)
}

pub fn reach(map: &Map, mover: Mover<'_>) -> Reach {
    let mut reach = Reach::default();
    map.move_range(HERO, &mover, &mut reach).unwrap();
    reach
}

pub fn path(map: &Map, mover: Mover<'_>, goal: impl Into<sortie_srpg_map::Goal>) -> Path {
    let mut path = Path::default();
    map.path(HERO, &mover, goal, &mut path).unwrap();
    path
}

/// The set's cells, once its ways of telling them are seen to agree.
pub fn cells(set: &CellSet) -> BTreeSet<Cell> {
    let cells: BTreeSet<_> = set.iter().collect();
    assert_eq!((set.len(), set.iter().count()), (cells.len(), cells.len()));
    assert!(cells.iter().all(|&cell| set.contains(cell)) && set.is_empty() == cells.is_empty());
    cells
}
