//! Reads a file, and finds out what in it is intact and what is lost.

use std::io::{Read, Seek};
use std::ops::Range;
use std::path::Path;

use super::blocks::{self, CHUNK, LenientReader, PAIR, PAYLOAD, Stream};
use super::frame::{Frame, HEAD, Header, LogEnd, NUMBERS};
use crate::Error;
use crate::journal::{self, Journal, MAX_SIZE};

/// Above any file that holds `MAX_SIZE`.
const MAX_FILE: u64 = 3 * MAX_SIZE as u64;

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// Gives up at once on a file with no header.
    Open,
    /// Looks for frames in the whole file, even with no header.
    Salvage,
}

#[derive(Default)]
pub(super) struct Scan {
    /// The records of every intact frame, in order. It needs no repair only if both copies of
    /// everything are sound, and nothing follows the last frame.
    pub(super) journal: Journal,
    /// The parts of the stream that held saved records, or may have.
    pub(super) gaps: Vec<Range<usize>>,
    /// How many bytes of records came before the last gap. A lost save may have replaced them.
    pub(super) doubtful_len: usize,
    pub(super) end: LogEnd,
    pub(super) file_len: u64,
    /// Why the file must not be opened as it is.
    pub(super) refusal: Option<Error>,
}

impl Scan {
    /// Fails only if nothing can be told of the file's records. Damage is a `refusal`, since
    /// salvage and the writer still need the rest. `path` is for errors.
    pub(super) fn of(path: &Path, file: impl Read + Seek, purpose: Purpose) -> Result<Self, Error> {
        let fail = Error::at(path);
        let mut file = LenientReader::new(file).map_err(fail)?;
        let (path, len, mut stream) = (path.to_owned(), file.len, Stream::default());
        stream.read_to(CHUNK as u64, &mut file).map_err(fail)?;
        let header = match header(&stream) {
            Ok(header) => header,
            Err(version) => return Err(Error::NewerFormat { path, version }),
        };
        let wanted = match (header, purpose) {
            (Some((header, _)), _) => header.file_len.min(len),
            (None, Purpose::Open) => 0,
            (None, Purpose::Salvage) => len,
        };
        if wanted > MAX_FILE {
            return Err(Error::TooLarge { path });
        }
        stream.read_to(wanted, &mut file).map_err(fail)?;

        let has_marks = (stream.unmarked.len() as u64) < file.position.div_ceil(PAIR as u64);
        let cut = match header {
            Some((header, _)) => len < header.file_len,
            None => stream.unmarked.is_empty() && len < PAIR as u64,
        };
        let mut scan = Self::walk(stream, header, cut);
        scan.file_len = len;
        scan.refusal = match (scan.gaps.first(), file.error) {
            (Some(_), Some(cause)) => Some(fail(cause)),
            _ if cut => Some(Error::CutShort { path, len }),
            (Some(_), _) if header.is_none() && !has_marks => Some(Error::NotPrefs { path }),
            (Some(gap), _) => {
                let offset = blocks::file_offset(gap.start);
                Some(Error::Damaged { path, offset })
            }
            (None, _) => None,
        };
        let has_its_length = header.is_some_and(|(header, _)| header.file_len == len);
        scan.journal.needs_repair |=
            scan.refusal.is_some() || !has_its_length || !len.is_multiple_of(PAIR as u64);
        Ok(scan)
    }

