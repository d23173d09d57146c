//! Reading one of a site's files through a transport that may stall, drop or send something else.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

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

    /// Gives what `check` makes of the bytes in `range`, and fetches them again while it refuses
    /// them. A new request asks for all up to `end`, which later calls then read.
    pub(crate) fn fetch<T>(
        &mut self,
        range: Range<u64>,
        end: u64,
        check: impl Fn(&[u8]) -> Option<T>,
    ) -> Result<T> {
        let mut wire = vec![0; (range.end - range.start) as usize];
        self.client.retry(self.reporter, || {
            if let Err(error) = self.fill(range.start, &mut wire, end) {
                // This failure has had its retries.
                return Ok(Err(error));
            }
            check(&wire).map(Ok).ok_or_else(|| {
                self.body = None;
                self.reporter.add_total(wire.len() as u64);
                Error::corrupt(&self.url, "it does not have the signed hash")
            })
        })?
    }

    /// Fills `buffer` from the offset `at`.
    fn fill(&mut self, mut at: u64, mut buffer: &mut [u8], end: u64) -> Result<()> {
        while !buffer.is_empty() {
            self.body.take_if(|(_, position)| *position > at);
            let len = self.client.retry(self.reporter, || {
                let (made_progress, used_ranges) = (self.body.is_some(), self.use_ranges);
                match self.read_some(at, buffer, end) {
                    // A connection that made progress does not count against the retry limit, and
                    // nor does one that showed the host to need requests for the whole file.
                    Err(_) if made_progress || used_ranges != self.use_ranges => Ok(0),
                    result => result,
                }
            })?;
            (at, buffer) = (at + len as u64, &mut buffer[len..]);
            self.reporter.check_cancelled()?;
        }
        // Reading an answer's end frees its connection. One that has more bytes, as when the host
        // ignores `Range`, is kept for the next call.
        let has_more = |body: &mut Body| body.fill_buf().is_ok_and(|rest| !rest.is_empty());
        self.body.take_if(|(body, _)| at == end && !has_more(body));
        Ok(())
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
