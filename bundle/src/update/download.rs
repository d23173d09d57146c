//! Carrying out a plan: fetching its blocks into the journal, round by round, over several connections.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::Updater;
use super::planner::Request;
use crate::format::manifest::{FileId, Hash, MAX_BASE, hash};
use crate::format::{Damage, block, wire};
use crate::job::{Reporter, lock};
use crate::net::RemoteFile;
use crate::read::packs::DamageLog;
use crate::site::Kind;
use crate::site::route::{self, Part, Route};
use crate::store::Transaction;
use crate::store::journal::Journal;
use crate::store::scratch::{self, Scratch};
use crate::{Error, Result};

/// The journal is synced whenever this much waits, or this long has passed. So a power cut loses
/// little, and the disk works while the network does.
const SYNC_SIZE: u64 = 2 << 20;
const SYNC_TIME: Duration = Duration::from_secs(1);

impl Updater {
    /// The store may have changed since the plan was made, so this plans again under the lock.
    ///
    /// If a delta fails, whether the host or the base is at fault, or if the disk fills, perhaps with
    /// scratch files, it starts over without deltas. What has come stays in the journal.
    pub(super) fn install(&self, request: &Request, reporter: &Reporter) -> Result<()> {
        for use_deltas in [true, false] {
            let lock = self.store.lock(reporter)?;
            let Some(mut transaction) = self.prepare(request, self.store.load()?, reporter)? else {
                reporter.set_total(0);
                break;
            };
            transaction.release.manifest.deltas.retain(|_| use_deltas);
            let route = self.route(&transaction)?;
            let journal = transaction.open_journal(lock)?;
            let download = Download {
                updater: self,
                transaction: &transaction,
                journal: &journal,
                reporter,
                scratch: Scratch::new(),
                failure: OnceLock::new(),
                has_missed: AtomicBool::new(false),
            };
            let has_deltas = route.parts.iter().any(|part| part.delta.is_some());
            match download.run(&route) {
                Ok(true) => return transaction.commit(journal, reporter),
                Err(error) if !(has_deltas && error.is_disk_full()) => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }
}

/// What the connections share.
struct Download<'a> {
    updater: &'a Updater,
    transaction: &'a Transaction,
    journal: &'a Journal,
    reporter: &'a Reporter,
    /// The bases that earlier rounds have made.
    scratch: Scratch<'a>,
    /// The first failure stops every connection.
    failure: OnceLock<Error>,
    /// Whether a delta has failed. The others go on.
    has_missed: AtomicBool,
}

impl Download<'_> {
    /// Fetches each round in turn. Gives whether every block has come.
    fn run(mut self, route: &Route) -> Result<bool> {
        let (store, mut rest) = (&self.transaction.snapshot.folder, &route.parts[..]);
        self.reporter.set_left(route.size());
        for round in route.rounds() {
            let mut found = scratch::find(store, &self.transaction.release.manifest.deltas);
            let bases = rest
                .iter()
                .flat_map(|part| part.delta)
                .flat_map(|it| &it.base);
            self.scratch = bases.filter_map(|hash| found.remove_entry(hash)).collect();
            scratch::delete_others(store, &self.scratch);
            self.run_round(round);
            if let Some(error) = self.failure.take() {
                // The blocks that have come are kept for the next try.
                let _ = self.journal.sync();
                return Err(error);
            }
            rest = &rest[round.len()..];
        }
        Ok(!self.has_missed.into_inner())
    }

    fn run_round(&self, round: &[Part]) {
        let requests = route::requests(round);
        let connections = self.updater.connections.min(requests.len());
        let requests = Mutex::new(requests.into_iter());
        let next = || lock(&requests).next();
        let (sync_due, signals) = mpsc::sync_channel(1);
        thread::scope(|scope| {
            for sync_due in vec![sync_due; connections] {
                scope.spawn(move || self.note(self.run_connection(next, &sync_due)));
            }
            self.sync_until_the_end(&signals);
        });
    }

