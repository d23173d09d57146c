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
    let result = run(Command::parse()).inspect_err(|error| eprintln!("error: {error}"));
    result.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(command: Command) -> Result<(), Box<dyn Error>> {
    let output = match command {
        Command::Export { store } => Prefs::open_read_only(store)?.export_json()?,
        Command::Import { store, file } => import(&store, &file)?,
        Command::Salvage { store } => {
            let (prefs, report) = Prefs::salvage(&store)?;
            format!("{} holds {}\n{report}", store.display(), keys(prefs.len()))
        }
    };
    match writeln!(io::stdout(), "{output}") {
        Err(e) if e.kind() != io::ErrorKind::BrokenPipe => Err(format!("standard output: {e}"))?,
        _ => Ok(()),
    }
}

fn import(store: &Path, file: &Path) -> Result<String, Box<dyn Error>> {
    let in_file = |cause: &dyn Error| format!("{}: {cause}", file.display());
    let contents = read(file).map_err(|cause| in_file(&cause))?;
    // Past any byte order mark or space, only JSON starts with a bracket or a `//` comment.
    let first = contents.iter().find(|byte| byte.is_ascii_graphic());
    let merge = |prefs: &mut Prefs| {
        let count = match first {
            Some(b'{' | b'[' | b'/') => prefs.import_json(&contents),
            _ => prefs.import_unity(&contents),
        };
        count.map_err(|cause| in_file(&cause))
    };
    if !store.exists() {
        // Opening creates the store, which a file that is refused must not do.
        merge(&mut Prefs::in_memory())?;
    }
    let mut prefs = Prefs::open(store)?;
    let count = merge(&mut prefs)?;
    prefs.close()?;
    Ok(format!("imported {} into {}", keys(count), store.display()))
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, limit) = (File::open(path)?, MAX_SIZE as u64);
    let mut contents = Vec::new();
    // A pipe has no length to ask for.
    if file.metadata()?.len() > limit || file.take(limit + 1).read_to_end(&mut contents)? > MAX_SIZE
    {
        return Err(io::Error::other("the file is past the limit of 1 GiB"));
    }
    Ok(contents)
}

fn keys(count: usize) -> String {
    format!("{count} key{}", if count == 1 { "" } else { "s" })
}
