//! The player's side: checking a site, planning an update, and downloading it into a store.

mod commit;
mod device;
mod fetch;
mod http;
pub(crate) mod journal;
mod link;
mod plan;
mod remove;
mod session;
mod state;
pub(crate) mod stock;
mod store;
mod survey;
mod target;
mod transport;
mod updater;

pub use plan::{Head, Plan, Status};
pub use transport::{Answer, Transport};
pub use updater::Updater;
