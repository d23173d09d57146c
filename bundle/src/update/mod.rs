//! The player's side: checking a site, planning an update, and downloading it into a store.
//!
//! `updater` is the public face, and runs each call as a job. `planner` picks the release, and
//! `request` the assets. `download` takes the store's lock, plans again, fetches and commits.
//! `plan` has the results that the game sees.

mod download;
mod plan;
mod planner;
mod request;
mod updater;

pub use plan::{Head, Plan, Status};
pub use updater::Updater;
