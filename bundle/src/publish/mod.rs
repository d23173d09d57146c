//! The studio's side: a source folder becomes a built-in file, or a release on a site.
//!
//! `release` runs a publication. It reads the site (`history`, `old_blocks`), refuses likely
//! mistakes (`review`), sends the source through `pipeline`, `bases` and `deltas` into `writer`, and
//! adds the old deltas that are still of use (`chains`).

mod audience;
mod bases;
pub(crate) mod builtin;
mod chains;
mod deltas;
mod history;
#[cfg(feature = "update")]
mod info;
mod key;
mod old_blocks;
pub(crate) mod pack;
mod parallel;
pub(crate) mod pipeline;
pub(crate) mod prune;
pub(crate) mod release;
mod review;
mod writer;

pub use chains::CHAIN_RELEASES;
pub use history::DELTA_RELEASES;
#[cfg(feature = "update")]
pub use info::{ReleaseInfo, SiteInfo, site_info};
pub use key::SecretKey;
pub use pack::{Packed, pack};
pub use prune::{Pruned, prune, verify_site};
pub use release::{PublishOptions, Published, publish};
pub use review::{Allow, Changes};
