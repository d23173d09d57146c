//! Runs saves in order, on the caller's thread or on one of its own.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};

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
    /// # Errors
    /// Those of [`Prefs::save`](crate::Prefs::save).
    pub fn wait(&self) -> Result<(), Error> {
        self.0.wait().clone()
    }

    pub(crate) fn failed(error: Error) -> Self {
        Self(Arc::new(Err(error).into()))
    }

    fn end(&self, result: Result<(), Error>) {
        self.0.get_or_init(|| result);
    }
}

type Job = (Changes, Saving);

pub(crate) struct Saver {
    storage: Arc<Mutex<Storage>>,
    /// Started by the first background save.
    worker: Option<(Sender<Job>, JoinHandle<()>)>,
    newest: Option<Saving>,
}

impl Saver {
    pub(crate) fn new(storage: Storage) -> Self {
        Self {
            storage: Arc::new(Mutex::new(storage)),
            worker: None,
            newest: None,
        }
    }

    /// The storage, once every background save has ended.
    pub(crate) fn idle(&mut self) -> MutexGuard<'_, Storage> {
        if let Some(saving) = self.newest.take() {
            // If it failed, its records are still pending in the journal.
            let _ = saving.wait();
        }
        lock(&self.storage)
    }

    pub(crate) fn save_in_background(&mut self, changes: Changes) -> Saving {
        let saving = Saving(Arc::default());
        if self.worker.is_none() && !cfg!(target_family = "wasm") {
            let ((sender, jobs), storage) = (mpsc::channel(), self.storage.clone());
            let thread = thread::Builder::new().name("sortie-prefs".into());
            let thread = thread.spawn(move || work(&storage, &jobs));
            self.worker = thread.ok().map(|thread| (sender, thread));
        }
        let job = (changes, saving.clone());
        let unsent = match &self.worker {
            Some((sender, _)) => sender.send(job).err().map(|unsent| unsent.0),
            None => Some(job),
        };
        match unsent {
            Some((changes, _)) => saving.end(lock(&self.storage).save(changes)),
            None => self.newest = Some(saving.clone()),
        }
        saving
    }
}

impl Drop for Saver {
    /// Lets the started saves end, so that the file is free when this returns.
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.worker.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

fn work(storage: &Mutex<Storage>, jobs: &Receiver<Job>) {
    for (mut changes, first) in jobs {
        // Saves that queued behind a slow disk land as one, so the queue cannot outgrow it.
        let mut savings = vec![first];
        for (more, saving) in jobs.try_iter() {
            changes.records.extend(more.records);
            changes.size = more.size;
            savings.push(saving);
        }
        let result = lock(storage).save(changes);
        savings.iter().for_each(|saving| saving.end(result.clone()));
    }
}

fn lock(storage: &Mutex<Storage>) -> MutexGuard<'_, Storage> {
    storage.lock().unwrap_or_else(PoisonError::into_inner)
}
