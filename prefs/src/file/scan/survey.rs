//! Follows the frames of a stream, and finds the gaps between them. It changes no byte.
//!
//! Where the next frame is not intact in either copy, there are three cases:
//!
//! ```text
//! | frame | frame | ??????? | frame | ...    a gap, since a later frame follows
//! | frame | frame | ??????? | zeros   ...    the end of the log, with a torn save
//! | frame | frame | zeros             ...    the end of the log
//! ```
//!
//! The last two are gaps as well if the snapshot has not ended, or if blocks are gone that may have
//! held more saves.

use std::ops::Range;

use crate::file::blocks::PAYLOAD;
use crate::file::frame::{Frame, HEAD_LEN, LogEnd, NUMBERS};
use crate::file::header::{Header, NewerVersion};
use crate::file::stream::{Stream, StreamCopy};
use crate::record;

/// The records in a typical save: one key that is not new, and the writer's stamp.
const RECORDS_OF_TYPICAL_SAVE: usize = 2;

/// A file's first frame.
#[derive(Clone, Copy)]
pub(super) struct HeaderFrame {
    pub(super) header: Header,
    /// Where that frame ends.
    end: LogEnd,
}

impl HeaderFrame {
    /// Takes it from the first copy that has it intact. `None` if neither does.
    pub(super) fn find(stream: &Stream) -> Result<Option<Self>, NewerVersion> {
        for (_, bytes) in stream.copies() {
            if let Some(frame) = Frame::read(bytes, 0, &NUMBERS)
                && let Some(body) = frame.intact_body(bytes)
            {
                let header = Header::parse(body)?;
                let end = LogEnd::default().after(&frame);
                return Ok(header.map(|header| Self { header, end }));
            }
        }
        Ok(None)
    }
}

/// Where the records of one intact frame are.
pub(super) struct Body {
    /// The copy of the stream that has them intact.
    pub(super) copy: StreamCopy,
    pub(super) range: Range<usize>,
}

/// What is where in a stream.
#[derive(Default)]
pub(super) struct Survey {
    /// The body of every intact frame after the header, in order.
    pub(super) bodies: Vec<Body>,
    /// The parts of the stream that held saved records, or may have.
    pub(super) gaps: Vec<Range<usize>>,
    /// How many bytes of records a lost save may have replaced: those that come before it.
    pub(super) doubtful_len: usize,
    /// About how many keys the records come to.
    pub(super) key_count: usize,
    /// Where the next frame should be, and its number. It moves on as the survey does.
    pub(super) end: LogEnd,
    /// Something other than zeros follows the last frame.
    pub(super) has_torn_save: bool,
    /// Where in the stream the log starts. It is 0 if there is no header to tell.
    snapshot_end: u64,
    /// The length of all `bodies`.
    records_len: usize,
}

impl Survey {
    /// `is_cut_short` tells that the end of the file is missing.
    pub(super) fn of(
        stream: &Stream,
        header_frame: Option<HeaderFrame>,
        is_cut_short: bool,
    ) -> Self {
        let mut survey = Self::default();
        if let Some(header_frame) = header_frame {
            survey.snapshot_end = header_frame.header.snapshot_end;
            survey.end = header_frame.end;
        }

        loop {
            if let Some(intact) = next_intact_frame(stream, survey.end) {
                survey.add_frame(intact);
                continue;
            }
            if is_blank_from(stream, survey.end.at) {
                break;
            }
            // A save starts only after the one before it is on the disk. So a later frame proves
            // that this one was whole once, and is damaged rather than torn.
            let Some(later) = later_frame(stream, survey.end) else {
                survey.has_torn_save = true;
                break;
            };
            survey.add_gap_before(&later);
        }

        let at = survey.end.at;
        let found_nothing = at == 0;
        if found_nothing || survey.is_in_snapshot() || may_hide_saves(stream, at, is_cut_short) {
            survey.add_gap_to_end(stream);
        }
        survey
    }

    /// Whether the next frame belongs to the snapshot.
    fn is_in_snapshot(&self) -> bool {
        (self.end.at as u64) < self.snapshot_end
    }

