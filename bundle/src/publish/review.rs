//! What a release changes, and the changes that `publish` refuses unless they are allowed.

use super::history::SiteRelease;
use crate::format::manifest::{Asset, Block, Manifest};
use crate::{Error, Result, SecretKey};

/// A change that is usually a mistake, so that [`publish`](super::publish()) must be told to allow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Allow {
    /// Sign with another key than the last release's. Apps that lack the key get no more updates.
    Key,
    /// Drop a group that the last release had.
    Group,
    /// Remove over half of the last release's names.
    Removal,
}

/// How a release differs from the one before it. Each list is sorted, and a variant's asset stands
/// in it as `name (variant)`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// The assets that are new.
    pub added: Vec<String>,
    /// The assets that have other bytes.
    pub changed: Vec<String>,
    /// The assets that are gone.
    pub removed: Vec<String>,
    /// The assets that are in another group, each with its old group and its new one.
    pub moved: Vec<(String, String, String)>,
}

impl Changes {
    pub(super) fn between(old: &Manifest, new: &Manifest) -> Self {
        let label = |asset: &Asset| match asset.key() {
            (name, "") => name.to_owned(),
            (name, variant) => format!("{name} ({variant})"),
        };
        let mut changes = Self::default();
        for asset in &new.assets {
            let Some(before) = old.find(asset) else {
                changes.added.push(label(asset));
                continue;
            };
            let hash = |block: &Block| block.hash;
            if !(before.blocks.iter().map(hash)).eq(asset.blocks.iter().map(hash)) {
                changes.changed.push(label(asset));
            }
            if before.group != asset.group {
                let (from, to) = (before.group.clone(), asset.group.clone());
                changes.moved.push((label(asset), from, to));
            }
        }
        let is_gone = |asset: &&Asset| new.find(asset).is_none();
        changes.removed = old.assets.iter().filter(is_gone).map(label).collect();
        changes
    }
}

/// Fails with every likely mistake in publishing the assets of `new` after `last`, less those
/// `allowed`.
pub(super) fn refuse_mistakes(
    last: &SiteRelease,
    new: &Manifest,
    key: &SecretKey,
    allowed: &[Allow],
) -> Result<()> {
    let (old, mut mistakes) = (last.manifest(), Vec::new());
    if new.assets.is_empty() && !old.assets.is_empty() {
        let reason = "it has no files, and would delete every player's assets";
        return Err(Error::invalid("the source folder", reason));
    }
    if last.head.key != key.0.verifying_key() && !allowed.contains(&Allow::Key) {
        let old = hex::encode(last.head.key);
        mistakes.push(format!("was signed by another key, {old} (--allow key)"));
    }
    let (mut dropped, groups) = (old.groups(), new.groups());
    dropped.retain(|group| groups.binary_search(group).is_err());
    if !dropped.is_empty() && !allowed.contains(&Allow::Group) {
        mistakes.push(format!("would lose the groups {dropped:?} (--allow group)"));
    }
    let mut gone = Vec::from_iter(old.names().map(|entries| &entries[0].name));
    let all = gone.len();
    gone.retain(|name| new.entries(name).is_empty());
    if 2 * gone.len() > all && !allowed.contains(&Allow::Removal) {
        let (gone, first) = (gone.len(), gone[0]);
        let loss = format!("would lose {gone} of its {all} names, such as {first:?}");
        mistakes.push(loss + " (--allow removal)");
    }
    if mistakes.is_empty() {
        return Ok(());
    }
    let (release, mistakes) = (last.number(), mistakes.join(", and "));
    let reason = format!("the site's release {release} {mistakes}");
    Err(Error::invalid("nothing was published", reason))
}
