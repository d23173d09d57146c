//! The studio's side: a source folder becomes a built-in file, or a release on a site.

pub(crate) mod builtin;
mod changes;
mod history;
mod key;
pub(crate) mod pack;
pub(crate) mod pipeline;
pub(crate) mod prune;
pub(crate) mod release;
mod shelf;
mod stocker;

pub use key::SecretKey;
pub use pack::{Packed, pack};
pub use prune::{Pruned, prune};
pub use release::{DELTA_RELEASES, PublishOptions, Published, publish};
