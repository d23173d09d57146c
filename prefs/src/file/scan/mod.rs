//! Reads a file, and finds out what in it is intact and what is lost.
//!
//! A scan has four steps. It reads the header, and as much of the file as that calls for. `survey`
//! finds the intact frames and the gaps between them. `verdict` judges whether the file may be
//! opened, and whether it needs repair. Last, `gather` moves the records together.
//!
//! A frame's head is *sound* if its checksum is right. The frame is *intact* if its body is right
//! too. A save is *torn* if a crash left only a part of its frame: that save never succeeded.

mod gather;
mod survey;
mod verdict;

use std::io::{Read, Seek};
use std::ops::Range;
use std::path::Path;

use self::survey::{HeaderFrame, Survey};
use self::verdict::Findings;
use super::frame::LogEnd;
use super::header::NewerVersion;
use super::lenient::LenientReader;
use super::stream::{CHUNK, Stream};
use crate::Error;
use crate::journal::{Journal, MAX_SIZE};

/// Above the length of any file that holds `MAX_SIZE`.
const MAX_FILE_LEN: u64 = 3 * MAX_SIZE as u64;

/// What a scan does with a file that has no intact header.
#[derive(Clone, Copy)]
pub(super) enum IfNoHeader {
    /// Reads no more than the first chunk.
    GiveUp,
    /// Looks for frames in the whole file.
    SearchFile,
}

pub(super) struct Scan {
    /// The records of every intact frame, in order, and whether the file needs repair.
    pub(super) journal: Journal,
    /// The parts of the stream that held saved records, or may have.
    pub(super) gaps: Vec<Range<usize>>,
    /// How many bytes at the start of `journal.saved` a lost save may have replaced.
    pub(super) doubtful_len: usize,
    /// Where the next frame would go.
    pub(super) end: LogEnd,
    pub(super) file_len: u64,
    /// The format that the header names, or 0 if there is no header.
    pub(super) version: u8,
    /// Why the file must not be opened as it is.
    pub(super) refusal: Option<Error>,
}

impl Scan {
    /// Fails only if nothing can be told of the file's records. Damage is a `refusal`, since
    /// salvage and the writer still need the rest. `path` is for errors.
    pub(super) fn of(
        path: &Path,
        file: impl Read + Seek,
        if_no_header: IfNoHeader,
    ) -> Result<Self, Error> {
        let mut file = LenientReader::new(file).map_err(Error::from_io(path))?;
        let (stream, header_frame) = read_stream(path, &mut file, if_no_header)?;
        let header = header_frame.map(|frame| frame.header);

        let length = verdict::judge_length(header, file.len, &stream);
        let survey = Survey::of(&stream, header_frame, length.is_cut_short());

        let findings = Findings {
            header,
            stream: &stream,
            survey: &survey,
            length,
            file_len: file.len,
            bytes_read: file.position,
        };
        let refusal = findings.refusal(path, file.error);
        let needs_repair = refusal.is_some() || findings.has_flaw();

        let mut journal = Journal::new(gather::records(stream, &survey.bodies));
        journal.key_count = survey.key_count;
        journal.needs_repair = needs_repair;

        Ok(Self {
            journal,
            gaps: survey.gaps,
            doubtful_len: survey.doubtful_len,
            end: survey.end,
            version: header.map_or(0, |header| header.version),
            file_len: file.len,
            refusal,
        })
    }
}

/// Reads the start of the file, and then as much more as its header or `if_no_header` calls for.
fn read_stream(
    path: &Path,
    file: &mut LenientReader<impl Read + Seek>,
    if_no_header: IfNoHeader,
) -> Result<(Stream, Option<HeaderFrame>), Error> {
    let io_error = Error::from_io(path);
    let mut stream = Stream::default();
    stream.read_to(CHUNK as u64, file).map_err(io_error)?;

    let header_frame = match HeaderFrame::find(&stream) {
        Ok(found) => found,
        Err(NewerVersion(version)) => {
            let path = path.into();
            return Err(Error::NewerFormat { path, version });
        }
    };

    let wanted_len = match (header_frame, if_no_header) {
        (Some(frame), _) => frame.header.file_len.min(file.len),
        (None, IfNoHeader::GiveUp) => 0,
        (None, IfNoHeader::SearchFile) => file.len,
    };
    if wanted_len > MAX_FILE_LEN {
        return Err(Error::TooLarge { path: path.into() });
    }

    stream.read_to(wanted_len, file).map_err(io_error)?;
    Ok((stream, header_frame))
}
