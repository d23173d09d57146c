//! Fetching a route's blocks into the journal, round by round, over several connections.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use crate::disk::Folder;
use crate::format::block;
use crate::format::manifest::{FileId, Hash, MAX_BASE, Manifest, hash};
use crate::format::{Damage, wire};
use crate::job::{Reporter, lock};
use crate::net::{Client, RemoteFile};
use crate::read::packs::{DamageLog, Pack};
use crate::site::Kind;
use crate::site::route::{self, Need, Part, Route};
use crate::store::inventory::Inventory;
use crate::store::journal::{Journal, Records};
use crate::store::steps::StepFiles;
use crate::{Error, Result};

/// The journal is synced whenever this much waits, or this long has passed. So a power cut loses
/// little, and the disk works while the network does.
const SYNC_SIZE: u64 = 2 << 20;
const SYNC_TIME: Duration = Duration::from_secs(1);

pub(super) struct Fetch<'a> {
    pub(super) client: &'a Client,
    pub(super) connections: usize,
    pub(super) manifest: &'a Manifest,
    /// Where deltas find their bases, besides the step files.
    pub(super) inventory: &'a Inventory,
    pub(super) packs: &'a [Pack],
    pub(super) store: &'a Folder,
    pub(super) journal: &'a Journal,
    pub(super) reporter: &'a Reporter,
}

/// What the connections of one round share.
struct Round<'a, 'n> {
    requests: Vec<&'a [Part<'n>]>,
    steps: &'a StepFiles,
    next: AtomicUsize,
    /// The first failure stops every connection.
    failure: OnceLock<Error>,
    /// The needed blocks of the deltas that failed.
    missed: &'a Mutex<Vec<Need<'n>>>,
}

/// One connection's buffers.
#[derive(Default)]
struct Scratch {
    wire: Vec<u8>,
    base: Vec<u8>,
    expanded: Vec<u8>,
    lz4: Vec<u8>,
    records: Records,
}

