//! The public type: its values, and saving them.

use std::path::{Path, PathBuf};
use std::{fmt, mem, thread};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::journal::{Changes, MAX_SIZE};
use crate::record::Record;
use crate::saver::Saver;
use crate::storage::Storage;
use crate::table::{MAX_SPARE, Table};
use crate::value::{self, Tree};
use crate::{Error, FromScalar, Saving, Scalar, file};

/// How many bytes a stored value may grow by before its buffer must be allocated again.
const ROOM_TO_GROW: usize = 64;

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
    /// For errors. The storage has it too, but a background save may have that locked.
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
        Self {
            table: Table::replay(&storage.journal),
            path: storage.path.clone(),
            saver: Saver::new(storage),
        }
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
        let token = self.table.token(key)?;
        T::from_token(token)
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
        let old_len = self.table.get(key).map_or(0, |old| old.len());
        let out = Vec::with_capacity(old_len.min(MAX_SPARE) + ROOM_TO_GROW);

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
        let Some(encoded) = self.table.get(key) else {
            return Ok(None);
        };
        let tree = Tree::parse(&encoded).map_err(|fault| fault.at(key))?;
        let decoded = value::decode(tree.root()).map_err(|fault| fault.at(key))?;
        Ok(Some(decoded.value))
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
        let Some(encoded) = self.table.get(key) else {
            return Ok(T::default());
        };
        let tree = Tree::parse(&encoded).map_err(|fault| fault.at(key))?;
        value::decode_with_defaults(tree.root()).map_err(|fault| fault.at(key))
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
        self.table.contains(key)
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
            self.table.remove(key);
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
        let keys: Vec<String> = self.keys().map(String::from).collect();
        for key in keys {
            self.table.remove(&key);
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
        let mut keys: Vec<&str> = self.table.keys().collect();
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
        let mut storage = self.saver.flush();
        storage.save(changes)
    }

    /// As [`save`](Self::save), on another thread: this only copies the changed values. [`Saving`]
    /// has an example.
    ///
    /// Saves land in the order they were asked for. Those that wait for a slow disk land as one.
    /// The game may go on reading and setting. A browser has no other thread, so there the save has
    /// ended when this returns.
    pub fn save_in_background(&mut self) -> Saving {
        match self.take_changes() {
            Ok(changes) => self.saver.save_in_background(changes),
            Err(error) => Saving::failed(error),
        }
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
        let path = path.as_ref();
        let data_size = self.table.data_size();
        if data_size > MAX_SIZE {
            return Err(Error::TooLarge { path: path.into() });
        }

        // Each record also has two lengths, which are mostly one byte each.
        let mut records = Vec::with_capacity(data_size + 2 * self.len());
        for key in self.keys() {
            let record = Record {
                key: key.as_bytes(),
                value: &self.table.get(key).unwrap_or_default(),
            };
            record.write(&mut records);
        }
        file::save_as(path, records).map_err(Error::from_io(path))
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
        let mut storage = self.saver.flush();
        let journal = &mut storage.journal;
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
        drop(self.take_storage());
        result
    }

    fn take_changes(&mut self) -> Result<Changes, Error> {
        self.table.take_changes().ok_or_else(|| Error::TooLarge {
            path: self.path.clone(),
        })
    }

    /// Waits for any background save, and takes the storage away from the saver.
    ///
    /// A background thread may keep the saver alive a little longer. The file is free as soon as
    /// the storage is dropped.
    fn take_storage(&mut self) -> Storage {
        let mut storage = self.saver.flush();
        mem::replace(&mut storage, Storage::in_memory())
    }
}

impl Drop for Prefs {
    fn drop(&mut self) {
        let mut storage = self.take_storage();

        // A panic may have left the changes half made.
        if thread::panicking() {
            return;
        }
        let Some(changes) = self.table.take_changes() else {
            return;
        };

        let is_behind = storage.journal.has_pending() || storage.journal.needs_repair;
        if is_behind || !changes.records.is_empty() {
            // A drop has nobody to report an error to.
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
