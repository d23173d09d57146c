//! The player's side: checking a site, planning an update, and downloading it into a store.

mod commit;
mod device;
mod fetch_blocks;
mod fetch_manifest;
mod plan;
mod remove;
mod session;
mod survey;
mod target;
mod updater;

pub use plan::{Head, Plan, Status};
pub use updater::Updater;
