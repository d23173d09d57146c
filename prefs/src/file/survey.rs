//! Reads a file, and finds out what in it is intact and what is lost.

use std::io::{Read, Seek};
use std::ops::Range;
use std::path::Path;

use super::blocks::{self, PAIR, PAYLOAD, Stream};
use super::frame::{Frame, HEAD, Header, NUMBERS};
use super::source::Source;
use crate::Error;
use crate::journal::{self, MAX_SIZE};

/// Above any file that holds `MAX_SIZE` twice, with its log.
const MAX_FILE: u64 = 3 * MAX_SIZE as u64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Gives up at once on a file with no header.
    Open,
    Salvage,
}

#[derive(Default)]
pub(super) struct Survey {
    /// The records of every intact frame, in order.
    pub(super) records: Vec<u8>,
    /// About how many keys they set.
    pub(super) keys: usize,
    /// The parts of the stream that held saved records, or may have.
    pub(super) gaps: Vec<Range<usize>>,
    /// How much of `records` came before the last gap that may have replaced them.
    pub(super) doubtful: usize,
    /// Where the next frame goes, and its number.
    pub(super) end: usize,
    pub(super) next_number: u64,
    /// The length of the stream.
    pub(super) capacity: usize,
    /// Both copies of everything are sound, and nothing follows the last frame.
    pub(super) flawless: bool,
    /// Why the file must not be opened as it is.
    pub(super) refusal: Option<Error>,
}

impl Survey {
    pub(super) fn of(
        path: &Path,
        mut file: Source<impl Read + Seek>,
        purpose: Purpose,
    ) -> Result<Self, Error> {
        let fail = |cause| Error::io(path, cause);
        let len = file.len;
        let mut stream = Stream::default();
        let mut more = stream.read_chunk(&mut file).map_err(fail)?;
        let header = header(&stream).map_err(|version| Error::NewerFormat {
            path: path.into(),
            version,
        })?;
        let wanted = match (header, purpose) {
            (Some((header, _)), _) => header.file_len.min(len),
            (None, Purpose::Open) => 0,
            (None, Purpose::Salvage) => len,
        };
        if wanted > MAX_FILE {
            return Err(Error::TooLarge { path: path.into() });
        }
        stream
            .first
            .reserve((wanted.saturating_sub(stream.file_len) / 2) as usize);
        while more && stream.file_len < wanted {
            more = stream.read_chunk(&mut file).map_err(fail)?;
        }

        let marked = stream.unmarked.len() < stream.file_len.div_ceil(PAIR as u64) as usize;
        let cut = match header {
            Some((header, _)) => stream.file_len < header.file_len,
            None => stream.starts_like_ours && len < PAIR as u64,
        };
        let mut survey = Self::walk(stream, header.as_ref(), cut);
        survey.flawless &= header.is_some_and(|(header, _)| header.file_len == len);
        let unreadable = file.error.map(fail);
        let path = path.into();
        survey.refusal = match survey.gaps.first() {
            Some(_) if unreadable.is_some() => unreadable,
            _ if cut => Some(Error::CutShort { path, len }),
            Some(_) if header.is_none() && !marked => Some(Error::NotPrefs { path }),
            Some(gap) => Some(Error::Damaged {
                path,
                offset: blocks::file_offset(gap.start),
            }),
            None => None,
        };
        Ok(survey)
    }

