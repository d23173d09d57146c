//! Reading one of a site's files through a transport that may stall, drop or send something else.

use std::io::{self, BufRead, BufReader, Read};

use super::client::{Client, is_web_page};
use crate::job::Reporter;
use crate::{Error, Result};

/// One immutable file, read front to back. A broken connection resumes at the byte where it broke.
pub(crate) struct RemoteFile<'a> {
    client: &'a Client,
    reporter: &'a Reporter,
    name: String,
    url: String,
    size: u64,
    /// The answer that is being read, and the offset of its next byte in the file.
    body: Option<(Body, u64)>,
    /// Turned off once the host has answered with another range than was asked for.
    use_ranges: bool,
}

type Body = BufReader<Box<dyn Read + Send>>;

impl<'a> RemoteFile<'a> {
    /// Makes no request yet.
    pub(crate) fn new(client: &'a Client, name: String, size: u64, reporter: &'a Reporter) -> Self {
        Self {
            client,
            reporter,
            url: client.url(&name),
            name,
            size,
            body: None,
            use_ranges: true,
        }
    }

    /// Fills `buffer` from the offset `at`. If that takes a new request, it asks for all up to `end`.
    pub(crate) fn read(&mut self, at: u64, buffer: &mut [u8], end: u64) -> Result<()> {
        let (mut filled, mut failures) = (0, 0);
        while filled < buffer.len() {
            let from = at + filled as u64;
            self.body.take_if(|(_, position)| *position > from);
            let (made_progress, used_ranges) = (self.body.is_some(), self.use_ranges);
            match self.read_some(from, &mut buffer[filled..], end) {
                Ok(len) => (filled, failures) = (filled + len, 0),
                // A connection that made progress does not count against the retry limit, and nor
                // does one that showed the host to need requests for the whole file.
                Err(_) if made_progress || used_ranges != self.use_ranges => {}
                Err(error) => (self.client).retry_or_fail(error, &mut failures, self.reporter)?,
            }
            self.reporter.check_cancelled()?;
        }
        Ok(())
    }

    /// Ends a request. An answer that has more bytes, as when the host ignores `Range`, is kept for
    /// the next read.
    pub(crate) fn end_request(&mut self) {
        // Reading the end is also what frees the connection for another request.
        (self.body).take_if(|(body, _)| !body.fill_buf().is_ok_and(|rest| !rest.is_empty()));
    }

    /// Drops an answer whose last `len` bytes were wrong, and pauses before they are asked for again.
    pub(crate) fn reject(&mut self, len: usize, failures: &mut u32) -> Result<()> {
        self.body = None;
        self.reporter.add_total(len as u64);
        let error = Error::corrupt(&self.url, "it does not have the signed hash");
        self.client.retry_or_fail(error, failures, self.reporter)
    }

    /// Reads at least one byte from `at`. A failure drops the answer.
    fn read_some(&mut self, at: u64, buffer: &mut [u8], end: u64) -> Result<usize> {
        let (mut body, mut position) = match self.body.take() {
            Some(open) => open,
            None => self.request(at, end)?,
        };
        loop {
            self.reporter.check_cancelled()?;
            let available = match body.fill_buf() {
                Ok([]) => return Err(Error::network(&self.url, "the answer ended early")),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                available => available.map_err(|error| Error::network(&self.url, error))?,
            };
            let skip = (at - position).min(available.len() as u64) as usize;
            let len = buffer.len().min(available.len() - skip);
            buffer[..len].copy_from_slice(&available[skip..][..len]);
            body.consume(skip + len);
            position += (skip + len) as u64;
            // A host that ignores `Range` may send megabytes first. That must not look like a stall.
            self.reporter.add_total(skip as u64);
            self.reporter.advance((skip + len) as u64);
            if len > 0 {
                self.body = Some((body, position));
                return Ok(len);
            }
        }
    }

    fn request(&mut self, at: u64, end: u64) -> Result<(Body, u64)> {
        let range = Some(at..end).filter(|range| self.use_ranges && *range != (0..self.size));
        let answer = self.client.get(&self.name, range)?;
        self.use_ranges &= answer.start == at;
        let (url, signed) = (self.url.clone(), self.size);
        if answer.start > at {
            return Err(Error::corrupt(&url, "it is the wrong part of the file"));
        }
        let mut body = BufReader::with_capacity(64 << 10, answer.body);
        if answer.start == 0 && is_web_page(body.fill_buf().map_err(|e| Error::network(&url, e))?) {
            return Err(Error::LoginPage { url });
        }
        if let Some(size) = answer.file_size.filter(|&size| size != signed) {
            let reason = format!("it has {size} bytes, and {signed} were signed");
            return Err(Error::Corrupt { url, reason });
        }
        Ok((body, answer.start))
    }
}
