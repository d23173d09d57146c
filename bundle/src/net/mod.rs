//! Requests to a site, and their retries. Nothing here knows the store.

mod client;
mod http;
mod transport;

pub(crate) use client::{Client, RemoteFile};
pub(crate) use http::{Address, Http};
pub(crate) use transport::Local;
pub use transport::{Answer, Transport};
