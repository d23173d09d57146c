//! Saves to the file: one more frame in its log, or a whole new file when that will not do.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::blocks::{self, PAIR, PAYLOAD};
use super::disk::{self, Disk, LockedFile};
use super::frame::{Frame, HEAD, Header, NUMBERS};
use super::survey::{Purpose, Survey};
use crate::Error;
use crate::journal::{Changes, Journal, MAX_SIZE, Records};
use crate::place::{Place, ReadOnly};
use crate::saver::Ledger;

/// The least room that a new file has for saves.
const MIN_LOG: usize = 7 * PAYLOAD;

pub(crate) fn open(path: &Path) -> Result<Ledger, Error> {
    open_on(LockedFile::new(path)?, path)
}

pub(super) fn open_on(mut disk: impl Disk, path: &Path) -> Result<Ledger, Error> {
    let survey = match disk.reader() {
        Ok(reader) => Some(Survey::of(path, reader, Purpose::Open)?),
        Err(e) if e.kind() == ErrorKind::NotFound => None,
        Err(cause) => return Err(Error::io(path, cause)),
    };
    match survey {
        Some(Survey {
            refusal: Some(refusal),
            ..
        }) => Err(refusal),
        Some(survey) => Ok(resume(disk, path, survey)),
        None => {
            let mut ledger = resume(
                disk,
                path,
                Survey {
                    next_number: 1,
                    ..Survey::default()
                },
            );
            ledger.save(Changes::default()).map(|()| ledger)
        }
    }
}

/// Goes on from what a survey found.
pub(super) fn resume(disk: impl Disk, path: &Path, survey: Survey) -> Ledger {
    let Survey {
        records,
        keys,
        end,
        next_number,
        capacity,
        flawless,
        refusal,
        ..
    } = survey;
    let state = if flawless && refusal.is_none() {
        State::Inherited
    } else {
        State::Flawed
    };
    let log = Log {
        disk,
        path: path.into(),
        state,
        end,
        next_number,
        capacity,
    };
    Ledger {
        journal: Journal::new(records, keys),
        place: Box::new(log),
    }
}

/// Reads a file that its owner may be saving to.
pub(crate) fn read_copy(path: &Path) -> Result<Ledger, Error> {
    let mut last_end = None;
    loop {
        let reader = disk::reader(path).map_err(|cause| Error::io(path, cause))?;
        let survey = Survey::of(path, reader, Purpose::Open)?;
        // Reading one block before a save and the next after it looks like a gap. Real damage is
        // in the same place the second time.
        let gap = survey.gaps.first().map(|gap| gap.start);
        match survey.refusal {
            Some(Error::Damaged { .. }) if gap != last_end => last_end = gap,
            Some(refusal) => return Err(refusal),
            None => {
                let place = Box::new(ReadOnly(path.into()));
                return Ok(Ledger {
                    journal: Journal::new(survey.records, survey.keys),
                    place,
                });
            }
        }
    }
}

struct Log<D> {
    disk: D,
    path: PathBuf,
    state: State,
    end: usize,
    next_number: u64,
    capacity: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// All that the file holds is on the disk.
    Durable,
    /// Sound, but its last owner may have died between a write and the sync.
    Inherited,
    /// Torn, damaged, or in doubt after an error: nothing is added to such a file.
    Flawed,
}

impl<D: Disk> Place for Log<D> {
    fn save(&mut self, journal: &mut Journal) -> Result<(), Error> {
        let state = std::mem::replace(&mut self.state, State::Flawed);
        let fits = self.has_room_for(journal.pending()) && !journal.is_mostly_dead();
        let result = if fits && state != State::Flawed {
            self.append(journal.pending(), state)
                .map(|()| journal.mark_saved())
        } else {
            let snapshot = journal.snapshot();
            if snapshot.saved().len() > MAX_SIZE {
                return Err(Error::TooLarge {
                    path: self.path.clone(),
                });
            }
            self.replace(snapshot.saved()).map(|()| *journal = snapshot)
        };
        result.map_err(|cause| Error::io(&self.path, cause))?;
        self.state = State::Durable;
        Ok(())
    }

    fn needs_repair(&self) -> bool {
        self.state == State::Flawed
    }
}

impl<D: Disk> Log<D> {
    fn has_room_for(&self, records: &[u8]) -> bool {
        records.is_empty() || self.end + HEAD + records.len() <= self.capacity
    }

    fn append(&mut self, records: &[u8], state: State) -> io::Result<()> {
        if state == State::Inherited {
            self.disk.sync()?;
            self.disk.sync_folder()?;
        }
        if records.is_empty() {
            return Ok(());
        }
        let mut frame = Vec::with_capacity(HEAD + records.len());
        Frame::write(&mut frame, self.end, self.take_number(), records);
        blocks::write(&mut self.disk, self.end, &frame)?;
        self.end += frame.len();
        self.disk.sync()
    }

    fn replace(&mut self, snapshot: &[u8]) -> io::Result<()> {
        // No game saves this often, but a file may claim that it has.
        if self.next_number > NUMBERS.end / 2 {
            self.next_number = NUMBERS.start;
        }
        let parts = split(snapshot);
        self.end = HEAD + Header::LEN + parts.len() * HEAD + snapshot.len();
        // Room in proportion keeps compactions rare, and a game that saves one big struct each time
        // gets room for several.
        let largest = parts.iter().map(|part| part.len()).max().unwrap_or(0);
        let room = MIN_LOG
            .max(snapshot.len() / 4)
            .max(largest.saturating_mul(4).min(1 << 20));
        let pairs = (self.end + room).div_ceil(PAYLOAD);
        self.capacity = pairs * PAYLOAD;
        let header = Header {
            file_len: pairs as u64 * PAIR as u64,
            snapshot_end: self.end as u64,
        };

        let mut stream = Vec::with_capacity(self.capacity);
        for body in std::iter::once(&header.to_bytes()[..]).chain(parts) {
            let at = stream.len();
            Frame::write(&mut stream, at, self.take_number(), body);
        }
        // The log is written out, not just reserved: then a save's sync has no metadata to flush.
        stream.extend(vec![0; self.capacity - self.end]);
        self.publish(&stream)
            .inspect_err(|_| self.disk.delete_draft())?;
        self.disk.sync_folder()
    }

    fn publish(&mut self, stream: &[u8]) -> io::Result<()> {
        self.disk.create_draft()?;
        blocks::write(&mut self.disk, 0, stream)?;
        self.disk.sync()?;
        self.disk.publish_draft()
    }

    fn take_number(&mut self) -> u64 {
        self.next_number += 1;
        self.next_number - 1
    }
}

/// Cuts between records, into parts of a block or less where it can, so that damage costs few keys.
fn split(snapshot: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    let mut records = Records(snapshot);
    let (mut start, mut end) = (0, 0);
    while records.next().is_some() {
        let next_end = snapshot.len() - records.0.len();
        if next_end - start > PAYLOAD && end > start {
            parts.push(&snapshot[start..end]);
            start = end;
        }
        end = next_end;
    }
    parts.extend((end > start).then(|| &snapshot[start..end]));
    parts
}
