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
///             Ok(bytes) => Ok(Answer { body: Box::new(Cursor::new(bytes)), start: 0, file_size: None }),
///             Err(error) => Err(Error::Network { url, reason: error.to_string() }),
///         }
///     }
/// }
/// ```
pub trait Transport: Send + Sync + 'static {
    /// Starts to fetch `range` of `file`, or all of it. Several threads call this at once.
    ///
    /// # Errors
    ///
    /// [`Error::Network`](crate::Error::Network) is retried, as is an
    /// [`Error::Http`](crate::Error::Http) that [is retryable](crate::Error::is_retryable).
    fn get(&self, file: &str, range: Option<Range<u64>>) -> Result<Answer>;
}

/// What a [`Transport`] got. It need not be the range that was asked for.
pub struct Answer {
    /// The bytes.
    pub body: Box<dyn Read + Send>,
    /// The offset of the first byte in the file.
    pub start: u64,
    /// The size of the whole file, if the host gave it.
    pub file_size: Option<u64>,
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
        Ok(Answer {
            body: Box::new(file.take(end - start)),
            start,
            file_size: Some(size),
        })
    }
}
