//! Runs saves in order, on the caller's thread or in the background.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::{io, thread};

use crate::destination::Destination;
use crate::journal::Changes;
use crate::{Error, Saved};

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
pub struct Saving(Arc<OnceLock<Result<Saved, Error>>>);

impl Saving {
    /// How the save ended, or `None` while it runs. It never blocks, so call it each frame.
    pub fn poll(&self) -> Option<Result<Saved, Error>> {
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
    pub fn wait(&self) -> Result<Saved, Error> {
        self.0.wait().clone()
    }

    /// A save that failed before it could start.
    pub(crate) fn failed(error: Error) -> Self {
        let saving = Self::unfinished();
        saving.finish(Err(error));
        saving
    }

    fn unfinished() -> Self {
        Self(Arc::default())
    }

    fn finish(&self, result: Result<Saved, Error>) {
        self.0.set(result).expect("a save ends once");
    }
}

/// A background save leaves its changes in a queue, and starts a thread. Whoever locks the destination
/// next, that thread or the game's, first saves what is queued.
#[derive(Clone)]
pub(crate) struct Saver {
    destination: Arc<Mutex<Destination>>,
    /// Saves that wait behind a slow disk land as one, so the queue cannot outgrow it.
    queue: Arc<Mutex<Option<QueuedSave>>>,
}

struct QueuedSave {
    changes: Changes,
    saving: Saving,
}

impl Saver {
    pub(crate) fn new(destination: Destination) -> Self {
        Self {
            destination: Arc::new(Mutex::new(destination)),
            queue: Arc::default(),
        }
    }

    /// Waits for the save that is running, runs the one that is queued, and gives the destination.
    pub(crate) fn flush(&self) -> MutexGuard<'_, Destination> {
        // Lock the destination, then empty the queue. The other way round, a later save could overtake
        // the one that was taken out. The queue is free again before the slow part.
        let mut destination = lock(&self.destination);
        let queued = lock(&self.queue).take();

        if let Some(queued) = queued {
            // If it fails, its records stay pending in the journal.
            let result = save_without_panic(&mut destination, queued.changes);
            queued.saving.finish(result);
        }
        destination
    }

    pub(crate) fn save_in_background(&self, changes: Changes) -> Saving {
        let mut queue = lock(&self.queue);
        if let Some(queued) = queue.as_mut() {
            // A thread is already on its way to this one.
            queued.changes.merge(changes);
            return queued.saving.clone();
        }

        let saving = Saving::unfinished();
        *queue = Some(QueuedSave {
            changes,
            saving: saving.clone(),
        });
        // A flush locks the queue, and it may run on this thread.
        drop(queue);

        self.flush_on_another_thread();
        saving
    }

    /// Flushes on this thread if no other can be started. A browser has no other.
    fn flush_on_another_thread(&self) {
        if !cfg!(target_family = "wasm") {
            let saver = self.clone();
            let builder = thread::Builder::new().name("sortie-prefs".into());
            let started = builder.spawn(move || drop(saver.flush()));
            if started.is_ok() {
                return;
            }
        }
        drop(self.flush());
    }
}

/// A game's own storage may panic. Whoever waits for the save must still get an answer.
fn save_without_panic(destination: &mut Destination, changes: Changes) -> Result<Saved, Error> {
    let save = AssertUnwindSafe(|| destination.save(changes));
    panic::catch_unwind(save).unwrap_or_else(|_| {
        let cause = io::Error::other("the storage panicked");
        Err(Error::from_io(&destination.path)(cause))
    })
}

/// Locks a mutex, even if a thread has panicked while it held it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
