//! Runs saves in order, on the caller's thread or in the background.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use crate::Error;
use crate::journal::Changes;
use crate::storage::Storage;

/// A save that was started by [`Prefs::save_in_background`](crate::Prefs::save_in_background).
///
/// Dropping it does not stop the save.
///
/// ```
/// # let mut prefs = sortie_prefs::Prefs::in_memory();
/// let autosave = prefs.save_in_background();
/// // In each later frame:
/// if let Some(Err(error)) = autosave.poll() {
///     eprintln!("Could not save: {error}");
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use = "only this handle tells whether the save failed"]
pub struct Saving(Arc<OnceLock<Result<(), Error>>>);

impl Saving {
    /// How the save ended, or `None` while it runs. It never blocks, so call it each frame.
    pub fn poll(&self) -> Option<Result<(), Error>> {
        self.0.get().cloned()
    }

    /// Blocks until the save ends.
    ///
    /// ```
    /// # let mut prefs = sortie_prefs::Prefs::in_memory();
    /// prefs.save_in_background().wait()?;
    /// # Ok::<(), sortie_prefs::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Prefs::save`](crate::Prefs::save).
    pub fn wait(&self) -> Result<(), Error> {
        self.0.wait().clone()
    }

    pub(crate) fn failed(error: Error) -> Self {
        Self(Arc::new(Err(error).into()))
    }
}

/// A background save leaves its changes in a queue, and starts a thread. Whoever locks the storage
/// next, that thread or the game's, first saves what is queued.
#[derive(Clone)]
pub(crate) struct Saver {
    storage: Arc<Mutex<Storage>>,
    /// Saves that wait behind a slow disk land as one, so the queue cannot outgrow it.
    queue: Arc<Mutex<Option<(Changes, Saving)>>>,
}

impl Saver {
    pub(crate) fn new(storage: Storage) -> Self {
        let (storage, queue) = (Arc::new(storage.into()), Arc::default());
        Self { storage, queue }
    }

    /// Waits for the save that is running, runs the one that is queued, and gives the storage.
    pub(crate) fn flush(&self) -> MutexGuard<'_, Storage> {
        let mut storage = lock(&self.storage);
        let queued = lock(&self.queue).take();
        if let Some((changes, saving)) = queued {
            // If it fails, its records stay pending in the journal.
            saving.0.get_or_init(|| storage.save(changes));
        }
        storage
    }

    pub(crate) fn save_in_background(&self, changes: Changes) -> Saving {
        let mut queue = lock(&self.queue);
        if let Some((queued, saving)) = &mut *queue {
            queued.merge(changes);
            return saving.clone();
        }
        let saving = Saving(Arc::default());
        *queue = Some((changes, saving.clone()));
        drop(queue);
        let saver = self.clone();
        let thread = thread::Builder::new().name("sortie-prefs".into());
        // A browser has no threads.
        if cfg!(target_family = "wasm") || thread.spawn(move || drop(saver.flush())).is_err() {
            drop(self.flush());
        }
        saving
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
