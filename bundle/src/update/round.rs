//! One round of a download: several connections fetch its parts, and one thread writes them.
//!
//! ```text
//! connection: fetch, expand, check, compress --.
//! connection: fetch, expand, check, compress --+--> the job's thread: append, sync
//! ```

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};
use std::{thread, vec};

use super::fetch::{FetchedBlock, Fetcher};
use crate::format::manifest::FileId;
use crate::job::{Reporter, lock};
use crate::net::RemoteFile;
use crate::site::part::Part;
use crate::site::route;
use crate::store::journal::Journal;
use crate::{Error, Result};

/// The journal is synced whenever this much waits, or this long has passed. So a power cut loses
/// little.
const SYNC_SIZE: u64 = 2 << 20;
const SYNC_TIME: Duration = Duration::from_secs(1);
/// The most parts, of up to a block's size each, that wait for the disk.
const BACKLOG: usize = 32;

/// What a connection sends to the job's thread: the blocks of one part, or the error that ended it.
type Arrival<'a> = Result<Vec<FetchedBlock<'a>>>;

/// The requests that no connection has taken yet.
struct Queue<'a>(Mutex<vec::IntoIter<&'a [Part<'a>]>>);

impl<'a> Queue<'a> {
    fn take(&self) -> Option<&'a [Part<'a>]> {
        lock(&self.0).next()
    }
}

/// Fetches `parts` over at most `connections` connections, and appends their blocks to the journal.
///
/// It owns the journal so that a failure or a cancel drops it, and so frees the store, before the
/// connections end. A stalled connection may not end until its time-out.
pub(super) fn run<'a>(
    parts: &'a [Part<'a>],
    fetcher: &Fetcher<'a>,
    connections: usize,
    mut journal: Journal,
) -> Result<Journal> {
    let requests = route::requests(parts);
    let connections = connections.min(requests.len());
    let queue = &Queue(Mutex::new(requests.into_iter()));
    let (sender, arrivals) = mpsc::sync_channel(BACKLOG);
    thread::scope(move |scope| {
        for _ in 0..connections {
            let sender = sender.clone();
            scope.spawn(move || {
                if let Err(error) = run_connection(queue, fetcher, &sender) {
                    let _ = sender.send(Err(error));
                }
            });
        }
        // The channel closes when the last sender is dropped, and that ends the round.
        drop(sender);

        if let Err(error) = write_arrivals(arrivals, &mut journal, fetcher) {
            // The blocks that have come are kept for the next try.
            let _ = journal.sync();
            return Err(error);
        }
        Ok(journal)
    })
}

/// Makes requests on one connection, until none is left or nobody receives what they bring.
fn run_connection<'a>(
    queue: &Queue<'a>,
    fetcher: &Fetcher<'a>,
    sender: &SyncSender<Arrival<'a>>,
) -> Result<()> {
    // A host that ignores `Range` sends a whole file, and that answer serves later requests too.
    let mut last_file: Option<(FileId, RemoteFile)> = None;
    while let Some(request) = queue.take() {
        let id = request[0].span.file;
        // Taking it closes a half-read answer for another file before the next request is made.
        let mut file = match last_file.take() {
            Some((last_id, file)) if last_id == id => file,
            _ => fetcher.open(id),
        };
        let mut unread = route::range(request);
        for part in request {
            let blocks = fetcher.fetch(part, &mut file, unread.clone())?;
            sender.send(Ok(blocks)).map_err(|_| Error::Cancelled)?;
            unread.start = part.span.range().end;
        }
        last_file = Some((id, file));
    }
    Ok(())
}

/// Appends what arrives, until every connection has ended or one has failed.
fn write_arrivals(
    arrivals: Receiver<Arrival>,
    journal: &mut Journal,
    fetcher: &Fetcher,
) -> Result<()> {
    // The journal's name must be durable too, or a power cut loses all that was synced.
    fetcher.transaction.snapshot.folder.sync()?;
    let mut synced_at = Instant::now();
    loop {
        match arrivals.recv_timeout(Reporter::CANCEL_CHECK) {
            Ok(arrival) => append(arrival, journal)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return journal.flush(),
        }
        // All that waits goes before a sync, so a slow disk gets fewer and larger ones.
        for arrival in arrivals.try_iter().take(BACKLOG) {
            append(arrival, journal)?;
        }
        fetcher.reporter.check_cancelled()?;

        let is_late = journal.unsynced() > 0 && synced_at.elapsed() >= SYNC_TIME;
        if is_late || journal.unsynced() >= SYNC_SIZE {
            journal.sync()?;
            synced_at = Instant::now();
        }
    }
}

fn append(arrival: Arrival, journal: &mut Journal) -> Result<()> {
    for block in arrival? {
        journal.append(block.hash, block.size, &block.stored)?;
    }
    Ok(())
}
