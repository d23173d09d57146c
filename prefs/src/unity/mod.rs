//! Imports the files in which Unity keeps `PlayerPrefs`.

mod plist;
mod reg;
mod reg_key;
mod string;
mod xml;

use crate::import::{self, Batch, refuse};
use crate::{Error, Prefs};

pub use plist::MAX_PLIST;

impl Prefs {
    /// Sets a key for each one in a Unity game's `PlayerPrefs`, and gives their number. Other keys
    /// stay. Needs the feature `unity`.
    ///
    /// `file` is the contents of a Linux `prefs` file, an Android `playerprefs.xml`, a Windows
    /// `.reg` export, or a macOS or iOS `.plist`. `docs/prefs-unity.md` says where to find each.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// prefs.import_unity(r#"<map><int name="gold" value="5"/></map>"#)?;
    /// assert_eq!(prefs.get("gold"), Some(5));
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Import`](Error::Import), with the line or key. Nothing has then changed.
    pub fn import_unity(&mut self, file: impl AsRef<[u8]>) -> Result<usize, Error> {
        let batch = read_any_format(file.as_ref())?;
        Ok(batch.merge_into(self))
    }
}

/// Tells the format by how the file starts.
fn read_any_format(file: &[u8]) -> Result<Batch, Error> {
    if file.starts_with(b"bplist") {
        return plist::read(file);
    }
    let text = import::text(file)?;
    match text.trim_start().chars().next() {
        Some('<') => xml::read(&text),
        Some(_) => reg::read(&text),
        None => Err(refuse("the file is empty")),
    }
}
