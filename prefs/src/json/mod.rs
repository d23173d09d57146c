//! JSON export and import. What JSON has no form for is an object with one of the keys below.

mod read;
mod write;

use crate::{Error, Prefs};

const BYTES: &str = "$bytes";
const FLOAT: &str = "$float";
const MAP: &str = "$map";
const SOME: &str = "$some";

impl Prefs {
    /// Every key and value as one indented JSON object, with the keys sorted. Needs the feature
    /// `json`.
    ///
    /// Importing it gives values that load as these do. `docs/prefs.md` lists the forms of what
    /// JSON lacks, such as NaN and keys that are not strings.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// prefs.import_json(r#"{"volume": 0.5}"#)?;
    /// assert_eq!(prefs.export_json()?, "{\n  \"volume\": 0.5\n}");
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Value`](Error::Value) if a value's bytes were not written by this crate.
    pub fn export_json(&self) -> Result<String, Error> {
        write::object(self)
    }

    /// Sets a key for each member of a JSON object, and gives their number. Other keys stay. Needs
    /// the feature `json`.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// assert_eq!(prefs.import_json(r#"{"gold": 5, "party": ["Ada"]}"#)?, 2);
    /// assert_eq!(prefs.get("gold"), Some(5));
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Import`](Error::Import), with the line. Nothing has then changed.
    pub fn import_json(&mut self, file: impl AsRef<[u8]>) -> Result<usize, Error> {
        Ok(read::object(file.as_ref())?.merge_into(self))
    }
}
