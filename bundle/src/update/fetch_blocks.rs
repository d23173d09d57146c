//! Fetching a route's blocks into the journal, over several connections.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use crate::disk::Folder;
use crate::format::block::Packer;
use crate::format::manifest::{FileId, MAX_BASE, Manifest, hash};
use crate::format::{Damage, wire};
use crate::job::{Reporter, lock};
use crate::net::{Client, RemoteFile};
use crate::read::packs::{DamageLog, Pack};
use crate::site::Kind;
use crate::site::route::{self, Part, Route};
use crate::store::inventory::Inventory;
use crate::store::journal::{Journal, Records};
use crate::{Error, Result};

/// The journal is synced whenever this much waits, or this long has passed. So a power cut loses
/// little, and the disk works while the network does.
const SYNC_SIZE: u64 = 2 << 20;
const SYNC_TIME: Duration = Duration::from_secs(1);

pub(super) struct Fetch<'a> {
    pub(super) client: &'a Client,
    pub(super) connections: usize,
    pub(super) manifest: &'a Manifest,
    /// Where deltas find their bases.
    pub(super) inventory: &'a Inventory,
    pub(super) packs: &'a [Pack],
    pub(super) store: &'a Folder,
    pub(super) journal: &'a Journal,
    pub(super) reporter: &'a Reporter,
}

/// What the connections of one round share.
struct Round<'a> {
    requests: Vec<&'a [Part<'a>]>,
    next: AtomicUsize,
    /// The first one stops them all.
    failure: OnceLock<Error>,
    bad_deltas: Mutex<Vec<&'a Part<'a>>>,
}

/// One connection's buffers.
#[derive(Default)]
struct Scratch {
    wire: Vec<u8>,
    base: Vec<u8>,
    expanded: Vec<u8>,
    packer: Packer,
    records: Records,
}

impl Fetch<'_> {
    pub(super) fn run(&self, route: &Route) -> Result<()> {
        self.reporter.set_left(route.size());
        // A delta that fails, whether the host or the base is at fault, is fetched whole instead.
        let needs = self.round(route)?.into_iter().flat_map(|part| &part.needs);
        let again = Route::new(needs.map(|&(_, need)| Part::whole(need)).collect());
        self.reporter.set_left(again.size());
        self.round(&again).map(drop)
    }

    /// Gives the parts whose deltas failed.
    fn round<'r>(&self, route: &'r Route) -> Result<Vec<&'r Part<'r>>> {
        let round = Round {
            requests: route.requests(),
            next: AtomicUsize::new(0),
            failure: OnceLock::new(),
            bad_deltas: Mutex::default(),
        };
        let fail = |result: Result<()>| drop(result.map_err(|error| round.failure.set(error)));
        thread::scope(|scope| {
            let (nudge, nudged) = mpsc::sync_channel(1);
            for _ in 0..self.connections.min(round.requests.len()) {
                let (nudge, round) = (nudge.clone(), &round);
                scope.spawn(move || {
                    let mut scratch = Scratch::default();
                    fail(self.serve(round, &mut scratch, &nudge));
                    // What has come is kept for the next try, whatever happened after it.
                    fail(self.journal.append(&mut scratch.records).map(drop));
                });
            }
            drop(nudge);
            if !round.requests.is_empty() {
                fail(self.store.sync());
            }
            while nudged.recv_timeout(SYNC_TIME) != Err(RecvTimeoutError::Disconnected) {
                fail(self.journal.sync());
            }
        });
        if let Some(error) = round.failure.into_inner() {
            let _ = self.journal.sync();
            return Err(error);
        }
        Ok(std::mem::take(&mut *lock(&round.bad_deltas)))
    }

    fn serve<'r>(
        &self,
        round: &Round<'r>,
        scratch: &mut Scratch,
        nudge: &SyncSender<()>,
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
                if !self.receive(part, remote, range.end, scratch)? {
                    lock(&round.bad_deltas).push(part);
                }
                let due = scratch.records.is_full() || range.is_empty();
                if due && self.journal.append(&mut scratch.records)? >= SYNC_SIZE {
                    let _ = nudge.try_send(());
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
        scratch: &mut Scratch,
    ) -> Result<bool> {
        scratch.wire.resize(part.span.len as usize, 0);
        let mut failures = 0;
        loop {
            remote.read(part.span.offset.into(), &mut scratch.wire, end)?;
            if self.gather_base(part, &mut scratch.base).is_err() {
                self.store.note_damage();
                return Ok(false);
            }
            let expanded = wire::expand(
                &scratch.wire,
                &scratch.base,
                part.size,
                &mut scratch.expanded,
            );
            let blocks = |bytes| {
                part.needs
                    .iter()
                    .map(move |(at, need)| (need, cut(bytes, *at, need.size)))
            };
            match expanded {
                Ok(bytes) if blocks(bytes).all(|(need, block)| hash(block) == *need.hash) => {
                    for (need, block) in blocks(bytes) {
                        let stored = scratch.packer.pack(block);
                        scratch.records.push(need.hash, need.size, stored);
                    }
                    return Ok(true);
                }
                _ if part.delta.is_some() => return Ok(false),
                _ => remote.reject(scratch.wire.len(), &mut failures)?,
            }
        }
    }

    fn gather_base(&self, part: &Part, base: &mut Vec<u8>) -> Result<(), Damage> {
        base.clear();
        for hash in part.delta.iter().flat_map(|delta| &delta.base) {
            let item = self
                .inventory
                .get(hash)
                .filter(|item| base.len() + item.size as usize <= MAX_BASE);
            item.ok_or(Damage)?.read(self.packs, base)?;
        }
        Ok(())
    }
}

fn cut(bytes: &[u8], at: usize, size: usize) -> &[u8] {
    &bytes[at..at + size]
}
