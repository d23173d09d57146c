//! Reading a site's files through a transport that may stall, drop, lie or send something else.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::time::Duration;

use super::transport::Transport;
use crate::format::head::{self, Refusal, Signed};
use crate::format::manifest::SiteFile;
use crate::job::Reporter;
use crate::site::Kind;
use crate::{Error, Result};

/// Far more than any head takes.
const MAX_HEAD_SIZE: u64 = 16 << 10;
/// The pause before a first retry. Each further one is twice as long.
const FIRST_PAUSE: Duration = Duration::from_millis(200);
/// No pause is longer, whatever the host asks for.
const MAX_PAUSE: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub(crate) struct Client {
    pub(crate) transport: Arc<dyn Transport>,
    /// The site's address, for errors.
    pub(crate) site: String,
    pub(crate) retries: u32,
}

impl Client {
    pub(crate) fn url(&self, file: &str) -> String {
        format!("{}/{file}", self.site)
    }

    /// The site's head. Its signature is sound; its key may be anyone's.
    pub(crate) fn head(&self, reporter: &Reporter) -> Result<Signed> {
        let url = || self.url(head::FILE);
        let attempt = || {
            let mut bytes = Vec::new();
            let mut body = self
                .transport
                .get(head::FILE, None)?
                .body
                .take(MAX_HEAD_SIZE);
            body.read_to_end(&mut bytes)
                .map_err(|error| dropped(url(), &error))?;
            Signed::parse(&bytes).map_err(|refusal| match refusal {
                Refusal::NotAHead if is_page(&bytes) => Error::LoginPage { url: url() },
                Refusal::Version(reason) => Error::invalid(url(), reason),
                _ => Error::Corrupt {
                    url: url(),
                    reason: refusal.to_string(),
                },
            })
        };
        let mut failures = 0;
        loop {
            match attempt() {
                Err(error) => self.retry_or_fail(error, &mut failures, reporter)?,
                head => return head,
            }
        }
    }

    /// Pauses before another try, or gives the error back if no other try is due.
    pub(crate) fn retry_or_fail(
        &self,
        error: Error,
        failures: &mut u32,
        reporter: &Reporter,
    ) -> Result<()> {
        let asked = match error {
            Error::Network { .. } | Error::Corrupt { .. } => None,
            Error::Http { retry_after, .. } if error.is_retryable() => retry_after,
            _ => return Err(error),
        };
        if *failures >= self.retries {
            return Err(error);
        }
        // Players who all failed at one moment must not all come back at one moment.
        let spread = 0.75 + f64::from(getrandom::u32().unwrap_or_default() % 512) / 1024.0;
        let pause = FIRST_PAUSE.mul_f64(spread) * (1 << (*failures).min(16));
        reporter.sleep(pause.max(asked.unwrap_or_default()).min(MAX_PAUSE));
        *failures += 1;
        reporter.check_cancelled()
    }

    pub(crate) fn open<'a>(
        &'a self,
        kind: Kind,
        file: &SiteFile,
        reporter: &'a Reporter,
    ) -> RemoteFile<'a> {
        RemoteFile {
            client: self,
            reporter,
            name: kind.file_name(&file.hash),
            size: file.size,
            body: None,
            ranges: true,
        }
    }
}

/// No file of a site starts this way.
fn is_page(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    bytes.trim_ascii_start().starts_with(b"<")
}

fn dropped(url: String, error: &io::Error) -> Error {
    Error::Network {
        url,
        reason: error.to_string(),
    }
}

/// One immutable file, read front to back. A broken connection resumes at the byte where it broke.
pub(crate) struct RemoteFile<'a> {
    client: &'a Client,
    reporter: &'a Reporter,
    name: String,
    size: u64,
    body: Option<Body>,
    /// Off once the host has answered a range with one that is of no use.
    ranges: bool,
}

struct Body {
    reader: BufReader<Box<dyn Read + Send>>,
    position: u64,
    /// It began before the range that was asked for, and so may end before it too.
    early: bool,
}

impl RemoteFile<'_> {
    /// Fills `buffer` from the offset `at`. A request that this starts runs on to `end`.
    pub(crate) fn read(&mut self, at: u64, buffer: &mut [u8], end: u64) -> Result<()> {
        let (mut filled, mut failures) = (0, 0);
        while filled < buffer.len() {
            let from = at + filled as u64;
            self.body.take_if(|body| body.position > from);
            // An answer that has been of use may break for free, so only a host that gives nothing
            // runs out of retries.
            let proven = self.body.is_some();
            match self.read_some(from, &mut buffer[filled..], end) {
                Ok(len) => {
                    self.reporter.advance(len as u64);
                    (filled, failures) = (filled + len, 0);
                }
                Err(error) => {
                    let early = self.body.take().is_some_and(|body| body.early);
                    self.reporter.check_cancelled()?;
                    if !(proven || early && std::mem::take(&mut self.ranges)) {
                        self.client
                            .retry_or_fail(error, &mut failures, self.reporter)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Ends a request. An answer that goes on, as when the host ignores `Range`, serves the next.
    pub(crate) fn end_request(&mut self) {
        // Reading the end is also what frees the connection for another request.
        self.body
            .take_if(|body| !body.reader.fill_buf().is_ok_and(|rest| !rest.is_empty()));
    }

    /// Drops an answer whose bytes were wrong, and pauses before they are asked for again.
    pub(crate) fn reject(&mut self, len: usize, failures: &mut u32) -> Result<()> {
        self.body = None;
        self.reporter.rewind(len as u64);
        let error = self.corrupt("it does not have the signed hash".into());
        self.client.retry_or_fail(error, failures, self.reporter)
    }

    fn read_some(&mut self, at: u64, buffer: &mut [u8], end: u64) -> Result<usize> {
        let body = match self.body.take() {
            Some(body) => body,
            None => self.request(at, end)?,
        };
        let body = self.body.insert(body);
        loop {
            self.reporter.check_cancelled()?;
            let available = match body.reader.fill_buf() {
                Ok([]) => Err(io::Error::other("the answer ended early")),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other,
            };
            let available =
                available.map_err(|error| dropped(self.client.url(&self.name), &error))?;
            let skip = (at - body.position).min(available.len() as u64) as usize;
            let len = buffer.len().min(available.len() - skip);
            buffer[..len].copy_from_slice(&available[skip..][..len]);
            body.reader.consume(skip + len);
            body.position += (skip + len) as u64;
            if len > 0 {
                return Ok(len);
            }
        }
    }

    fn request(&mut self, at: u64, end: u64) -> Result<Body> {
        let range = Some(at..end).filter(|range| self.ranges && *range != (0..self.size));
        let answer = self.client.transport.get(&self.name, range.clone())?;
        if answer.start > at {
            self.ranges = false;
            return match range {
                Some(_) => self.request(at, end),
                None => Err(self.corrupt("it is a part, and the whole file was asked for".into())),
            };
        }
        let mut reader = BufReader::with_capacity(64 << 10, answer.body);
        let url = || self.client.url(&self.name);
        if answer.start == 0 && is_page(reader.fill_buf().map_err(|error| dropped(url(), &error))?)
        {
            return Err(Error::LoginPage { url: url() });
        }
        if let Some(size) = answer.file_size.filter(|&size| size != self.size) {
            return Err(self.corrupt(format!(
                "it has {size} bytes, and {} were signed",
                self.size
            )));
        }
        Ok(Body {
            reader,
            position: answer.start,
            early: answer.start < at,
        })
    }

    pub(crate) fn corrupt(&self, reason: String) -> Error {
        Error::Corrupt {
            url: self.client.url(&self.name),
            reason,
        }
    }
}
