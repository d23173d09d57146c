//! The public type: its values, and saving them.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::journal::{Changes, MAX_SIZE, Record};
use crate::saver::Saver;
use crate::storage::Storage;
use crate::table::{MAX_SPARE, Table};
use crate::value::{self, Node};
use crate::{Error, FromScalar, Saving, Scalar, file};

/// A game's settings, or one save slot: values by key, held in memory and saved to one file.
///
/// A change is visible at once, and reaches the disk on [`save`](Self::save),
/// [`close`](Self::close) or drop. A drop cannot report an error, and a drop during a panic saves
/// nothing. Phones and browsers end a game with no drop at all, so save when it is suspended.
///
/// ```no_run
/// let mut prefs = sortie_prefs::Prefs::open_app("Studio", "Game")?;
/// let launches = prefs.get_or("launches", 0);
/// prefs.set("launches", launches + 1);
/// prefs.save()?;
/// # Ok::<(), sortie_prefs::Error>(())
/// ```
#[doc(alias = "PlayerPrefs")]
pub struct Prefs {
    pub(crate) table: Table,
    saver: Saver,
    path: PathBuf,
}

impl Prefs {
    /// Empty prefs with no file, for tests or a guest. Saves succeed, and last until the drop.
    ///
    /// ```
    /// assert!(sortie_prefs::Prefs::in_memory().is_empty());
    /// ```
    pub fn in_memory() -> Self {
        Self::new(Storage::in_memory())
    }

    pub(crate) fn new(storage: Storage) -> Self {
        let table = Table::replay(&storage.journal);
        let (path, saver) = (storage.path.clone(), Saver::new(storage));
        Self { table, saver, path }
    }

    /// The value of `key`. `None` if there is none, it is of another kind, or it does not fit `T`.
    ///
    /// An integer also reads as a float that holds it exactly, and 0 and 1 read as bools.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// prefs.set("level", 300);
    /// assert_eq!(prefs.get("level"), Some(300));
    /// assert_eq!(prefs.get("level"), Some(300.0));
    /// assert_eq!(prefs.get::<u8>("level"), None);
    /// ```
    #[doc(alias("GetInt", "GetFloat", "GetString"))]
    #[inline]
    pub fn get<'a, T: FromScalar<'a>>(&'a self, key: &str) -> Option<T> {
        T::from_token(self.table.token(key)?)
    }

    /// As [`get`](Self::get), with `default` in place of `None`.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// assert_eq!(prefs.get_or("volume", 0.8), 0.8);
    /// ```
    #[inline]
    pub fn get_or<'a, T: FromScalar<'a>>(&'a self, key: &str, default: T) -> T {
        self.get(key).unwrap_or(default)
    }

    /// Sets `key` to an integer, float, bool, string or bytes, whatever it held before.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// prefs.set("name", "Ada");
    /// prefs.set("fullscreen", true);
    /// ```
    #[doc(alias("SetInt", "SetFloat", "SetString"))]
    #[inline]
    pub fn set(&mut self, key: &str, value: impl Scalar) {
        self.table.set_token(key, value.token());
    }

