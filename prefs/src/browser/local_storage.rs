//! The browser's real `localStorage`.

use std::io::{self, ErrorKind};

use web_sys::DomException;
use web_sys::wasm_bindgen::{JsCast, JsValue};

use super::items::Items;

/// Holds no JavaScript object, since those are not `Send`.
pub(crate) struct LocalStorage;

impl Items for LocalStorage {
    fn get(&self, name: &str) -> io::Result<Option<String>> {
        storage()?.get_item(name).map_err(to_io_error)
    }

    fn set(&self, name: &str, text: &str) -> io::Result<()> {
        storage()?.set_item(name, text).map_err(to_io_error)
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
