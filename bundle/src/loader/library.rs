//! What all the loads of one loader share: its bundle, its decoder, and the assets in memory.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use super::assets::Cause;
use super::cache::Cache;
use crate::{Bundle, Bytes};

type Decoder<T> = dyn Fn(&str, Bytes) -> Result<T, Cause> + Send + Sync;

pub(super) struct Library<T> {
    pub(super) bundle: Bundle,
    decoder: Box<Decoder<T>>,
    pub(super) cache: Mutex<Cache<T>>,
}

impl<T: Send + Sync + 'static> Library<T> {
    pub(super) fn new(bundle: Bundle, decoder: Box<Decoder<T>>) -> Self {
        Self {
            bundle,
            decoder,
            cache: Mutex::new(Cache::new()),
        }
    }

    /// Calls the game's decoder. A panic becomes that asset's error, so that it neither hides the
    /// other assets nor ends a worker.
    pub(super) fn decode(&self, name: &str, bytes: Bytes) -> Result<T, Cause> {
        let attempt = AssertUnwindSafe(|| (self.decoder)(name, bytes));
        match panic::catch_unwind(attempt) {
            Ok(result) => result,
            Err(payload) => {
                let message = panic_message(&*payload);
                Err(format!("the decoder panicked: {message}").into())
            }
        }
    }
}

fn panic_message(payload: &(dyn Any + Send)) -> &str {
    if let Some(message) = payload.downcast_ref::<String>() {
        message
    } else if let Some(message) = payload.downcast_ref::<&str>() {
        message
    } else {
        "no message"
    }
}
