//! Reaching a site, and deciding when a failed request is made again.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::http::Http;
use super::transport::{Answer, Local, Transport};
use crate::format::check_version;
use crate::format::head::{self, Signed};
use crate::job::Reporter;
use crate::{Error, Result};

const RETRIES: u32 = 3;
/// Far more than any head takes.
const MAX_HEAD_SIZE: u64 = 16 << 10;
/// The pause before a first retry. Each further one is twice as long.
const FIRST_PAUSE: Duration = Duration::from_millis(200);
/// No pause is longer, whatever the host asks for.
const MAX_PAUSE: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub(crate) struct Client {
    pub(crate) http: Http,
    /// Used in place of `http`: a folder, or the game's own transport.
    pub(crate) transport: Option<Arc<dyn Transport>>,
    pub(crate) retries: u32,
}

impl Client {
    /// `site` is an `http://` or `https://` address, or a folder.
    pub(crate) fn new(site: &str) -> Result<Self> {
        let (mut http, mut transport) = (Http::new(site), None::<Arc<dyn Transport>>);
        if Path::new(site).is_dir() {
            http.site = site.into();
            transport = Some(Arc::new(Local(site.into())));
        } else if !http.is_valid() {
            let reason = "a site is an http:// or https:// address, or a folder that exists";
            return Err(Error::invalid(http.site, reason));
        }
        Ok(Self {
            http,
            transport,
            retries: RETRIES,
        })
    }

    /// A file's address, for errors.
    pub(crate) fn url(&self, file: &str) -> String {
        format!("{}/{file}", self.http.site)
    }

    pub(super) fn get(&self, file: &str, range: Option<Range<u64>>) -> Result<Answer> {
        (self.transport.as_deref().unwrap_or(&self.http)).get(file, range)
    }

    /// The head in `file`, with its signature checked. The caller decides whether to trust its key.
    pub(crate) fn head(&self, file: &str, reporter: &Reporter) -> Result<Signed> {
        let mut failures = 0;
        loop {
            match self.try_head(file) {
                Err(error) => self.retry_or_fail(error, &mut failures, reporter)?,
                head => return head,
            }
        }
    }

    fn try_head(&self, file: &str) -> Result<Signed> {
        let (url, mut bytes) = (self.url(file), Vec::new());
        let mut body = self.get(file, None)?.body.take(MAX_HEAD_SIZE);
        (body.read_to_end(&mut bytes)).map_err(|error| Error::network(&url, error))?;
        check_version(&bytes, &head::MAGIC, &url)?;
        if is_web_page(&bytes) {
            return Err(Error::LoginPage { url });
        }
        Signed::parse(&bytes).map_err(|refusal| Error::corrupt(&url, refusal))
    }

    /// Pauses before another try, or returns `error` if there is to be none.
    pub(crate) fn retry_or_fail(
        &self,
        error: Error,
        failures: &mut u32,
        reporter: &Reporter,
    ) -> Result<()> {
        let asked = match error {
            _ if *failures >= self.retries => return Err(error),
            Error::Network { .. } | Error::Corrupt { .. } => None,
            Error::Http { retry_after, .. } if error.is_retryable() => retry_after,
            _ => return Err(error),
        };
        // Players who all failed at one moment must not all come back at one moment.
        let jitter = 0.75 + f64::from(getrandom::u32().unwrap_or_default() % 512) / 1024.0;
        let pause = FIRST_PAUSE.mul_f64(jitter) * (1 << (*failures).min(16));
        reporter.sleep(pause.max(asked.unwrap_or_default()).min(MAX_PAUSE));
        *failures += 1;
        reporter.check_cancelled()
    }
}

/// No file of a site starts as HTML does.
pub(super) fn is_web_page(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    bytes.trim_ascii_start().starts_with(b"<")
}
