//! The calls of [`Prefs`] that write all keys somewhere else: to another slot, or as bytes.

use std::path::Path;

use crate::destination::{Destination, ReadOnly};
use crate::journal::{Changes, Journal, MAX_SIZE};
use crate::record::Record;
use crate::slot::Place;
use crate::table::Table;
use crate::{Error, Location, Prefs, Saved, Slot, bytes, compress, file, item};

impl Prefs {
    /// Writes every key and value, saved or not, to another slot, all or nothing. It replaces the
    /// prefs that were there. This handle stays on its own slot, and will still save its changes
    /// there. For a Save As button, use [`switch_to`](Self::switch_to).
    ///
    /// ```no_run
    /// # use sortie_prefs::Prefs;
    /// Prefs::open_read_only("slot-1")?.copy_to("slot-2")?;
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`InUse`](Error::InUse) if that file is open, [`Io`](Error::Io) or
    /// [`TooLarge`](Error::TooLarge).
    pub fn copy_to(&self, slot: impl Location) -> Result<Saved, Error> {
        let (_, saved) = self.write_to(&slot.to_slot())?;
        Ok(saved)
    }

    /// Saves into another slot, and moves this handle there. The old slot stays as it was last
    /// saved. If `slot` is the handle's own, this is a [`save`](Self::save).
    ///
    /// ```
    /// # use sortie_prefs::Prefs;
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let first = folder.path().join("slot-1");
    /// # let second = folder.path().join("slot-2");
    /// let mut game = Prefs::open(&first)?;
    /// game.set("turn", 12);
    /// game.switch_to(&second)?;
    /// drop(game);
    /// assert_eq!(Prefs::open(&first)?.get_or("turn", 0), 0);
    /// assert_eq!(Prefs::open(&second)?.get_or("turn", 0), 12);
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`copy_to`](Self::copy_to). The handle then stays on its slot, with its changes.
    #[doc(alias = "save_as")]
    pub fn switch_to(&mut self, slot: impl Location) -> Result<Saved, Error> {
        let slot = slot.to_slot();
        if self.saves_to(&slot) {
            return self.save();
        }
        let (destination, saved) = self.write_to(&slot)?;
        self.move_to(destination);
        Ok(saved)
    }

    /// Every key and value, saved or not, as compact bytes with a checksum: for a cloud API, or a
    /// bug report.
    ///
    /// ```
    /// # use sortie_prefs::Prefs;
    /// let mut prefs = Prefs::in_memory();
    /// prefs.set("turn", 12);
    /// let bytes = prefs.to_bytes()?;
    /// assert_eq!(Prefs::from_bytes(bytes)?.get("turn"), Some(12));
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`TooLarge`](Error::TooLarge).
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let everything = self.everything(&self.path)?;
        let records = compress::large_values(everything.records);
        Ok(bytes::format(&records))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave, or what a [`Storage`](crate::Storage) holds. The
    /// result is read-only: to play on, [`switch_to`](Self::switch_to) a slot.
    ///
    /// # Errors
    /// [`Damaged`](Error::Damaged), [`NotPrefs`](Error::NotPrefs),
    /// [`NewerFormat`](Error::NewerFormat) or [`TooLarge`](Error::TooLarge).
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Self, Error> {
        let path = Path::new("the given data");
        let records = bytes::parse(bytes.as_ref(), path)?;
        let journal = Journal::new(records.to_vec());
        Self::new(Destination::new(path, journal, ReadOnly))
    }

    /// Replaces what `slot` holds, and gives it still open.
    fn write_to(&self, slot: &Slot) -> Result<(Destination, Saved), Error> {
        let everything = self.everything(slot.path())?;
        let mut destination = match &slot.0 {
            Place::File(path) => file::open_to_replace(path)?,
            Place::Item(item) => item::open_to_replace(item)?,
        };
        if self.may_be_overtaken_in(&destination) {
            destination.keep_conflict()?;
        }
        if self.would_overwrite_unread(&destination) {
            destination.keep_backup()?;
        }
        let saved = destination.replace(everything)?;
        Ok((destination, saved))
    }

    /// Whether `target` holds a value that this handle could not read whole, and has replaced. That
    /// is so when a read-only handle writes back to its own slot.
    fn would_overwrite_unread(&self, target: &Destination) -> bool {
        if self.unread.is_empty() && self.left_unread.is_empty() {
            return false;
        }
        let Some(target) = Table::replay(&target.journal) else {
            return false;
        };
        self.unread.has_overwritten_in(&self.table, &target)
            || self.left_unread.has_overwritten_in(&self.table, &target)
    }

    /// A record of every key. `path` is for the error.
    fn everything(&self, path: &Path) -> Result<Changes, Error> {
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
        Ok(Changes {
            records,
            data_size,
            ..Changes::default()
        })
    }
}
