//! The browser's `localStorage`, as a [`Storage`](crate::Storage).

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod local_storage;
mod text;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) use self::local_storage::LocalStorage;
