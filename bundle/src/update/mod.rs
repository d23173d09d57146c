//! The player's side: checking a site, planning an update, and downloading it into a store.
//!
//! | Module | Job |
//! |---|---|
//! | `updater` | The public calls, each run as a job |
//! | `plan` | The results that the game sees |
//! | `planner`, `request` | Which release to install, and which of its assets |
//! | `download` | Takes the store's lock, plans again, fetches each round, and commits |
//! | `round` | The connections of one round, and the thread that writes what they bring |
//! | `fetch` | Fetching, expanding and checking one part |
//! | `removal` | Deleting a group or a variant |

mod download;
mod fetch;
mod plan;
mod planner;
mod removal;
mod request;
mod round;
mod updater;

pub use plan::{Head, Plan, Status};
pub use updater::Updater;
