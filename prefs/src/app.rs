//! Where a game's prefs live on each platform.

use std::path::PathBuf;

use etcetera::BaseStrategy;

use crate::Error;

pub(crate) fn path(studio: &str, game: &str) -> Result<PathBuf, Error> {
    // Only the Java side of an Android app knows its folder, whatever `HOME` says.
    let folders = etcetera::base_strategy::choose_native_strategy().ok();
    let folders = folders.filter(|_| !cfg!(target_os = "android"));
    let data = folders.ok_or(Error::NoDataFolder)?.data_dir();
    Ok(data.join(escape(studio)).join(escape(game)).join("prefs"))
}

/// One plain folder name on every platform. Different names give different folder names.
pub(crate) fn escape(name: &str) -> String {
    if name.is_empty() {
        return "%".into();
    }
    let mut escaped = String::new();
    for (at, c) in name.char_indices() {
        let unsafe_anywhere = c.is_ascii_control() || r#"%/\:*?"<>|"#.contains(c);
        let dropped_by_windows = at + 1 == name.len() && matches!(c, '.' | ' ');
        if unsafe_anywhere || dropped_by_windows || (at == 0 && is_windows_device(name)) {
            escaped += &format!("%{:02X}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    let stem = stem.trim_end().to_ascii_uppercase();
    let port = stem.strip_suffix(char::is_numeric);
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL") || matches!(port, Some("COM" | "LPT"))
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
