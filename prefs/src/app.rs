//! Where a game's prefs live on each platform.

use std::path::PathBuf;

use etcetera::BaseStrategy;

use crate::Error;

pub(crate) fn path(studio: &str, game: &str) -> Result<PathBuf, Error> {
    // Only the Java side of an Android app knows its folder, whatever `HOME` says.
    if cfg!(target_os = "android") {
        return Err(Error::NoDataFolder);
    }
    let Ok(folders) = etcetera::base_strategy::choose_native_strategy() else {
        return Err(Error::NoDataFolder);
    };
    let game_folder = folders.data_dir().join(escape(studio)).join(escape(game));
    Ok(game_folder.join("prefs"))
}

/// One plain folder name on every platform. Different names give different folder names.
pub(crate) fn escape(name: &str) -> String {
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
    use super::escape;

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
