//! `cargo xtask map`: draws a map file, or solves the scenarios of a Moving AI benchmark on it.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use sortie_srpg_map::Map;

use crate::board::{self, Board, Colours, Picture, moving_ai};

/// The command line.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// A Tiled map (.tmx, .tmj or .json) or a Moving AI map (.map).
    file: PathBuf,
    /// Print only the length of the shortest path of each scenario in this Moving AI file.
    #[arg(long, value_name = "FILE")]
    scen: Option<PathBuf>,
}

/// Runs the task.
pub fn run(args: Args) -> Result<()> {
    let board = board::load(&args.file)?;
    let text = match &args.scen {
        Some(file) => path_lengths(&board.map, file).with_context(|| file.display().to_string())?,
        None => draw(&board),
    };

    match io::stdout().write_all(text.as_bytes()) {
        Ok(()) => Ok(()),
        // A reader such as `head` may stop early.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(error) => Err(error.into()),
    }
}

/// A line for each scenario, with the length of its shortest path.
fn path_lengths(map: &Map, scenario_file: &Path) -> Result<String> {
    let scenarios = fs::read(scenario_file)?;
    let lengths = moving_ai::solve(map, &scenarios)?;
    let lines = lengths.iter().map(|length| format!("{length:.8}\n"));
    Ok(lines.collect())
}

/// The map as text, with `@` for each object.
fn draw(board: &Board) -> String {
    let mut picture = Picture::of(&board.map);
    for object in &board.objects {
        picture.tokens.insert(object.cell, '@');
    }
    let cells = board.map.cells().count();
    let objects = board.objects.len();
    picture.caption = format!("cells: {cells}, objects: {objects}");

    if io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none() {
        picture.terminal(Colours::Ansi)
    } else {
        picture.terminal(Colours::Off)
    }
}
