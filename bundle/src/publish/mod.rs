//! The studio's side: a source folder becomes a built-in file, or a release on a site.
//!
//! `release` runs a publication. It reads the site (`history`, `recent`, `anchors`), refuses likely
//! mistakes (`review`), sends the source through `pipeline`, `bases` and `deltas` into `writer`, and
//! adds the old deltas that are still of use (`chains`).

mod anchors;
mod audience;
mod bases;
pub(crate) mod builtin;
mod chains;
mod deltas;
mod history;
#[cfg(feature = "update")]
mod info;
mod key;
pub(crate) mod pack;
mod parallel;
pub(crate) mod pipeline;
pub(crate) mod prune;
mod recent;
pub(crate) mod release;
mod review;
mod writer;

pub use chains::CHAIN_RELEASES;
#[cfg(feature = "update")]
pub use info::{ReleaseInfo, SiteInfo, site_info};
pub use key::SecretKey;
pub use pack::{Packed, pack};
pub use prune::{Pruned, prune, verify_site};
pub use recent::DELTA_RELEASES;
pub use release::{PublishOptions, Published, publish};
pub use review::{Allow, Changes};