    fn add_frame(&mut self, intact: IntactFrame) {
        let new_keys = if self.is_in_snapshot() {
            intact.record_count
        } else {
            intact.record_count.saturating_sub(RECORDS_OF_TYPICAL_SAVE)
        };
        self.key_count += new_keys;
        self.records_len += intact.frame.body.len();
        self.end = self.end.after(&intact.frame);
        self.bodies.push(Body {
            copy: intact.copy,
            range: intact.frame.body,
        });
    }

    /// Notes what lies before `later` as lost, and goes on from there.
    fn add_gap_before(&mut self, later: &Frame) {
        let gap = self.end.at..later.start();

        // Each key is in the snapshot once, so only a gap in the log replaces anything.
        let reaches_log = gap.end as u64 > self.snapshot_end;
        if reaches_log {
            self.doubtful_len = self.records_len;
        }

        self.gaps.push(gap);
        self.end.at = later.start();
        self.end.number = later.number;
    }

    /// Notes the rest of the stream as lost.
    fn add_gap_to_end(&mut self, stream: &Stream) {
        let start = self.end.at;
        self.gaps.push(start..stream.len().max(start));
        self.doubtful_len = self.records_len;
    }
}

/// A frame that passes both its checksums, and holds nothing but records.
struct IntactFrame {
    frame: Frame,
    /// The copy of the stream that has it so.
    copy: StreamCopy,
    record_count: usize,
}

/// The frame that should come at `end`, if either copy has it intact.
fn next_intact_frame(stream: &Stream, end: LogEnd) -> Option<IntactFrame> {
    // Without a header, the next number is unknown until `later_frame` has found a frame.
    if end.number < NUMBERS.start {
        return None;
    }
    let next_number = end.number..end.number + 1;

    for (copy, bytes) in stream.copies() {
        if let Some(frame) = Frame::read(bytes, end.at, &next_number)
            && let Some(body) = frame.intact_body(bytes)
            && let Some(record_count) = record::count(body)
        {
            return Some(IntactFrame {
                frame,
                copy,
                record_count,
            });
        }
    }
    None
}

/// The first sound head after the frame that should have come at `end`.
fn later_frame(stream: &Stream, end: LogEnd) -> Option<Frame> {
    // If the damaged frame's own head is sound, the search can skip its body.
    let own_number = end.number..end.number + 1;
    let search_start = match sound_head(stream, end.at, &own_number) {
        Some(damaged) => damaged.body.end,
        None => end.at + 1,
    };

    let later_numbers = end.number + 1..NUMBERS.end;
    (search_start..stream.len()).find_map(|at| sound_head(stream, at, &later_numbers))
}

/// The frame at `at`, if its head is sound in either copy and its number is among `numbers`.
fn sound_head(stream: &Stream, at: usize, numbers: &Range<u64>) -> Option<Frame> {
    stream
        .copies()
        .find_map(|(_, bytes)| Frame::read(bytes, at, numbers))
}

/// Whether saves after `at` could have been in blocks that are cut off, or unmarked in both copies.
fn may_hide_saves(stream: &Stream, at: usize, is_cut_short: bool) -> bool {
    let next_head = at..at + HEAD_LEN;
    let first_unmarked = stream.unmarked.iter().find(|block| block.end > at);

    // Zeros where the next head would be prove that the log ends here, if their block has its mark.
    let head_is_marked = first_unmarked.is_none_or(|block| block.start >= next_head.end);
    let head_is_blank = stream.first.get(next_head).is_some_and(is_blank);
    if head_is_blank && head_is_marked {
        return false;
    }
    is_cut_short || first_unmarked.is_some()
}

/// Whether both copies hold nothing but zeros from `at` on.
fn is_blank_from(stream: &Stream, at: usize) -> bool {
    stream
        .copies()
        .all(|(_, bytes)| bytes.get(at..).is_none_or(is_blank))
}

fn is_blank(bytes: &[u8]) -> bool {
    // Comparing slices is much quicker than looking at each byte.
    static ZEROS: [u8; PAYLOAD] = [0; PAYLOAD];
    bytes.chunks(PAYLOAD).all(|chunk| ZEROS.starts_with(chunk))
}
