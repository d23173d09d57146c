//! What a release changes, and the changes that `publish` refuses unless they are allowed.

use std::collections::{BTreeSet, HashSet};

use super::history::SiteRelease;
use super::pipeline::Input;
use crate::format::manifest::{Asset, Block, Manifest};
use crate::name::BASE;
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
            let Some(before) = old.find(&asset.name, &asset.variant) else {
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
        let is_gone = |asset: &&Asset| new.find(&asset.name, &asset.variant).is_none();
        changes.removed = old.assets.iter().filter(is_gone).map(label).collect();
        changes
    }
}

/// Fails with every likely mistake in publishing `input` after `last`, less those `allowed`.
pub(super) fn refuse_mistakes(
    last: &SiteRelease,
    input: &Input,
    key: &SecretKey,
    allowed: &[Allow],
) -> Result<()> {
    let (old, files) = (last.manifest(), input.files());
    if files.is_empty() && !old.assets.is_empty() {
        let reason = "it has no files, and would delete every player's assets";
        return Err(Error::invalid("the source folder", reason));
    }
    let mut mistakes = Vec::new();
    if last.head.key != key.0.verifying_key() && !allowed.contains(&Allow::Key) {
        let old = hex::encode(last.head.key);
        mistakes.push(format!("was signed by another key, {old} (--allow key)"));
    }
    let groups: HashSet<_> = files.iter().map(|f| &*f.group).chain([BASE]).collect();
    let mut dropped = old.groups();
    dropped.retain(|group| !groups.contains(&**group));
    if !dropped.is_empty() && !allowed.contains(&Allow::Group) {
        mistakes.push(format!(
            "has groups that would be dropped: {dropped:?} (--allow group)"
        ));
    }
    let names: HashSet<_> = files.iter().map(|file| &file.name).collect();
    let before: BTreeSet<_> = old.assets.iter().map(|asset| &asset.name).collect();
    let gone: Vec<_> = before.iter().filter(|n| !names.contains(*n)).collect();
    if 2 * gone.len() > before.len() && !allowed.contains(&Allow::Removal) {
        let (gone, all, first) = (gone.len(), before.len(), gone[0]);
        let loss = format!("would lose {gone} of its {all} names, such as {first:?}");
        mistakes.push(loss + " (--allow removal)");
    }
    if mistakes.is_empty() {
        return Ok(());
    }
    let reason = format!(
        "the site's release {} {}",
        last.number(),
        mistakes.join(", and ")
    );
    Err(Error::invalid("nothing was published", reason))
}
