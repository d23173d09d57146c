//! Reading one of a site's files through a transport that may stall, drop or send something else.

use std::io::{self, BufRead, BufReader, Read};

use super::client::{Client, is_web_page};
use crate::format::manifest::SiteFile;
use crate::job::Reporter;
use crate::site::Kind;
use crate::{Error, Result};

/// One immutable file, read front to back. A broken connection resumes at the byte where it broke.
pub(crate) struct RemoteFile<'a> {
    client: &'a Client,
    reporter: &'a Reporter,
    name: String,
    size: u64,
    body: Option<Body>,
    /// Turned off once the host has answered with a range that lacks the bytes asked for.
    use_ranges: bool,
}

/// The answer that is being read.
struct Body {
    reader: BufReader<Box<dyn Read + Send>>,
    position: u64,
    /// It began before the range that was asked for, and so may end before it too.
    began_early: bool,
}

impl Client {
    /// Makes no request yet.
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
            use_ranges: true,
        }
    }
}

impl RemoteFile<'_> {
    /// Fills `buffer` from the offset `at`. If that takes a new request, it asks for all up to `end`.
    pub(crate) fn read(&mut self, at: u64, buffer: &mut [u8], end: u64) -> Result<()> {
        let (mut filled, mut failures) = (0, 0);
        while filled < buffer.len() {
            let from = at + filled as u64;
            self.body.take_if(|body| body.position > from);
            // A connection that made progress does not count against the retry limit.
            let made_progress = self.body.is_some();
            match self.read_some(from, &mut buffer[filled..], end) {
                Ok(len) => {
                    self.reporter.advance(len as u64);
                    (filled, failures) = (filled + len, 0);
                }
                Err(error) => {
                    let began_early = self.body.take().is_some_and(|body| body.began_early);
                    self.reporter.check_cancelled()?;
                    // The host may have sent another range. The whole file gets one free try.
                    let tries_whole = !made_progress && began_early && self.use_ranges;
                    self.use_ranges &= !tries_whole;
                    if !made_progress && !tries_whole {
                        (self.client).retry_or_fail(error, &mut failures, self.reporter)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Ends a request. An answer that has more bytes, as when the host ignores `Range`, is kept for
    /// the next read.
    pub(crate) fn end_request(&mut self) {
        // Reading the end is also what frees the connection for another request.
        (self.body).take_if(|body| !body.reader.fill_buf().is_ok_and(|rest| !rest.is_empty()));
    }

    /// Drops an answer whose last `len` bytes were wrong, and pauses before they are asked for again.
    pub(crate) fn reject(&mut self, len: usize, failures: &mut u32) -> Result<()> {
        self.body = None;
        self.reporter.rewind(len as u64);
        let error = self.corrupt("it does not have the signed hash");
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
            let broken = |reason| Error::network(&self.client.url(&self.name), reason);
            let available = match body.reader.fill_buf() {
                Ok([]) => return Err(broken(io::Error::other("the answer ended early"))),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                available => available.map_err(broken)?,
            };
            let skip = (at - body.position).min(available.len() as u64) as usize;
            let len = buffer.len().min(available.len() - skip);
            buffer[..len].copy_from_slice(&available[skip..][..len]);
            body.reader.consume(skip + len);
            body.position += (skip + len) as u64;
            // A host that ignores `Range` may send megabytes first. That must not look like a stall.
            self.reporter.add_total(skip as u64);
            self.reporter.advance(skip as u64);
            if len > 0 {
                return Ok(len);
            }
        }
    }

    fn request(&mut self, at: u64, end: u64) -> Result<Body> {
        let range = Some(at..end).filter(|range| self.use_ranges && *range != (0..self.size));
        let answer = self.client.get(&self.name, range.clone())?;
        if answer.start > at {
            self.use_ranges = false;
            return match range {
                Some(_) => self.request(at, end),
                None => Err(self.corrupt("it is a part, and the whole file was asked for")),
            };
        }
        let mut reader = BufReader::with_capacity(64 << 10, answer.body);
        let url = self.client.url(&self.name);
        if answer.start == 0 && is_web_page(reader.fill_buf().map_err(|e| Error::network(&url, e))?)
        {
            return Err(Error::LoginPage { url });
        }
        let signed = self.size;
        if let Some(size) = answer.file_size.filter(|&size| size != signed) {
            return Err(self.corrupt(&format!("it has {size} bytes, and {signed} were signed")));
        }
        Ok(Body {
            reader,
            position: answer.start,
            began_early: answer.start < at,
        })
    }

    pub(crate) fn corrupt(&self, reason: &str) -> Error {
        Error::Corrupt {
            url: self.client.url(&self.name),
            reason: reason.into(),
        }
    }
}