    /// Syncs the journal now and then, until every connection has dropped its sender of `signals`.
    fn sync_until_the_end(&self, signals: &Receiver<()>) {
        self.note(self.transaction.snapshot.folder.sync());
        let mut synced = Instant::now();
        // A stalled connection learns of a cancel only when it times out, and the next download
        // must not wait that long for the lock.
        while !self.reporter.is_cancelled() {
            match signals.recv_timeout(Reporter::CANCEL_CHECK) {
                Err(RecvTimeoutError::Disconnected) => return self.note(self.journal.flush()),
                Err(RecvTimeoutError::Timeout) if synced.elapsed() < SYNC_TIME => continue,
                _ => self.note(self.journal.sync()),
            }
            synced = Instant::now();
        }
        self.note(Err(Error::Cancelled));
        self.journal.close();
    }

    fn note(&self, result: Result<()>) {
        let _ = result.map_err(|error| self.failure.set(error));
    }

    /// Makes requests on one connection, until `next` has none left.
    fn run_connection<'r>(
        &self,
        next: impl Fn() -> Option<&'r [Part<'r>]>,
        sync_due: &SyncSender<()>,
    ) -> Result<()> {
        let mut open: Option<(FileId, RemoteFile)> = None;
        while let Some(request) = next() {
            let id = request[0].span.file;
            open.take_if(|(open, _)| *open != id);
            let file = &self.transaction.release.manifest.files[&id];
            let start = || {
                (
                    id,
                    (self.updater.client).open(Kind::Data, file, self.reporter),
                )
            };
            let (_, remote) = open.get_or_insert_with(start);
            let mut range = route::range(request);
            for part in request {
                if self.failure.get().is_some() {
                    return Ok(());
                }
                // The gap before a part is fetched, and counted, with it.
                self.reporter.advance(part.span.range().start - range.start);
                range.start = part.span.range().end;
                self.receive(part, remote, range.end, sync_due)?;
            }
            remote.end_request();
        }
        Ok(())
    }

    /// Fetches a part of a request that goes on to `end`, checks its blocks, and stores them.
    fn receive(
        &self,
        part: &Part,
        remote: &mut RemoteFile,
        end: u64,
        sync_due: &SyncSender<()>,
    ) -> Result<()> {
        let (mut wire, mut expanded, mut failures) = (vec![0; part.span.len as usize], vec![], 0);
        let bytes = loop {
            remote.read(part.span.offset.into(), &mut wire, end)?;
            let base = self.read_base(part);
            match base.and_then(|base| wire::expand(&wire, &base, part.size, &mut expanded)) {
                Ok(bytes) if has_signed_hashes(part, bytes) => break bytes,
                _ if part.delta.is_none() => remote.reject(wire.len(), &mut failures)?,
                _ => {
                    self.has_missed.store(true, Relaxed);
                    return Ok(());
                }
            }
        };
        let mut lz4 = Vec::new();
        for &(hash, offset, size) in &part.needs {
            let plain = &bytes[offset..][..size];
            let stored = block::compress(plain, &mut lz4).unwrap_or(plain);
            if self.journal.append(hash, size, stored)? >= SYNC_SIZE {
                let _ = sync_due.try_send(());
            }
        }
        if let Some(delta) = part.delta.filter(|_| part.last_use > 0) {
            // A cancelled download no longer has the store's lock.
            self.reporter.check_cancelled()?;
            scratch::write(&self.transaction.snapshot.folder, delta, bytes)?;
        }
        Ok(())
    }

    fn read_base(&self, part: &Part) -> Result<Vec<u8>, Damage> {
        let (snapshot, mut base) = (&self.transaction.snapshot, Vec::new());
        for hash in part.delta.iter().flat_map(|delta| &delta.base) {
            if let Some(block) = self.scratch.get(hash) {
                scratch::read(&snapshot.folder, block, &mut base).map_err(|_| Damage)?;
            } else {
                let block = self.transaction.inventory.get(hash).ok_or(Damage)?;
                let read = block.read(&snapshot.active.packs, &mut base);
                read.inspect_err(|_| snapshot.folder.note_damage())?;
            }
            if base.len() > MAX_BASE {
                return Err(Damage);
            }
        }
        Ok(base)
    }
}

/// Checks each block of `bytes` that is used: the needed ones, or all if later deltas build on them.
fn has_signed_hashes(part: &Part, bytes: &[u8]) -> bool {
    let fits = |(signed, offset, size): (&Hash, _, _)| hash(&bytes[offset..][..size]) == *signed;
    match part.delta.filter(|_| part.last_use > 0) {
        Some(delta) => delta.sized_blocks().all(fits),
        None => part.needs.iter().copied().all(fits),
    }
}
