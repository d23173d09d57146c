//! `cargo xtask map`.

use std::io::{self, IsTerminal, Write};
use std::{env, fs, path::PathBuf};

use anyhow::{Context, Result};

use crate::board::{self, Picture, moving_ai};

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
    let (map, objects) = board::load(&args.file)?;
    let text = if let Some(file) = args.scen {
        let solve = || moving_ai::solve(&map, &fs::read(&file)?);
        let lengths = solve().context(file.display().to_string())?;
        lengths.iter().map(|it| format!("{it:.8}\n")).collect()
    } else {
        let mut picture = Picture::of(&map);
        picture.tokens = objects.iter().map(|it| (it.cell, '@')).collect();
        picture.caption = format!("cells: {}, objects: {}", map.cells().count(), objects.len());
        picture.terminal(io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none())
    };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => Ok(other?),
    }
}
