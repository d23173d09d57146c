//! Taking a downloaded group or variant out of a store.

use std::collections::HashSet;

use super::Updater;
use crate::format::manifest::{Asset, Hash, Manifest};
use crate::job::Reporter;
use crate::{Error, Result};

impl Updater {
    pub(super) fn delete_group(&self, group: &str, reporter: &Reporter) -> Result<()> {
        let is_builtin =
            (self.store.builtin.catalog.summary.origin.installed.iter()).any(|g| g == group);
        if is_builtin && self.installed().groups().iter().any(|g| g == group) {
            return Err(Error::invalid(group, "a built-in group cannot be removed"));
        }
        self.delete(Some(group), |asset| asset.group == group, reporter)
    }

    pub(super) fn delete_variant(&self, variant: &str, reporter: &Reporter) -> Result<()> {
        if self.preference.rank(variant).is_some() {
            let reason = "a variant that the updater uses cannot be removed";
            return Err(Error::invalid(format!("{variant:?}"), reason));
        }
        self.delete(
            None,
            |asset| asset.variant.eq_ignore_ascii_case(variant),
            reporter,
        )
    }

    /// Commits the installed release without `group`, and without the blocks that only unwanted
    /// assets have.
    fn delete(
        &self,
        group: Option<&str>,
        is_unwanted: impl Fn(&Asset) -> bool,
        reporter: &Reporter,
    ) -> Result<()> {
        let _lock = self.store.lock(reporter)?;
        let snapshot = self.store.load(Some(&self.trust))?;
        snapshot.check_not_lost()?;
        if snapshot.active.summary.groups.is_empty() {
            return Ok(());
        }
        let mut transaction = self.begin(&snapshot, snapshot.head(), None, reporter)?;
        let unwanted = blocks_only_in(&transaction.release.manifest, is_unwanted);
        let was_installed = group.is_some_and(|group| transaction.groups.remove(group));
        if transaction.remove_blocks(&unwanted) || was_installed {
            let journal = transaction.open_journal()?;
            transaction.commit(journal, reporter)?;
        }
        Ok(())
    }
}

fn blocks_only_in(manifest: &Manifest, is_inside: impl Fn(&Asset) -> bool) -> HashSet<Hash> {
    let hashes = |inside: bool| -> HashSet<_> {
        let assets = manifest.assets.iter().filter(|a| is_inside(a) == inside);
        assets.flat_map(|a| &a.blocks).map(|b| b.hash).collect()
    };
    &hashes(true) - &hashes(false)
}
