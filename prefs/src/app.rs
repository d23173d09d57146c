//! Where a game's prefs live on each platform.

use std::env;
use std::path::PathBuf;

use etcetera::BaseStrategy;

use crate::{Error, Slot};

/// The name of the slot that `open_app` opens.
pub(crate) const MAIN_SLOT: &str = "prefs";

impl Slot {
    /// The slot `name` of a game, wherever the platform keeps such data: the file
    /// `studio/game/name` in the folder for application data or, in a browser with the feature
    /// `web`, an item of `localStorage`. The slot `"prefs"` is that of
    /// [`open_app`](crate::Prefs::open_app). [`Slot`] has an example.
    ///
    /// # Errors
    /// [`NoDataFolder`](Error::NoDataFolder) on Android, under Emscripten, and in a browser without
    /// the feature `web`.
    #[cfg(not(all(feature = "web", target_family = "wasm", target_os = "unknown")))]
    pub fn app(studio: &str, game: &str, name: &str) -> Result<Self, Error> {
        path(studio, game, name).map(Self::file)
    }

    /// The slot `name` of a game, as an item of `localStorage`. The slot `"prefs"` is that of
    /// [`open_app`](crate::Prefs::open_app).
    ///
    /// # Errors
    /// None in a browser.
    #[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
    pub fn app(studio: &str, game: &str, name: &str) -> Result<Self, Error> {
        let mut item = format!("sortie-prefs/{}/{}", escape(studio), escape(game));
        if name != MAIN_SLOT {
            item = format!("{item}/{}", escape(name));
        }
        Ok(Self::new(crate::browser::LocalStorage, &item))
    }
}

pub(crate) fn path(studio: &str, game: &str, name: &str) -> Result<PathBuf, Error> {
    let game_folder = data_folder(env::consts::OS)?
        .join(escape(studio))
        .join(escape(game));
    Ok(game_folder.join(escape(name)))
}

/// The folder for application data, on the system `os`.
fn data_folder(os: &str) -> Result<PathBuf, Error> {
    // Only the Java side of an Android app knows its folder, whatever `HOME` says. Emscripten's
    // `HOME` is in memory, and is gone when the page closes.
    if matches!(os, "android" | "emscripten") {
        return Err(Error::NoDataFolder);
    }
    let Ok(folders) = etcetera::base_strategy::choose_native_strategy() else {
        return Err(Error::NoDataFolder);
    };
    Ok(folders.data_dir())
}

/// One plain folder name on every platform. Different names give different folder names.
fn escape(name: &str) -> String {
    if name.is_empty() {
        return "%".into();
    }
    let mut escaped = String::new();
    for (at, character) in name.char_indices() {
        if needs_escape(name, at, character) {
            escaped += &format!("%{:02X}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Whether the character at byte `at` of `name` must be percent-encoded.
fn needs_escape(name: &str, at: usize, character: char) -> bool {
    let is_unsafe_anywhere = character.is_ascii_control() || r#"%/\:*?"<>|"#.contains(character);
    let is_dropped_by_windows = at + 1 == name.len() && matches!(character, '.' | ' ');
    let starts_device_name = at == 0 && is_windows_device(name);
    is_unsafe_anywhere || is_dropped_by_windows || starts_device_name
}

/// Whether Windows takes the name for a device, as it does `NUL`, `nul.txt` and `COM1`.
fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    let stem = stem.trim_end().to_ascii_uppercase();
    let without_digit = stem.strip_suffix(char::is_numeric);
    let is_port = matches!(without_digit, Some("COM" | "LPT"));
    is_port || matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_whose_home_does_not_last_has_no_data_folder() {
        assert!(data_folder(env::consts::OS).is_ok());
        for os in ["android", "emscripten"] {
            assert!(matches!(data_folder(os), Err(Error::NoDataFolder)));
        }
    }

    #[test]
    fn names_become_one_plain_folder_each() {
        for (name, folder) in [
            ("Team 静音", "Team 静音"),
            ("", "%"),
            (".", "%2E"),
            ("..", ".%2E"),
            ("a/b", "a%2Fb"),
            ("a%2Fb", "a%252Fb"),
            (r"C:\x", "C%3A%5Cx"),
            ("Studio Inc.", "Studio Inc%2E"),
            ("nul.txt", "%6Eul.txt"),
            ("COM1", "%43OM1"),
            ("Conquest", "Conquest"),
        ] {
            assert_eq!(escape(name), folder);
        }
    }
}
