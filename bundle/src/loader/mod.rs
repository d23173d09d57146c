//! Decodes lists of assets in the background, and shares each among all who ask for it.

mod assets;
mod batch;
mod cache;
mod workers;

use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};
use std::{error, fmt, thread};

pub use assets::{Assets, Failure, LoadError};
use batch::Batch;
use cache::Cache;
use workers::Workers;

use crate::name::normalize_all;
use crate::{Bundle, Bytes, Job};

/// Without threads, one poll ends after this many assets, or after the asset that brings it to
/// this many bytes.
const ASSETS_PER_POLL: usize = 32;
const BYTES_PER_POLL: usize = 256 * 1024;

type Cause = Box<dyn error::Error + Send + Sync>;
type Decode<T> = dyn Fn(&str, Bytes) -> Result<T, Cause> + Send + Sync;

/// Turns names into the game's own type `T`, on worker threads.
///
/// ```no_run
/// use sortie_bundle::{Bundle, Loader};
///
/// let bundle = Bundle::open("game.pack")?;
/// let loader = Loader::new(bundle, |_name, bytes| String::from_utf8(bytes.to_vec()));
/// let texts = loader.load(["intro.txt", "credits.txt"]).wait()?;
/// println!("{}", texts["intro.txt"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// An asset is decoded once, and all who ask for it get the same [`Arc`] for as long as any of
/// them holds it. The loader itself keeps nothing alive: to unload, drop the [`Assets`]. Clones of
/// a loader share its assets and its workers.
#[doc(alias = "Addressables", alias = "LoadAssetsAsync", alias = "Resources")]
pub struct Loader<T> {
    shared: Arc<Shared<T>>,
    workers: Arc<Workers<T>>,
}

struct Shared<T> {
    bundle: Bundle,
    decode: Box<Decode<T>>,
    cache: Mutex<Cache<T>>,
}

impl<T: Send + Sync + 'static> Loader<T> {
    /// A loader that gives each asset's name and bytes to `decode`, with one worker for each core.
    pub fn new<E: Into<Box<dyn error::Error + Send + Sync>>>(
        bundle: Bundle,
        decode: impl Fn(&str, Bytes) -> Result<T, E> + Send + Sync + 'static,
    ) -> Self {
        // A decoder that panics on one file must not hide the others, or end a worker.
        let decode = move |name: &str, bytes| {
            let attempt = AssertUnwindSafe(|| decode(name, bytes).map_err(Into::into));
            panic::catch_unwind(attempt).unwrap_or_else(|why| {
                let text = why.downcast_ref::<String>().map(String::as_str);
                let text = text.or(why.downcast_ref().copied()).unwrap_or("no message");
                Err(format!("the decoder panicked: {text}").into())
            })
        };
        let shared = Shared {
            bundle,
            decode: Box::new(decode),
            cache: Mutex::default(),
        };
        // A browser has no answer, and no threads.
        let cores = thread::available_parallelism().map_or(0, NonZero::get);
        Self {
            shared: Arc::new(shared),
            workers: Workers::new(cores),
        }
    }

    /// Sets how many threads decode at once, over all loads. They exist only while there is work.
    ///
    /// With 0, as in a browser, each poll of a job decodes a few assets on the caller's thread.
    #[must_use]
    pub fn workers(self, count: usize) -> Self {
        let workers = Workers::new(count);
        Self { workers, ..self }
    }

    /// Starts to load `names`. Progress counts the different names.
    ///
    /// The job tries every name, and fails if any of them does. It holds the assets that are in
    /// memory at this call, so the last level may be dropped as soon as the next is asked for.
    ///
    /// A decoder may load other assets, from any loader, and wait for them. Its thread then works on
    /// that load, so its first poll of the job returns only when all the assets have been tried.
    ///
    /// ```no_run
    /// # fn run(loader: sortie_bundle::Loader<String>) -> Result<(), Box<dyn std::error::Error>> {
    /// let village = loader.load(["tree", "house"]).wait()?;
    /// let castle = loader.load(["tree", "tower"]);
    /// drop(village); // The tree stays in memory.
    /// let castle = castle.wait()?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    ///
    /// The job's [`LoadError`] has the cause for each name that could not be read or decoded, and
    /// all the other assets. If assets need each other in a cycle, the one that would close the
    /// cycle fails at once.
    pub fn load(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Job<Assets<T>, LoadError<T>> {
        let batch = Arc::new(Batch::new(Arc::clone(&self.shared), normalize_all(names)));
        let promise = Arc::clone(&batch.promise);
        if self.workers.accept(&batch) {
            // The workers, and not the frame, free the batch.
            let batch = Arc::downgrade(&batch);
            let help = move || {
                // Every worker may be waiting as this decoder is, so it does the work itself.
                if cache::is_in_decoder() {
                    batch.upgrade().inspect(|batch| batch.run_all());
                }
            };
            return Job::new(promise, help).on_threads();
        }
        Job::new(promise, move || {
            if cache::is_in_decoder() {
                return batch.run_all();
            }
            let mut bytes = 0;
            for _ in 0..ASSETS_PER_POLL {
                if bytes < BYTES_PER_POLL {
                    bytes += batch.run_next().unwrap_or(0);
                }
            }
        })
    }
}

impl<T> Clone for Loader<T> {
    fn clone(&self) -> Self {
        Self {
            shared: Arc::clone(&self.shared),
            workers: Arc::clone(&self.workers),
        }
    }
}

impl<T> fmt::Debug for Loader<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Loader({:?})", self.shared.bundle)
    }
}
