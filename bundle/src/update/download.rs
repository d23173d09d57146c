//! Carrying out a plan: fetching its blocks into the journal, round by round.
//!
//! ```text
//! connection: fetch, expand, check, compress --.
//! connection: fetch, expand, check, compress --+--> the job's thread: append, sync
//! ```

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::Updater;
use super::request::Request;
use crate::format::manifest::{FileId, Hash, MAX_BASE, SiteFile, hash};
use crate::format::{Damage, block, wire};
use crate::job::{Reporter, lock};
use crate::net::RemoteFile;
use crate::read::packs::DamageLog;
use crate::site::Kind;
use crate::site::route::{self, Part};
use crate::store::Transaction;
use crate::store::journal::Journal;
use crate::store::scratch::{self, Scratch};
use crate::{Error, Result};

/// The journal is synced whenever this much waits, or this long has passed. So a power cut loses
/// little.
const SYNC_SIZE: u64 = 2 << 20;
const SYNC_TIME: Duration = Duration::from_secs(1);
/// The most parts, of up to a block's size each, that wait for the disk.
const BACKLOG: usize = 32;

/// What a connection got of one part: each block's hash, its size, and its bytes as they are stored.
type Blocks<'a> = Vec<(&'a Hash, usize, Vec<u8>)>;

impl Updater {
    /// The store may have changed since the plan was made, so this plans again under the lock.
    ///
    /// If a delta fails, whether the host or the base is at fault, or if the disk fills, perhaps with
    /// scratch files, it starts over without deltas. What has come stays in the journal.
    pub(super) fn install(&self, request: &Request, reporter: &Reporter) -> Result<()> {
        for use_deltas in [true, false] {
            let lock = self.store.lock(reporter)?;
            let Some(mut transaction) = self.prepare(request, self.store.load()?, reporter)? else {
                reporter.set_left(0);
                break;
            };
            transaction.release.manifest.deltas.retain(|_| use_deltas);
            let route = request.route(&transaction)?;
            let journal = Journal::open(&transaction, lock)?;
            reporter.set_left(route.size());
            let fetched = route.rounds().try_fold(journal, |journal, parts| {
                let later = route.parts.iter().filter(|it| it.round >= parts[0].round);
                let bases = later.flat_map(|it| it.delta).flat_map(|it| &it.base);
                let round = Round {
                    updater: self,
                    transaction: &transaction,
                    reporter,
                    requests: Mutex::new(route::requests(parts).into_iter()),
                    scratch: scratch::keep_only(&transaction, bases.collect()),
                };
                round.run(journal)
            });
            let has_deltas = route.parts.iter().any(|part| part.delta.is_some());
            let has_all = |got: &Journal| route.needs().all(|it| got.blocks.contains_key(it.0));
            match fetched {
                Ok(journal) if has_all(&journal) => return transaction.commit(journal, reporter),
                Err(error) if !(has_deltas && error.is_disk_full()) => return Err(error),
                // Only a route with deltas gets here: a whole block arrives or gives an error.
                _ => {}
            }
        }
        Ok(())
    }
}

/// What the connections of one round share.
struct Round<'a> {
    updater: &'a Updater,
    transaction: &'a Transaction,
    reporter: &'a Reporter,
    /// Those that no connection has taken yet.
    requests: Mutex<std::vec::IntoIter<&'a [Part<'a>]>>,
    /// The bases that earlier rounds have made, for this one and later ones.
    scratch: Scratch<'a>,
}

impl<'a> Round<'a> {
    /// A failure or a cancel drops the journal, and so frees the store, before the connections end.
    /// One that is stalled may take until its time-out.
    fn run(&self, mut journal: Journal) -> Result<Journal> {
        let connections = self.updater.connections.min(lock(&self.requests).len());
        let (sender, arrivals) = mpsc::sync_channel(BACKLOG);
        thread::scope(move |scope| {
            for sender in vec![sender; connections] {
                scope.spawn(move || {
                    if let Err(error) = self.run_connection(&sender) {
                        let _ = sender.send(Err(error));
                    }
                });
            }
            // The blocks that have come are kept for the next try.
            (self.append_all(arrivals, &mut journal)).inspect_err(|_| drop(journal.sync()))?;
            Ok(journal)
        })
    }

