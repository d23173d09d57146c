//! Which players download an asset. A delta serves only those who also have its base.

use crate::format::checksum;
use crate::format::manifest::{Asset, Manifest};

/// Assets with equal audiences are downloaded by the same players. Each field is a checksum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Audience {
    group: u64,
    variant: u64,
    /// All the variants that the name has, or 0 for none. It matters because a player who prefers
    /// one of the others does not download this one.
    choices: u64,
}

impl Audience {
    /// Who downloads `asset`, which is in `manifest`.
    pub(super) fn of(asset: &Asset, manifest: &Manifest) -> Self {
        let mut choices = 0;
        for entry in manifest.entries(&asset.name) {
            if !entry.variant.is_empty() {
                choices ^= checksum(entry.variant.as_bytes());
            }
        }
        Self {
            group: checksum(asset.group.as_bytes()),
            variant: checksum(asset.variant.as_bytes()),
            choices,
        }
    }

    /// Whether every player in `other` is in this audience too.
    pub(super) fn includes(self, other: Self) -> bool {
        // Every player of a group downloads its names that have no variants.
        let is_whole_group = self.choices == 0;
        self == other || (is_whole_group && self.group == other.group)
    }
}
