//! What to draw.

use std::{collections::BTreeMap, ops::Range};

use sortie_srpg_map::{Cell, CellSet, CellStatus, Map, Terrain};

/// A map and what lies over it. Cursors, heights, walls, links and teams come from the map.
///
/// Start from [`Picture::of`], set the fields, then call [`svg`](Self::svg) or
/// [`terminal`](Self::terminal).
#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// The map.
    pub map: Map,
    /// The x and y to show.
    pub view: (Range<i32>, Range<i32>),
    /// A line above the map.
    pub title: String,
    /// Text below the map.
    pub caption: String,
    /// The letter of each unit and obstacle. Teams 0 to 3 are blue, red, green and purple.
    pub tokens: BTreeMap<Cell, char>,
    /// The part of its health that a token has left, from 0 to 1. Only the SVG has bars.
    pub health: BTreeMap<Cell, f32>,
    /// A danger zone.
    pub danger: CellSet,
    /// If given, all other cells lie in fog.
    pub seen: Option<CellSet>,
    /// An arrow through these cells, the first being where it starts.
    pub path: Vec<Cell>,
    /// Short texts on cells, such as costs. Only the SVG has them.
    pub labels: Vec<(Cell, String)>,
}

impl Picture {
    /// The whole of a map, with nothing over it but its cursors.
    pub fn of(map: &Map) -> Self {
        Self {
            map: map.clone(),
            view: map.bounds(),
            ..Self::default()
        }
    }

    /// The cells in view that have terrain, row by row.
    pub(super) fn cells(&self) -> impl Iterator<Item = (Cell, Terrain)> {
        let (xs, ys) = self.view.clone();
        let cells = ys.flat_map(move |y| xs.clone().map(move |x| (x, y)));
        cells.filter_map(|cell| Some((cell, self.map.terrain(cell)?)))
    }

    /// What lies over a cell, from the top down: its class in the SVG, then its mark and its
    /// colour in a terminal.
    pub(super) fn overlays(&self, cell: Cell) -> impl DoubleEndedIterator<Item = (&str, char, u8)> {
        let has = |cursor| self.map.status(cell).contains(cursor);
        let in_fog = self.seen.as_ref().is_some_and(|seen| !seen.contains(cell));
        let overlays = [
            has(CellStatus::MOVE_CURSOR).then_some(("move", '+', 111)),
            has(CellStatus::ATTACK_CURSOR).then_some(("attack", 'x', 210)),
            self.danger.contains(cell).then_some(("danger", '!', 182)),
            in_fog.then_some(("fog", '?', 242)),
        ];
        overlays.into_iter().flatten()
    }
}

/// A terrain's class in the SVG, and its colour in a terminal.
pub(super) fn look(terrain: Terrain) -> (&'static str, u8) {
    match terrain {
        super::FOREST => ("forest", 71),
        super::HILL => ("hill", 180),
        super::WATER => ("water", 80),
        super::WALL => ("wall", 245),
        _ => ("plain", 187),
    }
}

/// `text` without the characters that would steer a terminal, or that XML forbids.
pub(super) fn printable(text: &str) -> String {
    let is_printable =
        |&it: &char| it == '\n' || !it.is_control() && !matches!(it, '\u{fffe}' | '\u{ffff}');
    text.chars().filter(is_printable).collect()
}
