//! The `sortie-prefs` program.

#![forbid(unsafe_code)]

use std::error::Error;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use sortie_prefs::{MAX_SIZE, Prefs};

/// Reads, fills and rescues the save files of sortie-prefs.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Print STORE as one JSON object, with its keys sorted. Only reads
    Export { store: PathBuf },
    /// Merge FILE into STORE, all or nothing. Creates STORE
    Import {
        store: PathBuf,
        /// A JSON object, or Unity's PlayerPrefs: Linux or Android XML, a .reg export or a .plist
        file: PathBuf,
    },
    /// Keep a copy of a damaged STORE, rewrite it with what is intact, and report what is not
    Salvage { store: PathBuf },
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<(), Box<dyn Error>> {
    let output = match command {
        Command::Export { store } => export(&store)?,
        Command::Import { store, file } => import(&store, &file)?,
        Command::Salvage { store } => salvage(&store)?,
    };

    // A reader that stops early, as `head` does, is no error.
    if let Err(error) = writeln!(io::stdout(), "{output}")
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        return Err(format!("standard output: {error}").into());
    }
    Ok(())
}

fn export(store: &Path) -> Result<String, Box<dyn Error>> {
    let prefs = match Prefs::open_read_only(store) {
        // It may be what `to_bytes` gave, from a bug report or a cloud.
        Err(not_a_file @ sortie_prefs::Error::NotPrefs { .. }) => {
            let contents = read_within_limit(store).map_err(|cause| in_file(store, cause))?;
            match Prefs::from_bytes(contents) {
                Ok(prefs) => prefs,
                Err(sortie_prefs::Error::NotPrefs { .. }) => return Err(not_a_file.into()),
                Err(cause) => return Err(in_file(store, cause).into()),
            }
        }
        result => result?,
    };
    Ok(prefs.export_json()?)
}

fn salvage(store: &Path) -> Result<String, Box<dyn Error>> {
    let (prefs, report) = Prefs::salvage(store)?;
    let keys = count_of_keys(prefs.len());
    Ok(format!("{} holds {keys}\n{report}", store.display()))
}

fn import(store: &Path, file: &Path) -> Result<String, Box<dyn Error>> {
    let contents = read_within_limit(file).map_err(|cause| in_file(file, cause))?;

    // Opening creates the store, which a file that is refused must not do. So try it out first.
    if !store.exists() {
        merge(&mut Prefs::in_memory(), &contents).map_err(|cause| in_file(file, cause))?;
    }

    let mut prefs = Prefs::open(store)?;
    let count = merge(&mut prefs, &contents).map_err(|cause| in_file(file, cause))?;
    prefs.close()?;

    let keys = count_of_keys(count);
    Ok(format!("imported {keys} into {}", store.display()))
}

/// Imports JSON or one of Unity's files, whichever `contents` is. Gives the number of keys.
fn merge(prefs: &mut Prefs, contents: &[u8]) -> Result<usize, sortie_prefs::Error> {
    // Past any byte order mark or space, only JSON starts with a bracket or a `//` comment.
    let first_visible = contents.iter().find(|byte| byte.is_ascii_graphic());
    match first_visible {
        Some(b'{' | b'[' | b'/') => prefs.import_json(contents),
        _ => prefs.import_unity(contents),
    }
}

fn read_within_limit(path: &Path) -> io::Result<Vec<u8>> {
    const LIMIT: u64 = MAX_SIZE as u64;
    const TOO_LARGE: &str = "the file is past the limit of 1 GiB";

    let file = File::open(path)?;
    if file.metadata()?.len() > LIMIT {
        return Err(io::Error::other(TOO_LARGE));
    }

    // A pipe has no length to ask for, so the reading is limited too.
    let mut contents = Vec::new();
    file.take(LIMIT + 1).read_to_end(&mut contents)?;
    if contents.len() > MAX_SIZE {
        return Err(io::Error::other(TOO_LARGE));
    }
    Ok(contents)
}

/// A message that names the file, and the cause.
fn in_file(file: &Path, cause: impl Error) -> String {
    format!("{}: {cause}", file.display())
}

/// "1 key", "2 keys" and so on.
fn count_of_keys(count: usize) -> String {
    let noun = if count == 1 { "key" } else { "keys" };
    format!("{count} {noun}")
}
