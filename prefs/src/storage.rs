//! The trait by which a game brings its own place for saves.

use std::io;

/// Runs of bytes by name: a platform's save API, a cloud, or a browser's storage.
///
/// Pass one to [`Slot::new`](crate::Slot::new). This crate adds the checksum, the compression and
/// the guard against a second tab, so a storage only moves bytes.
///
/// ```
/// use std::{collections::HashMap, io, sync::Mutex};
///
/// use sortie_prefs::{Prefs, Slot, Storage};
///
/// #[derive(Default)]
/// struct Cloud(Mutex<HashMap<String, Vec<u8>>>);
///
/// impl Storage for Cloud {
///     fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
///         Ok(self.0.lock().unwrap().get(name).cloned())
///     }
///
///     fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
///         self.0.lock().unwrap().insert(name.into(), bytes.into());
///         Ok(())
///     }
///
///     fn remove(&self, name: &str) -> io::Result<()> {
///         self.0.lock().unwrap().remove(name);
///         Ok(())
///     }
/// }
///
/// let slot = Slot::new(Cloud::default(), "slot-1");
/// let mut prefs = Prefs::open(&slot)?;
/// prefs.set("turn", 12);
/// prefs.close()?;
/// assert_eq!(Prefs::open_read_only(&slot)?.get("turn"), Some(12));
/// # Ok::<(), sortie_prefs::Error>(())
/// ```
///
/// Beside a slot's own name it is given that name with an ending, such as `slot-1.conflict-1`. A
/// save in the background calls it from another thread.
pub trait Storage: Send + Sync + 'static {
    /// The bytes under `name`, or `None` if there are none.
    ///
    /// # Errors
    /// Any failure to tell. Never give `None` for one: the game would start with an empty slot.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;

    /// Replaces the bytes under `name` as a whole.
    ///
    /// # Errors
    /// Any failure, which must leave the old bytes. Use [`io::ErrorKind::StorageFull`] for a quota.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;

    /// Removes `name`. This is called only for a name that has bytes.
    ///
    /// # Errors
    /// Any failure.
    fn remove(&self, name: &str) -> io::Result<()>;
}
