//! Reaching a site for its heads and manifests, and deciding when a failed request is made again.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;

use super::{Answer, RemoteFile, Transport, http::Http, transport::Local};
use crate::format::head::{self, Claims, ManifestDelta, Signed};
use crate::format::manifest::{Release, hash};
use crate::format::{check_version, wire};
use crate::job::Reporter;
use crate::site::Kind;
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
        self.retry(reporter, || {
            let (url, mut bytes) = (self.url(file), Vec::new());
            let mut body = self.get(file, None)?.body.take(MAX_HEAD_SIZE);
            (body.read_to_end(&mut bytes)).map_err(|error| Error::network(&url, error))?;
            check_version(&bytes, &head::MAGIC, &url)?;
            if is_web_page(&bytes) {
                return Err(Error::LoginPage { url });
            }
            Signed::parse(&bytes).map_err(|refusal| Error::corrupt(&url, refusal))
        })
    }

    /// The manifest that `claims` names. It takes the shortest chain of deltas from one of the
    /// `known` manifests, which is empty if one of them is the head's. If there is no chain, or it
    /// is broken, the manifest comes whole.
    pub(crate) fn manifest<'a>(
        &self,
        claims: &Claims,
        known: impl Iterator<Item = &'a Bytes>,
        reporter: &Reporter,
    ) -> Result<Release> {
        let apply = |base: Vec<u8>, delta: &ManifestDelta| {
            let (end, size) = (delta.file.size, delta.result_size as usize);
            let name = Kind::Manifest.file_name(&delta.file.hash);
            let wrong = Error::corrupt(&self.url(&name), "it does not have the signed hash");
            // A delta with wrong bytes is not fetched again: the whole manifest is tried instead.
            let check = |wire: &[u8]| match wire::decode(wire, &base, &delta.result, size) {
                Err(_) if base.is_empty() => None,
                decoded => Some(decoded),
            };
            let decoded = RemoteFile::new(self, name, end, reporter).fetch(0..end, end, check)?;
            decoded.map_err(|_| wrong)
        };
        let size = |chain: &[ManifestDelta]| chain.iter().map(|delta| delta.file.size).sum();
        let follow = |start: &[u8], chain: &[ManifestDelta]| {
            reporter.set_left(size(chain));
            chain.iter().try_fold(start.to_vec(), apply)
        };
        let chains = known.filter_map(|bytes| Some((bytes, claims.chain_from(hash(bytes))?)));
        let shortest = chains.min_by_key(|(_, chain)| size(chain));
        let bytes = match shortest.map(|(start, chain)| follow(start, &chain)) {
            Some(Ok(bytes)) => bytes,
            Some(Err(error)) if !is_bad_file(&error) => return Err(error),
            _ => follow(&[], &[claims.delta_from([0; 32], claims.whole)])?,
        };
        let url = self.url(&Kind::Manifest.file_name(&claims.whole.hash));
        Release::decode(bytes.into()).map_err(|_| Error::invalid(url, "not a manifest"))
    }

    /// Calls `attempt` again, after a pause, while it fails in a way that may pass.
    pub(super) fn retry<T>(
        &self,
        reporter: &Reporter,
        mut attempt: impl FnMut() -> Result<T>,
    ) -> Result<T> {
        for failures in 0..self.retries {
            let asked = match attempt() {
                Err(Error::Network { .. } | Error::Corrupt { .. }) => None,
                Err(error @ Error::Http { retry_after, .. }) if error.is_retryable() => retry_after,
                result => return result,
            };
            // Players who all failed at one moment must not all come back at one moment.
            let jitter = 0.75 + f64::from(getrandom::u32().unwrap_or_default() % 512) / 1024.0;
            let pause = FIRST_PAUSE.mul_f64(jitter) * (1 << failures.min(16));
            reporter.sleep(pause.max(asked.unwrap_or_default()).min(MAX_PAUSE))?;
        }
        attempt()
    }
}

/// Whether the fault is in one file and not in the network, so that another file is worth a try.
fn is_bad_file(error: &Error) -> bool {
    error.is_missing_file() || matches!(error, Error::Corrupt { .. } | Error::Io { .. })
}

/// No file of a site starts as HTML does.
pub(super) fn is_web_page(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    bytes.trim_ascii_start().starts_with(b"<")
}
