//! Requests to a site, and their retries. Nothing here knows the store.

mod backoff;
mod client;
pub(crate) mod http;
mod manifest;
mod remote_file;
mod transport;

pub(crate) use client::Client;
pub(crate) use remote_file::RemoteFile;
pub use transport::{Answer, Transport};
