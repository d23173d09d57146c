//! The crate as a game uses it.

mod basics;
mod compression;
#[cfg(feature = "json")]
mod json;
mod meddling;
mod memory;
mod pinned;
#[cfg(feature = "cli")]
mod program;
mod saving;
mod serde_model;
mod slots;
mod storages;
#[cfg(feature = "unity")]
mod unity;
mod versions;

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sortie_prefs::{Error, Prefs};
use tempfile::TempDir;

/// A path with nothing there yet, in a folder that lasts as long as the first value.
fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("prefs");
    (folder, path)
}

/// Prefs that hold `value` under the key `player`.
fn holding(value: &impl Serialize) -> Prefs {
    let mut prefs = Prefs::in_memory();
    prefs.store("player", value).unwrap();
    prefs
}

/// What a type that has lost fields keeps of `value`, and the paths that it drops.
fn reload_lenient<T: DeserializeOwned + Serialize>(
    value: &impl Serialize,
    default: T,
) -> (T, Vec<String>) {
    let loaded = holding(value).load_lenient("player", default).unwrap();
    (loaded.value, loaded.dropped)
}

fn reload<T: DeserializeOwned + Serialize>(value: &impl Serialize) -> Result<T, Error> {
    holding(value).load("player").map(Option::unwrap)
}

/// The path that a value's error names.
#[track_caller]
fn path_in<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    match result {
        Err(Error::Value { path, .. }) => path,
        other => panic!("expected an error in a value, got {other:?}"),
    }
}

/// A text as it is, with CR, with CRLF and blank lines, with a byte order mark, and in UTF-16.
#[cfg(any(feature = "json", feature = "unity"))]
fn as_people_save_it(text: &str) -> [Vec<u8>; 6] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        text.into(),
        text.replace('\n', "\r").into(),
        format!("\r\n{}", text.replace('\n', "\r\n\r\n")).into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}
