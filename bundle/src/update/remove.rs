//! Taking a downloaded group or variant out of a store.

use std::collections::HashSet;

use super::Updater;
use crate::Result;
use crate::format::manifest::Asset;
use crate::job::Reporter;
use crate::store::journal::Journal;

impl Updater {
    /// Commits the player's release without `group`, and without the blocks that only unwanted
    /// assets have.
    pub(super) fn remove(
        &self,
        group: Option<&str>,
        is_unwanted: impl Fn(&Asset) -> bool,
        reporter: &Reporter,
    ) -> Result<()> {
        let (lock, snapshot) = (self.store.lock(reporter)?, self.store.load()?);
        snapshot.check_release_known()?;
        if snapshot.summary().groups.is_empty() {
            return Ok(());
        }
        let origin = snapshot.origin().clone();
        let mut transaction = self.begin(snapshot, origin, None, reporter)?;
        let assets = &transaction.release.manifest.assets;
        let [unwanted, wanted] = [true, false].map(|unwanted| {
            let assets = assets.iter().filter(|it| is_unwanted(it) == unwanted);
            HashSet::from_iter(assets.flat_map(|it| &it.blocks).map(|block| block.hash))
        });
        let was_installed = group.is_some_and(|group| transaction.groups.remove(group));
        if transaction.remove_blocks(&(&unwanted - &wanted)) || was_installed {
            let journal = Journal::open(&transaction.snapshot, lock, transaction.resumed.clone())?;
            transaction.commit(journal, reporter)?;
        }
        Ok(())
    }
}
