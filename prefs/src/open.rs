//! The calls of [`Prefs`] that start from a path or a name: opening, salvaging and deleting.

use std::path::{Path, PathBuf};

#[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
use crate::browser::{self, LocalStorage};
use crate::{Error, Prefs, Salvage, app, file};

impl Prefs {
    /// Opens the file at `path`, or creates it and its folders.
    ///
    /// The file is this handle's until it is closed or dropped.
    ///
    /// ```no_run
    /// # use sortie_prefs::Prefs;
    /// let slot = Prefs::open(Prefs::app_path("Studio", "Game")?.with_file_name("slot-1"))?;
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`InUse`](Error::InUse), [`Damaged`](Error::Damaged), [`CutShort`](Error::CutShort),
    /// [`NotPrefs`](Error::NotPrefs), [`NewerFormat`](Error::NewerFormat) or [`Io`](Error::Io).
    /// The file is left as it was.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let storage = file::open(path.as_ref())?;
        Ok(Self::new(storage))
    }

    /// Opens the file at [`app_path`](Self::app_path). In a browser, with the feature `web`, opens
    /// an item of `localStorage` instead.
    ///
    /// ```no_run
    /// let settings = sortie_prefs::Prefs::open_app("Studio", "Game")?;
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`app_path`](Self::app_path) and [`open`](Self::open).
    pub fn open_app(studio: &str, game: &str) -> Result<Self, Error> {
        #[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
        let storage = browser::open(LocalStorage, &browser::item_name(studio, game))?;
        #[cfg(not(all(feature = "web", target_family = "wasm", target_os = "unknown")))]
        let storage = file::open(&Self::app_path(studio, game)?)?;

        Ok(Self::new(storage))
    }

    /// The file `studio/game/prefs` in the platform's folder for application data. Save slots can
    /// go beside it.
    ///
    /// Any two names are safe: what a folder name cannot hold is percent-encoded.
    ///
    /// ```
    /// let path = sortie_prefs::Prefs::app_path("Studio", "Game")?;
    /// assert!(path.ends_with("Studio/Game/prefs"));
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`NoDataFolder`](Error::NoDataFolder) on Android and in a browser.
    #[doc(alias = "persistentDataPath")]
    pub fn app_path(studio: &str, game: &str) -> Result<PathBuf, Error> {
        app::path(studio, game)
    }

    /// Reads the file as last saved, even while it is in use, and writes nothing.
    ///
    /// The copy can be changed in memory, but saving changes is an error.
    ///
    /// ```no_run
    /// let turn = sortie_prefs::Prefs::open_read_only("slot-1")?.get_or("turn", 0);
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`open`](Self::open) but `InUse`. A missing file is [`Io`](Error::Io).
    pub fn open_read_only(path: impl AsRef<Path>) -> Result<Self, Error> {
        let storage = file::open_read_only(path.as_ref())?;
        Ok(Self::new(storage))
    }

    /// Opens what is intact of a file that [`open`](Self::open) refuses, and reports what is not.
    ///
    /// The file is first copied to `NAME.damaged-1` (or the next free number), then rewritten.
    ///
    /// ```no_run
    /// let (prefs, report) = sortie_prefs::Prefs::salvage("slot-1")?;
    /// eprintln!("{} keys are left: {report}", prefs.len());
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`InUse`](Error::InUse), [`Io`](Error::Io), or [`NewerFormat`](Error::NewerFormat): that
    /// file is sound, and the newer game still needs it.
    pub fn salvage(path: impl AsRef<Path>) -> Result<(Self, Salvage), Error> {
        let (storage, report) = file::salvage(path.as_ref())?;
        Ok((Self::new(storage), report))
    }

    /// As [`salvage`](Self::salvage), for what [`open_app`](Self::open_app) refuses. In a browser,
    /// the damaged item is kept as `NAME.damaged-1`, and the prefs start empty.
    ///
    /// ```no_run
    /// let (prefs, report) = sortie_prefs::Prefs::salvage_app("Studio", "Game")?;
    /// eprintln!("{report}");
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`app_path`](Self::app_path) and [`salvage`](Self::salvage).
    pub fn salvage_app(studio: &str, game: &str) -> Result<(Self, Salvage), Error> {
        #[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
        let (storage, report) = browser::salvage(LocalStorage, &browser::item_name(studio, game))?;
        #[cfg(not(all(feature = "web", target_family = "wasm", target_os = "unknown")))]
        let (storage, report) = file::salvage(&Self::app_path(studio, game)?)?;

        Ok((Self::new(storage), report))
    }

    /// Deletes the file at `path`, its lock file, and the copies that are kept beside it. It is no
    /// error if there is none.
    ///
    /// ```
    /// # use sortie_prefs::Prefs;
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let slot = folder.path().join("slot-1");
    /// Prefs::open(&slot)?.close()?;
    /// Prefs::delete(&slot)?;
    /// assert!(!slot.exists());
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`InUse`](Error::InUse) if it is open, or [`Io`](Error::Io).
    pub fn delete(path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        file::delete(path).map_err(Error::from_io(path))
    }

    /// The conflict copies of the file at `path`, oldest first.
    ///
    /// When another program, such as a cloud sync, replaces a file that is open, the next save
    /// keeps what it finds as `NAME.conflict-1` (or the next number) before it writes.
    ///
    /// ```no_run
    /// # use sortie_prefs::Prefs;
    /// for copy in Prefs::conflicts("slot-1")? {
    ///     let turn = Prefs::open_read_only(&copy)?.get_or("turn", 0);
    ///     println!("Another device was at turn {turn}.");
    ///     Prefs::delete(copy)?;
    /// }
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Io`](Error::Io) if the folder cannot be listed.
    pub fn conflicts(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        let path = path.as_ref();
        file::conflicts(path).map_err(Error::from_io(path))
    }
}