    /// Appends what arrives, until every connection has ended or one has failed.
    fn append_all(&self, arrivals: Receiver<Result<Blocks>>, journal: &mut Journal) -> Result<()> {
        // The journal's name must be durable too, or a power cut loses all that was synced.
        self.transaction.snapshot.folder.sync()?;
        let mut synced_at = Instant::now();
        loop {
            let first = arrivals.recv_timeout(Reporter::CANCEL_CHECK);
            if matches!(first, Err(RecvTimeoutError::Disconnected)) {
                return journal.flush();
            }
            // All that waits goes before a sync, so a slow disk gets fewer and larger ones.
            for blocks in first.into_iter().chain(arrivals.try_iter().take(BACKLOG)) {
                for (hash, size, stored) in blocks? {
                    journal.append(hash, size, &stored)?;
                }
            }
            self.reporter.check_cancelled()?;
            let is_late = journal.unsynced() > 0 && synced_at.elapsed() >= SYNC_TIME;
            if is_late || journal.unsynced() >= SYNC_SIZE {
                journal.sync()?;
                synced_at = Instant::now();
            }
        }
    }

    /// Makes requests on one connection, until none is left or nobody receives what they bring.
    fn run_connection(&self, sender: &SyncSender<Result<Blocks<'a>>>) -> Result<()> {
        let (client, manifest) = (&self.updater.client, &self.transaction.release.manifest);
        // A host that ignores `Range` sends a whole file, and that answer serves later requests too.
        let mut open: Option<(FileId, RemoteFile)> = None;
        for request in std::iter::from_fn(|| lock(&self.requests).next()) {
            let (id, mut range) = (request[0].span.file, route::range(request));
            let SiteFile { hash, size } = manifest.files[&id];
            let new = || RemoteFile::new(client, Kind::Data.file_name(&hash), size, self.reporter);
            open.take_if(|(open, _)| *open != id);
            let (_, remote) = open.get_or_insert_with(|| (id, new()));
            for part in request {
                // The gap before a part is fetched with it.
                let span = part.span.range();
                let gap = (span.start - range.start) as usize;
                let check = |wire: &[u8]| self.check(part, &wire[gap..]);
                let blocks = remote.fetch(range.start..span.end, range.end, check)?;
                sender.send(blocks).map_err(|_| Error::Cancelled)?;
                range.start = span.end;
            }
        }
        Ok(())
    }

    /// Expands and checks a part. `None` has it fetched again. A delta that fails is not fetched
    /// again, and gives no blocks.
    fn check(&self, part: &Part<'a>, wire: &[u8]) -> Option<Result<Blocks<'a>>> {
        let (base, mut buffer) = (self.read_base(part), Vec::new());
        match base.and_then(|base| wire::expand(wire, &base, part.size, &mut buffer)) {
            Ok(bytes) if has_signed_hashes(part, bytes) => Some(self.keep(part, bytes)),
            _ => part.delta.map(|_| Ok(Vec::new())),
        }
    }

    /// Saves a part's `bytes` if later deltas need them, and compresses the blocks for the journal.
    fn keep(&self, part: &Part<'a>, bytes: &[u8]) -> Result<Blocks<'a>> {
        if let Some(delta) = part.delta.filter(|_| part.last_use > 0) {
            // A cancelled download no longer has the store's lock.
            self.reporter.check_cancelled()?;
            scratch::write(&self.transaction.snapshot.folder, delta, bytes)?;
        }
        let mut lz4 = Vec::new();
        let blocks = part.needs.iter().map(|&(hash, offset, size)| {
            let plain = &bytes[offset..][..size];
            let stored = block::compress(plain, &mut lz4).unwrap_or(plain);
            (hash, size, stored.to_vec())
        });
        Ok(blocks.collect())
    }

    fn read_base(&self, part: &Part) -> Result<Vec<u8>, Damage> {
        let (snapshot, mut base) = (&self.transaction.snapshot, Vec::new());
        for hash in part.delta.iter().flat_map(|delta| &delta.base) {
            if let Some(block) = self.scratch.get(hash) {
                scratch::read(&snapshot.folder, block, &mut base).map_err(|_| Damage)?;
            } else {
                let block = self.transaction.inventory.get(hash).ok_or(Damage)?;
                let stored = block.stored(&snapshot.active.packs);
                let read = stored.and_then(|stored| block::unpack(stored, block.size, &mut base));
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