    /// Follows the frames from the header on. `cut` tells that the end of the file is missing.
    fn walk(mut stream: Stream, header: Option<(Header, LogEnd)>, cut: bool) -> Self {
        let mut scan = Self::default();
        let (snapshot_end, mut end) =
            header.map_or_else(Default::default, |(header, end)| (header.snapshot_end, end));
        // To save memory, the bodies are moved to the front of the first copy. `gathered` never
        // passes the read position, so this overwrites only what has been read.
        let mut gathered = 0;
        loop {
            let (at, in_snapshot) = (end.at, (end.at as u64) < snapshot_end);
            if let Some((frame, count, copy)) = intact_frame(&stream, end) {
                // An estimate: most saves are one key that is not new, and the writer's stamp.
                scan.journal.key_count += count.saturating_sub(if in_snapshot { 0 } else { 2 });
                let body = frame.body.clone();
                match &stream.second {
                    Some(second) if copy == 1 => {
                        stream.first[gathered..][..body.len()].copy_from_slice(&second[body]);
                    }
                    _ => stream.first.copy_within(body, gathered),
                }
                (gathered, end) = (gathered + frame.body.len(), end.after(&frame));
                continue;
            }
            let blank = stream.copies().all(|c| c.get(at..).is_none_or(is_blank));
            // A save starts only after the one before it is on the disk. So a later frame proves
            // that this one was whole once, and is damaged rather than torn.
            if !blank && let Some(later) = later_frame(&stream, end) {
                (end.at, end.number) = (later.body.start - HEAD, later.number);
                // Each key is in the snapshot once, so only a gap in the log replaces anything.
                if end.at as u64 > snapshot_end {
                    scan.doubtful_len = gathered;
                }
                scan.gaps.push(at..end.at);
                continue;
            }
            if at == 0 || in_snapshot || may_hide_saves(&stream, at, cut) {
                scan.gaps.push(at..stream.first.len().max(at));
                scan.doubtful_len = gathered;
            }
            scan.journal.needs_repair =
                !blank || stream.second.is_some() || !stream.unmarked.is_empty();
            stream.first.truncate(gathered);
            (scan.journal.saved, scan.end) = (stream.first, end);
            return scan;
        }
    }
}

/// The header, and where its frame ends.
fn header(stream: &Stream) -> Result<Option<(Header, LogEnd)>, u32> {
    let intact = stream.copies().find_map(|copy| {
        let frame = Frame::read(copy, 0, &NUMBERS)?;
        Some((frame.intact_body(copy)?, LogEnd::default().after(&frame)))
    });
    let Some((body, end)) = intact else {
        return Ok(None);
    };
    Ok(Header::parse(body)?.map(|header| (header, end)))
}

/// The next frame, how many records it has, and which copy has it whole.
fn intact_frame(stream: &Stream, end: LogEnd) -> Option<(Frame, usize, usize)> {
    let numbers = end.number.max(NUMBERS.start)..end.number + 1;
    stream.copies().enumerate().find_map(|(index, copy)| {
        let frame = Frame::read(copy, end.at, &numbers)?;
        let count = journal::count(frame.intact_body(copy)?)?;
        Some((frame, count, index))
    })
}

/// The first sound head after the frame that should have been at `end`.
fn later_frame(stream: &Stream, LogEnd { at, number, .. }: LogEnd) -> Option<Frame> {
    let head = |at, numbers| stream.copies().find_map(|c| Frame::read(c, at, numbers));
    let (this, later) = (number..number + 1, number + 1..NUMBERS.end);
    let from = head(at, &this).map_or(at + 1, |frame| frame.body.end);
    (from..stream.first.len()).find_map(|at| head(at, &later))
}

/// Whether blocks that are gone in both copies could have held saves after `at`.
fn may_hide_saves(stream: &Stream, at: usize, cut: bool) -> bool {
    let gone = stream.unmarked.iter().find(|block| block.end > at);
    let head_is_blank = stream.first.get(at..at + HEAD).is_some_and(is_blank);
    let log_ends_here = head_is_blank && gone.is_none_or(|block| block.start >= at + HEAD);
    !log_ends_here && (cut || gone.is_some())
}

fn is_blank(bytes: &[u8]) -> bool {
    static ZEROS: [u8; PAYLOAD] = [0; PAYLOAD];
    bytes.chunks(PAYLOAD).all(|chunk| ZEROS.starts_with(chunk))
}