    /// Sets `key` to any serde value.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// prefs.store("party", &["Ada", "Lin"])?;
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Value`](Error::Value) if it nests past [`MAX_DEPTH`](crate::MAX_DEPTH) or its `Serialize`
    /// fails. The key then keeps its old value.
    pub fn store<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<(), Error> {
        // A value is usually about as long as the one that it replaces.
        let out = Vec::with_capacity(self.table.get(key).len().min(MAX_SPARE) + 64);
        let encoded = value::encode(&value, 0, out).map_err(|fault| fault.at(key))?;
        self.table.set(key, &encoded);
        Ok(())
    }

    /// The value of `key` as any serde type, or `None` if there is none. Fields and variants are
    /// matched by name.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// prefs.store("position", &(3, 4))?;
    /// let position: Option<(i32, i32)> = prefs.load("position")?;
    /// assert_eq!(position, Some((3, 4)));
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Value`](Error::Value), with the path to what does not fit. The value stays stored.
    pub fn load<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        match &self.table.get(key)[..] {
            [] => Ok(None),
            value => Node::with(value, |v| Ok(Some(value::decode(v)?.0))).map_err(|f| f.at(key)),
        }
    }

    /// As [`load`](Self::load), but a missing key gives `T::default()`, and a field that was added
    /// since the value was stored is taken from there, through nested structs.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// # use serde::{Deserialize, Serialize};
    /// #[derive(Serialize, Deserialize, Default)]
    /// struct Player { gold: u32, pet: String }
    ///
    /// prefs.store("player", &std::collections::BTreeMap::from([("gold", 250)]))?;
    /// let player: Player = prefs.load_or_default("player")?;
    /// assert_eq!((player.gold, player.pet.as_str()), (250, ""));
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`load`](Self::load). A new field in a list's element or a map's entry has no known
    /// default, and needs `#[serde(default)]` on its struct, or on the field if it is in an enum.
    pub fn load_or_default<T>(&self, key: &str) -> Result<T, Error>
    where
        T: DeserializeOwned + Serialize + Default,
    {
        match &self.table.get(key)[..] {
            [] => Ok(T::default()),
            value => Node::with(value, value::decode_with_defaults).map_err(|f| f.at(key)),
        }
    }

    /// Whether `key` has a value.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// let is_first_launch = !prefs.contains("launches");
    /// ```
    #[doc(alias = "HasKey")]
    #[inline]
    pub fn contains(&self, key: &str) -> bool {
        !self.table.get(key).is_empty()
    }

    /// Removes `key`. True if it had a value.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// prefs.set("hint", true);
    /// assert!(prefs.remove("hint"));
    /// assert!(!prefs.contains("hint"));
    /// ```
    #[doc(alias = "DeleteKey")]
    pub fn remove(&mut self, key: &str) -> bool {
        let had_value = self.contains(key);
        if had_value {
            self.table.set(key, &[]);
        }
        had_value
    }

    /// Removes every key.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// prefs.set("gold", 5);
    /// prefs.clear();
    /// assert!(prefs.is_empty());
    /// ```
    #[doc(alias = "DeleteAll")]
    pub fn clear(&mut self) {
        for key in self.keys().map(String::from).collect::<Vec<_>>() {
            self.table.set(&key, &[]);
        }
    }

    /// Every key, sorted. It sorts on each call, so do not call it every frame.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// prefs.set("volume", 0.5);
    /// prefs.set("gold", 5);
    /// assert!(prefs.keys().eq(["gold", "volume"]));
    /// ```
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator {
        let mut keys = Vec::from_iter(self.table.keys());
        keys.sort_unstable();
        keys.into_iter()
    }

    /// How many keys there are.
    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Writes every change, all or none, and returns when it is on the disk.
    ///
    /// If the file was deleted or replaced meanwhile, it writes the whole state again, and keeps
    /// the other file as one of the [`conflicts`](Self::conflicts). With no changes, it leaves it
    /// alone.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// prefs.set("checkpoint", 4);
    /// prefs.save()?;
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Io`](Error::Io), [`InUse`](Error::InUse), [`ReadOnly`](Error::ReadOnly) or
    /// [`TooLarge`](Error::TooLarge). The changes stay pending, and the next save tries them again.
    #[doc(alias = "Save")]
    pub fn save(&mut self) -> Result<(), Error> {
        let changes = self.take_changes()?;
        self.saver.flush().save(changes)
    }

    /// As [`save`](Self::save), on another thread: this only copies the changed values. [`Saving`]
    /// has an example.
    ///
    /// Saves land in the order they were asked for. Those that wait for a slow disk land as one.
    /// The game may go on reading and setting. A browser has no other thread, so there the save has
    /// ended when this returns.
    pub fn save_in_background(&mut self) -> Saving {
        let changes = self.take_changes();
        changes.map_or_else(Saving::failed, |c| self.saver.save_in_background(c))
    }

    /// Writes every key and value, saved or not, to another file, all or nothing. It replaces the
    /// prefs that were there. This handle stays on its own file, which is not saved.
    ///
    /// ```no_run
    /// # use sortie_prefs::Prefs;
    /// Prefs::open_read_only("slot-1")?.save_as("slot-2")?;
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`InUse`](Error::InUse) if that file is open, [`Io`](Error::Io) or
    /// [`TooLarge`](Error::TooLarge).
    pub fn save_as(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, size) = (path.as_ref(), self.table.size());
        if size > MAX_SIZE {
            return Err(Error::TooLarge { path: path.into() });
        }
        let mut records = Vec::with_capacity(size + 2 * self.len());
        for key in self.keys().map(str::as_bytes) {
            let value = &self.table.get(key);
            Record { key, value }.write(&mut records);
        }
        file::save_as(path, records).map_err(Error::at(path))
    }

    /// Goes back to the last save that succeeded. It first waits for any save in the background.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// prefs.set("volume", 0.5);
    /// prefs.save()?;
    /// prefs.set("volume", 1.0);
    /// prefs.discard(); // the player pressed Cancel
    /// assert_eq!(prefs.get("volume"), Some(0.5));
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    pub fn discard(&mut self) {
        let journal = &mut self.saver.flush().journal;
        if journal.has_pending() {
            // A save has failed. The table has dropped its undo records, so it is rebuilt.
            journal.pending = Changes::default();
            self.table = Table::replay(journal);
        }
        self.table.discard();
    }

    /// Saves and frees the file, as a drop does, but reports the error.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// prefs.set("clean exit", true);
    /// prefs.close()?;
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`save`](Self::save). To be able to try again, call `save` first.
    pub fn close(mut self) -> Result<(), Error> {
        let result = self.save();
        // The result is final: the drop must not try again.
        *self.saver.flush() = Storage::in_memory();
        result
    }

    fn take_changes(&mut self) -> Result<Changes, Error> {
        let too_large = || Error::TooLarge {
            path: self.path.clone(),
        };
        self.table.take_changes().ok_or_else(too_large)
    }
}

impl Drop for Prefs {
    fn drop(&mut self) {
        // A background thread may outlive this, so the storage is taken out and freed here.
        let mut storage = std::mem::replace(&mut *self.saver.flush(), Storage::in_memory());
        let is_behind = storage.journal.has_pending() || storage.journal.needs_repair;
        // A panic may have left the changes half made.
        if !std::thread::panicking()
            && let Some(changes) = self.table.take_changes()
            && (!changes.records.is_empty() || is_behind)
        {
            let _ = storage.save(changes);
        }
    }
}

impl fmt::Debug for Prefs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prefs")
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
