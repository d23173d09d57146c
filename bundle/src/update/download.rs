//! Carrying out a plan.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use super::Updater;
use super::fetch_blocks::Fetch;
use super::planner::{Request, route};
use crate::Result;
use crate::job::Reporter;

impl Updater {
    /// The store may have changed since the plan was made, so this plans again under the lock.
    pub(super) fn install(&self, request: &Request, reporter: &Reporter) -> Result<()> {
        let mut lock = Some(self.store.lock(reporter)?);
        let snapshot = self.store.load(Some(&self.trust))?;
        let Some(transaction) = self.prepare(request, &snapshot, reporter)? else {
            reporter.set_total(0);
            return Ok(());
        };
        let route = route(&transaction, &request.preference)?;
        let journal = transaction.open_journal()?;
        let fetch = Fetch {
            client: &self.client,
            connections: self.connections,
            manifest: &transaction.release.manifest,
            inventory: &transaction.inventory,
            packs: &snapshot.packs,
            store: &snapshot.folder,
            journal: &journal,
            reporter,
        };
        let (fetching, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let (journal, lock) = (&journal, &mut lock);
            // A stalled connection learns of a cancel only when it times out, and the next download
            // must not wait for that. So this thread frees the lock. It ends when `fetching` drops.
            scope.spawn(move || {
                while ended.recv_timeout(Reporter::CANCEL_CHECK) == Err(RecvTimeoutError::Timeout) {
                    if reporter.is_cancelled() {
                        journal.close();
                        return drop(lock.take());
                    }
                }
            });
            let _fetching = fetching;
            fetch.run(&route)
        })?;
        reporter.check_cancelled()?;
        transaction.commit(journal, reporter)
    }
}
