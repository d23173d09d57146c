//! Judges a file that has been surveyed: whether it may be opened, and whether it needs repair.

use std::io;
use std::path::Path;

use super::survey::Survey;
use crate::Error;
use crate::file::blocks::{self, PAIR};
use crate::file::header::Header;
use crate::file::stream::Stream;

/// How a file's length compares with what it should be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Length {
    /// Whole pairs, as many as the header says.
    Right,
    /// The end of the file is missing.
    CutShort,
    /// Bytes were added, or there is no header to go by.
    Unexplained,
}

impl Length {
    pub(super) fn is_cut_short(self) -> bool {
        self == Self::CutShort
    }
}

pub(super) fn judge_length(header: Option<Header>, file_len: u64, stream: &Stream) -> Length {
    let pair_len = PAIR as u64;
    match header {
        Some(header) if file_len < header.file_len => Length::CutShort,
        Some(header) if file_len == header.file_len && file_len.is_multiple_of(pair_len) => {
            Length::Right
        }
        // The file has its mark, or is empty. A whole prefs file is at least one pair long.
        None if stream.unmarked.is_empty() && file_len < pair_len => Length::CutShort,
        _ => Length::Unexplained,
    }
}

/// What is known of a file.
pub(super) struct Findings<'a> {
    pub(super) header: Option<Header>,
    pub(super) stream: &'a Stream,
    pub(super) survey: &'a Survey,
    pub(super) length: Length,
    pub(super) file_len: u64,
    /// How much of the file `stream` was made from.
    pub(super) bytes_read: u64,
}

impl Findings<'_> {
    /// Why the file must not be opened as it is, if there is a reason.
    ///
    /// `read_error` is why a block could not be read. It matters only if something was lost.
    pub(super) fn refusal(&self, path: &Path, read_error: Option<io::Error>) -> Option<Error> {
        if let Some(cause) = read_error
            && !self.survey.gaps.is_empty()
        {
            let io_error = Error::from_io(path);
            return Some(io_error(cause));
        }

        if self.length.is_cut_short() {
            return Some(Error::CutShort {
                path: path.into(),
                len: self.file_len,
            });
        }

        let first_gap = self.survey.gaps.first()?;
        if self.header.is_none() && !self.has_any_mark() {
            return Some(Error::NotPrefs { path: path.into() });
        }
        Some(Error::Damaged {
            path: path.into(),
            offset: blocks::file_offset(first_gap.start),
        })
    }

    /// Whether anything is wrong with the file, even if no record is lost. The next save must then
    /// rewrite it.
    pub(super) fn has_flaw(&self) -> bool {
        self.length != Length::Right || self.survey.has_torn_save || !self.stream.has_sound_blocks()
    }

    fn has_any_mark(&self) -> bool {
        let pairs_read = self.bytes_read.div_ceil(PAIR as u64);
        let unmarked_pairs = self.stream.unmarked.len() as u64;
        unmarked_pairs < pairs_read
    }
}
