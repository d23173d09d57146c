//! The browser's real `localStorage`.

use std::io::{self, ErrorKind};

use web_sys::DomException;
use web_sys::wasm_bindgen::{JsCast, JsValue};

use super::text;
use crate::Storage;

/// Holds no JavaScript object, since those are not `Send`.
pub(crate) struct LocalStorage;

impl Storage for LocalStorage {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let item = storage()?.get_item(name).map_err(to_io_error)?;
        Ok(item.map(text::to_bytes))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let item = text::from_bytes(bytes);
        storage()?.set_item(name, &item).map_err(to_io_error)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        storage()?.remove_item(name).map_err(to_io_error)
    }
}

fn storage() -> io::Result<web_sys::Storage> {
    let window = web_sys::window().ok_or_else(no_storage)?;
    let storage = window.local_storage().map_err(to_io_error)?;
    storage.ok_or_else(no_storage)
}

fn no_storage() -> io::Error {
    io::Error::new(ErrorKind::Unsupported, "there is no localStorage here")
}

fn to_io_error(thrown: JsValue) -> io::Error {
    let Some(exception) = thrown.dyn_ref::<DomException>() else {
        return io::Error::other(format!("localStorage: {thrown:?}"));
    };
    if exception.name() == "QuotaExceededError" {
        return io::Error::new(ErrorKind::StorageFull, "localStorage is full");
    }
    io::Error::other(format!("localStorage: {}", exception.message()))
}
