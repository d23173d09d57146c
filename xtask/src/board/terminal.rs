//! A picture as text.

use std::collections::HashMap;

use sortie_srpg_map::{Cell, Grid, Layout, Team};

use super::picture::{Picture, look, printable};

/// Indices into the 256 colours of a terminal.
const TEAM_COLOURS: [u8; 4] = [20, 124, 28, 91];
const BLACK: u8 = 16;
const WHITE: u8 = 231;
const GREY: u8 = 238;

impl Picture {
    /// The picture as lines of text, two characters to a cell, in ANSI colours if `coloured`.
    ///
    /// The first is a token's letter, in lower case unless it is of team 0, or the terrain:
    /// `.` plain, `f` forest, `^` hill, `~` water, `#` wall. The second is `*` on the path,
    /// `+` under a move cursor, `x` under an attack cursor, `!` in danger, `?` in fog, `o` at a
    /// link, `|` or `_` for a thin wall to the right or below, or else a height from 1 to 9.
    pub fn terminal(&self, coloured: bool) -> String {
        let wall = |(a, b, _): (Cell, Cell, _)| (a.min(b), if a.1 == b.1 { '|' } else { '_' });
        let links = self.map.links().map(|(from, ..)| (from, 'o'));
        let marks: HashMap<_, _> = self.map.walls().map(wall).chain(links).collect();
        // Each line's text, and how many characters of it show.
        let mut lines: Vec<(String, usize)> = Vec::new();
        for (cell, terrain) in self.cells() {
            let (_, paper) = look(terrain);
            let height = self.map.height(cell).filter(|&height| height > 0);
            let height = height.map_or(' ', |height| char::from(b'0' + height.min(9)));
            let bare = ("", marks.get(&cell).copied().unwrap_or(height), paper);
            let (_, mark, paper) = self.overlays(cell).next().unwrap_or(bare);
            let mark = if self.path.contains(&cell) { '*' } else { mark };
            let team = self.map.object_at(cell).and_then(|it| it.team);
            let colour = team.map_or(GREY, |team| TEAM_COLOURS[usize::from(team.0 % 4)]);
            let (letter, ink, paper) = match (self.tokens.get(&cell), team) {
                (None, _) => (char::from(terrain.0), BLACK, paper),
                (Some(&letter), None | Some(Team(0))) => (letter, WHITE, colour),
                (Some(letter), _) => (letter.to_ascii_lowercase(), WHITE, colour),
            };
            let letter = if letter.is_control() { '.' } else { letter };
            let (column, row) = self.place(cell);
            lines.resize(lines.len().max(row + 1), Default::default());
            let (line, width) = &mut lines[row];
            *line += &" ".repeat(column - *width);
            *line += &match coloured {
                true => format!("\x1b[38;5;{ink};48;5;{paper}m{letter}{mark}\x1b[0m"),
                false => format!("{letter}{mark}"),
            };
            *width = column + 2;
        }
        let [title, caption] = [&self.title, &self.caption].map(|text| printable(text));
        let map = lines.iter().map(|(line, _)| line.trim_end());
        let lines = title.lines().chain(map).chain(caption.lines());
        lines.flat_map(|line| [line, "\n"]).collect()
    }

    /// The column and the line where a cell is printed. Staggered ones are pushed on by one.
    fn place(&self, (x, y): Cell) -> (usize, usize) {
        let (column, row) = (2 * (x - self.view.0.start), y - self.view.1.start);
        let (column, row) = match self.map.grid() {
            Grid::Hex(layout) | Grid::Staggered(layout) => match layout {
                Layout::OddRows => (column + (y & 1), row),
                Layout::EvenRows => (column + (!y & 1), row),
                Layout::OddColumns => (column, 2 * row + (x & 1)),
                Layout::EvenColumns => (column, 2 * row + (!x & 1)),
            },
            _ => (column, row),
        };
        (column as usize, row as usize)
    }
}