    fn walk(mut stream: Stream, header: Option<&(Header, u64)>, cut: bool) -> Self {
        let mut survey = Self {
            capacity: stream.first.len(),
            ..Self::default()
        };
        let (mut at, mut number, snapshot_end) = match header {
            Some((header, number)) => (HEAD + Header::LEN, number + 1, header.snapshot_end),
            None => (0, 0, 0),
        };
        // Bodies are gathered at the front of the first copy, always behind what is still unread.
        let mut gathered = 0;
        let blank = loop {
            if let Some((copy, body, count)) = intact_frame(&stream, at, number) {
                // A save's first record, and often its only one, is seldom a new key.
                survey.keys += count.saturating_sub(((at as u64) >= snapshot_end).into());
                match &stream.second {
                    Some(second) if copy == 1 => {
                        stream.first[gathered..][..body.len()]
                            .copy_from_slice(&second[body.clone()]);
                    }
                    _ => stream.first.copy_within(body.clone(), gathered),
                }
                (gathered, at, number) = (gathered + body.len(), body.end, number + 1);
                continue;
            }
            let blank = stream
                .copies()
                .all(|copy| is_blank(copy.get(at..).unwrap_or_default()));
            // A save starts only after the one before it is on the disk. So a later frame proves
            // that this one was whole once, and is damaged rather than torn.
            if !blank && let Some(later) = later_frame(&stream, at, number) {
                let gap = at..later.body.start - HEAD;
                // Each key stands once in the snapshot, so only a gap in the log replaces anything.
                if gap.end as u64 > snapshot_end {
                    survey.doubtful = gathered;
                }
                (at, number) = (gap.end, later.number);
                survey.gaps.push(gap);
                continue;
            }
            if at == 0 || (at as u64) < snapshot_end || may_hide_saves(&stream, at, cut) {
                survey.gaps.push(at..survey.capacity.max(at));
                survey.doubtful = gathered;
            }
            break blank;
        };
        survey.flawless = blank && stream.second.is_none() && stream.unmarked.is_empty();
        survey.flawless &= survey.capacity.is_multiple_of(PAYLOAD);
        stream.first.truncate(gathered);
        Self {
            records: stream.first,
            end: at,
            next_number: number.max(NUMBERS.start),
            ..survey
        }
    }
}

/// The header and its frame's number.
fn header(stream: &Stream) -> Result<Option<(Header, u64)>, u32> {
    let intact = stream.copies().find_map(|copy| {
        let frame = Frame::read(copy, 0, &NUMBERS)?;
        Some((frame.intact_body(copy)?, frame.number))
    });
    let Some((body, number)) = intact else {
        return Ok(None);
    };
    Ok(Header::parse(body)?.map(|header| (header, number)))
}

/// Which copy has this frame whole, where its records are, and how many.
fn intact_frame(stream: &Stream, at: usize, number: u64) -> Option<(usize, Range<usize>, usize)> {
    let in_copy = |index, copy: &[u8]| {
        let frame = Frame::read(copy, at, &(number.max(NUMBERS.start)..number + 1))?;
        let count = journal::count(frame.intact_body(copy)?)?;
        Some((index, frame.body, count))
    };
    in_copy(0, &stream.first).or_else(|| in_copy(1, stream.second.as_ref()?))
}

/// The first sound head after the frame `number`, which should have been at `at`.
fn later_frame(stream: &Stream, at: usize, number: u64) -> Option<Frame> {
    let head = |at, numbers| {
        stream
            .copies()
            .find_map(|copy| Frame::read(copy, at, numbers))
    };
    let (this, later) = (number..number + 1, number + 1..NUMBERS.end);
    let from = head(at, &this).map_or(at + 1, |frame| frame.body.end);
    (from..stream.first.len()).find_map(|at| head(at, &later))
}

/// Whether blocks that are gone in both copies could have held saves after `at`.
fn may_hide_saves(stream: &Stream, at: usize, cut: bool) -> bool {
    let mut gone = stream
        .unmarked
        .iter()
        .filter(|block| block.end > at)
        .peekable();
    let head_is_blank = stream.first.get(at..at + HEAD).is_some_and(is_blank);
    let log_ends_here = head_is_blank && gone.peek().is_none_or(|block| block.start >= at + HEAD);
    !log_ends_here && (cut || gone.peek().is_some())
}

fn is_blank(bytes: &[u8]) -> bool {
    static ZEROS: [u8; PAYLOAD] = [0; PAYLOAD];
    bytes
        .chunks(PAYLOAD)
        .all(|chunk| chunk == &ZEROS[..chunk.len()])
}
