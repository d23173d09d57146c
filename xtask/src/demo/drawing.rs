//! The picture of the battle, in the terminal and as an SVG file.

use std::io::{IsTerminal, stdout};
use std::ops::Range;

use anyhow::Result;
use sortie_srpg_map::Cell;
use xshell::Shell;

use super::battle::Battle;
use super::game::Game;
use super::unit::Unit;
use crate::board::{Colours, Picture};

/// The most columns and rows of a map that the picture shows.
const MAX_COLUMNS: i32 = 32;
const MAX_ROWS: i32 = 20;
/// The letter of an obstacle. All of them are tents.
const TENT: char = 'T';

/// Draws the map around a unit that is about to take `steps`.
pub(super) fn draw(game: &Game, battle: &Battle, unit: &Unit, steps: &[Cell]) -> Result<()> {
    let words = &game.words;
    let mut picture = picture_around(battle, unit.cell);
    picture.title = format!("{} · {}", words.text("title"), words.turn(battle.turn));
    picture.caption = words.acts(unit);
    picture.path.push(unit.cell);
    picture.path.extend(steps);
    Shell::new()?.write_file(&game.picture_file, picture.svg())?;

    // Only the terminal needs a legend, to explain its marks.
    picture.caption = format!("{}\n{}", picture.caption, words.text("legend"));
    let colours = if stdout().is_terminal() {
        Colours::Ansi
    } else {
        Colours::Off
    };
    println!("\n{}", picture.terminal(colours));
    Ok(())
}

/// The part of the map around `centre`, with the obstacles and units.
fn picture_around(battle: &Battle, centre: Cell) -> Picture {
    let mut picture = Picture::of(&battle.map);
    let (x, y) = centre;
    picture.view.columns = window(&picture.view.columns, x, MAX_COLUMNS);
    picture.view.rows = window(&picture.view.rows, y, MAX_ROWS);

    for object in battle.map.objects() {
        if object.team.is_none() {
            picture.tokens.insert(object.cell, TENT);
        }
    }
    for unit in battle.units.values() {
        let health_fraction = 1.0 - unit.wounds as f32 / unit.max_health as f32;
        picture.tokens.insert(unit.cell, unit.letter);
        picture.health.insert(unit.cell, health_fraction);
    }
    picture
}

/// A part of `whole` that is at most `size` long, with `centre` as near its middle as possible.
fn window(whole: &Range<i32>, centre: i32, size: i32) -> Range<i32> {
    let centred_start = centre - size / 2;
    let last_start = whole.end - size;
    let start = centred_start.min(last_start).max(whole.start);
    let end = whole.end.min(start + size);
    start..end
}