impl Fetch<'_> {
    pub(super) fn run(&self, route: &Route) -> Result<()> {
        // A delta that fails, whether the host or the base is at fault, is fetched whole instead.
        let missed = self.follow(route)?.into_iter().map(Part::whole);
        self.follow(&Route::new(missed.collect())).map(drop)
    }

    /// Fetches each round in turn, and gives the blocks whose deltas failed.
    fn follow<'n>(&self, route: &Route<'n>) -> Result<Vec<Need<'n>>> {
        self.reporter.set_left(route.size());
        let mut steps = StepFiles::find(self.store, self.manifest);
        let (missed, mut rest) = (Mutex::default(), &route.parts[..]);
        let bases = |parts: &'_ [Part<'n>]| {
            let deltas: Vec<_> = parts.iter().flat_map(|part| part.delta).collect();
            deltas.into_iter().flat_map(|delta| &delta.base)
        };
        steps.delete_unneeded(self.store, bases(rest));
        for parts in route.rounds() {
            self.run_round(Round {
                requests: route::requests(parts),
                steps: &steps,
                next: AtomicUsize::new(0),
                failure: OnceLock::new(),
                missed: &missed,
            })?;
            let saved = parts.iter().filter(|part| part.last_use > 0);
            saved.flat_map(|part| part.delta).for_each(|d| steps.add(d));
            rest = &rest[parts.len()..];
            steps.delete_unneeded(self.store, bases(rest));
        }
        Ok(std::mem::take(&mut *lock(&missed)))
    }

    fn run_round(&self, round: Round) -> Result<()> {
        let fail = |result: Result<()>| drop(result.map_err(|error| round.failure.set(error)));
        thread::scope(|scope| {
            let (sync_due, sync_requests) = mpsc::sync_channel(1);
            for _ in 0..self.connections.min(round.requests.len()) {
                let (sync_due, round) = (sync_due.clone(), &round);
                scope.spawn(move || {
                    let mut scratch = Scratch::default();
                    fail(self.run_connection(round, &mut scratch, &sync_due));
                    // The blocks that have arrived are kept for the next try, even after a failure.
                    fail(self.journal.append(&mut scratch.records).map(drop));
                });
            }
            drop(sync_due);
            fail(self.store.sync());
            while sync_requests.recv_timeout(SYNC_TIME) != Err(RecvTimeoutError::Disconnected) {
                fail(self.journal.sync());
            }
        });
        if let Some(error) = round.failure.into_inner() {
            let _ = self.journal.sync();
            return Err(error);
        }
        Ok(())
    }

    /// Makes the round's requests on one connection, until there are none left.
    fn run_connection(
        &self,
        round: &Round,
        scratch: &mut Scratch,
        sync_due: &SyncSender<()>,
    ) -> Result<()> {
        let mut open: Option<(FileId, RemoteFile)> = None;
        while let Some(&request) = round.requests.get(round.next.fetch_add(1, Relaxed)) {
            let id = request[0].span.file;
            open.take_if(|(open, _)| *open != id);
            let file = &self.manifest.files[&id];
            let start = || (id, self.client.open(Kind::Data, file, self.reporter));
            let (_, remote) = open.get_or_insert_with(start);
            let mut range = route::range(request);
            for part in request {
                if round.failure.get().is_some() {
                    return Ok(());
                }
                // The gap before a part is fetched, and counted, with it.
                self.reporter.advance(part.span.range().start - range.start);
                range.start = part.span.range().end;
                if !self.receive(part, remote, range.end, round.steps, scratch)? {
                    lock(round.missed).extend(part.needs.iter().map(|(_, need)| need));
                }
                let due = scratch.records.is_full() || range.is_empty();
                if due && self.journal.append(&mut scratch.records)? >= SYNC_SIZE {
                    let _ = sync_due.try_send(());
                }
            }
            remote.end_request();
        }
        Ok(())
    }

    /// Adds a part's blocks to the scratch records. Gives `false` for a delta that fails.
    fn receive(
        &self,
        part: &Part,
        remote: &mut RemoteFile,
        end: u64,
        steps: &StepFiles,
        scratch: &mut Scratch,
    ) -> Result<bool> {
        let Scratch { wire, base, .. } = scratch;
        wire.resize(part.span.len as usize, 0);
        let mut failures = 0;
        let bytes = loop {
            remote.read(part.span.offset.into(), wire, end)?;
            let expanded = (self.read_base(part, steps, base))
                .and_then(|()| wire::expand(wire, base, part.size, &mut scratch.expanded));
            match expanded {
                Ok(bytes) if has_signed_hashes(part, bytes) => break bytes,
                _ if part.delta.is_some() => return Ok(false),
                _ => remote.reject(wire.len(), &mut failures)?,
            }
        };
        for (offset, need) in &part.needs {
            let plain = &bytes[*offset..][..need.size];
            let stored = block::compress(plain, &mut scratch.lz4).unwrap_or(plain);
            scratch.records.push(need.hash, need.size, stored);
        }
        if let Some(delta) = part.delta.filter(|_| part.last_use > 0) {
            // A cancelled download no longer has the store's lock.
            self.reporter.check_cancelled()?;
            StepFiles::write(self.store, delta, bytes)?;
        }
        Ok(true)
    }

    fn read_base(&self, part: &Part, steps: &StepFiles, base: &mut Vec<u8>) -> Result<(), Damage> {
        base.clear();
        for hash in part.delta.iter().flat_map(|delta| &delta.base) {
            if steps.contains(hash) {
                steps.read(self.store, hash, base).map_err(|_| Damage)?;
            } else {
                let block = self.inventory.get(hash).ok_or(Damage)?;
                (block.read(self.packs, base)).inspect_err(|_| self.store.note_damage())?;
            }
            if base.len() > MAX_BASE {
                return Err(Damage);
            }
        }
        Ok(())
    }
}

/// Checks each block of `bytes` that is used: the needed ones, or all if later deltas build on them.
fn has_signed_hashes(part: &Part, bytes: &[u8]) -> bool {
    let fits = |(signed, offset, size): (&Hash, _, _)| hash(&bytes[offset..][..size]) == *signed;
    let needs = part.needs.iter();
    match part.delta.filter(|_| part.last_use > 0) {
        Some(delta) => delta.sized_blocks().all(fits),
        None => needs
            .map(|(offset, need)| (need.hash, *offset, need.size))
            .all(fits),
    }
}
