//! How a site's files are reached.

use std::fmt;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;

use crate::Result;
use crate::error::At;

/// A way to fetch a site's files, for a platform that has an HTTP client of its own.
///
/// It is trusted with nothing: the updater checks every byte, bounds every read, retries and
/// resumes. It must time out by itself, and fetch the file `head` past any cache.
///
/// ```
/// use std::{io::Cursor, ops::Range};
///
/// use sortie_bundle::{Answer, Error, Result, Transport};
///
/// # fn platform_get(_: &str) -> std::io::Result<Vec<u8>> { Ok(Vec::new()) }
/// /// Ignores ranges, which works but downloads more.
/// struct Platform;
///
/// impl Transport for Platform {
///     fn get(&self, file: &str, _: Option<Range<u64>>) -> Result<Answer> {
///         let url = format!("https://example.com/site/{file}");
///         match platform_get(&url) {
///             Ok(bytes) => Ok(Answer::new(Cursor::new(bytes), 0, None)),
///             Err(error) => Err(Error::network(&url, error)),
///         }
///     }
/// }
/// ```
pub trait Transport: Send + Sync + 'static {
    /// Starts to fetch `range` of `file`, or all of it. Several threads call this at once.
    ///
    /// # Errors
    ///
    /// An [`Error::network`](crate::Error::network) is retried, as is an
    /// [`Error::http`](crate::Error::http) that [is retryable](crate::Error::is_retryable).
    fn get(&self, file: &str, range: Option<Range<u64>>) -> Result<Answer>;
}

/// What a [`Transport`] got. It need not be the range that was asked for.
#[non_exhaustive]
pub struct Answer {
    /// The bytes.
    pub body: Box<dyn Read + Send>,
    /// The offset of the first byte in the file.
    pub start: u64,
    /// The size of the whole file, if the host gave it.
    pub file_size: Option<u64>,
}

impl Answer {
    /// An answer whose `body` starts at the offset `start` of a file. `file_size` is the size of
    /// the whole file, if the host gave it.
    pub fn new(body: impl Read + Send + 'static, start: u64, file_size: Option<u64>) -> Self {
        Self {
            body: Box::new(body),
            start,
            file_size,
        }
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Answer(at {} of {:?} bytes)", self.start, self.file_size)
    }
}

/// A site in a folder of this machine.
pub(super) struct Local(pub(super) PathBuf);

impl Transport for Local {
    fn get(&self, file: &str, range: Option<Range<u64>>) -> Result<Answer> {
        let path = self.0.join(file);
        let mut file = File::open(&path).at(&path)?;
        let size = file.metadata().at(&path)?.len();
        let Range { start, end } = range.unwrap_or(0..size);
        file.seek(SeekFrom::Start(start)).at(&path)?;
        Ok(Answer::new(file.take(end - start), start, Some(size)))
    }
}
