//! The player's side: checking a site, planning an update, and downloading it into a store.
//!
//! `updater` is the public face, and runs each call as a job. `planner` picks the release and
//! `request` the assets. `download` takes the store's lock, plans again, fetches and commits.

mod download;
pub(crate) mod fetch_manifest;
mod plan;
mod planner;
mod remove;
mod request;
mod updater;

pub use plan::{Head, Plan, Status};
pub use updater::Updater;
