//! Which players download an asset. A delta serves only those who also have its base.

use std::collections::HashMap;

use crate::format::checksum;

/// Assets with equal audiences are downloaded by the same players.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Audience<'a> {
    group: &'a str,
    variant: &'a str,
    /// A checksum of the variants that the name has, or 0 for none. It matters because a player who
    /// prefers one of the others does not download this one.
    choices: u64,
}

impl Audience<'_> {
    /// Whether every player in `other` is in this audience too.
    pub(super) fn includes(self, other: Self) -> bool {
        self == other || (self.group == other.group && self.choices == 0)
    }
}

/// The audiences of one release: [`Audience::choices`] for each name that has a variant.
pub(super) struct Audiences<'a>(HashMap<&'a str, u64>);

impl<'a> Audiences<'a> {
    /// `keys` are the name and the variant of each asset.
    pub(super) fn new(keys: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut choices = HashMap::new();
        for (name, variant) in keys.filter(|(_, variant)| !variant.is_empty()) {
            *choices.entry(name).or_default() ^= checksum(variant.as_bytes());
        }
        Self(choices)
    }

    pub(super) fn of(&self, (name, variant): (&str, &'a str), group: &'a str) -> Audience<'a> {
        Audience {
            group,
            variant,
            choices: self.0.get(name).copied().unwrap_or(0),
        }
    }
}
