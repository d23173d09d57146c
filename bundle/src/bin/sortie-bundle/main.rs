//! The program `sortie-bundle`.

mod args;
mod bar;
mod commands;
mod error;
mod extract;
mod report;
mod scene_json;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use args::Command;
use error::Result;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let text = commands::run(Command::parse())?;
    if text.is_empty() {
        return Ok(());
    }
    match writeln!(io::stdout(), "{text}") {
        // The reader has seen enough, as in `list | head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result?),
    }
}
