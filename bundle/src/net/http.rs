//! A site on a static host.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::http::{HeaderMap, Uri, header};
use ureq::tls::{RootCerts, TlsConfig};

use super::transport::{Answer, Transport};
use crate::format::head;
use crate::{Error, Result};

/// A site's address. A password or a query, such as an access token, goes with every request and
/// into no error.
#[derive(Clone)]
pub(crate) struct Address {
    pub(crate) shown: String,
    folder: String,
    /// With its `?`, or empty.
    query: String,
}

impl Address {
    /// `None` if `url` has no scheme, and so is a folder's path.
    pub(crate) fn parse(url: &str) -> Result<Option<Self>> {
        let url = url.trim().split('#').next().unwrap_or_default();
        let (folder, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let Some((scheme, rest)) = folder
            .trim_end_matches('/')
            .split_once(':')
            .filter(|_| url.contains("://"))
        else {
            return Ok(None);
        };
        let rest = rest.trim_start_matches('/');
        let host = rest
            .split('/')
            .next()
            .and_then(|authority| authority.rfind('@'))
            .map_or(0, |at| at + 1);
        let (shown, folder) = (
            format!("{scheme}://{}", &rest[host..]),
            format!("{scheme}://{rest}"),
        );
        let uri = url
            .parse::<Uri>()
            .ok()
            .filter(|uri| uri.host().is_some_and(|h| !h.is_empty()));
        if !uri.is_some_and(|uri| matches!(uri.scheme_str(), Some("http" | "https"))) {
            let reason = "a site is an http:// or https:// address, or a folder";
            return Err(Error::invalid(shown, reason));
        }
        Ok(Some(Self {
            shown,
            folder,
            query: query.into(),
        }))
    }
}

pub(crate) struct Http {
    agent: Agent,
    address: Address,
}

impl Http {
    pub(crate) fn new(address: Address, connections: usize, timeout: Duration) -> Self {
        // rustls prefers a provider with post-quantum key exchange. Releases are public and signed,
        // and that one takes minutes to build.
        #[allow(deprecated)]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("sortie-bundle/", env!("CARGO_PKG_VERSION")))
            // nginx ignores `Range` when it gzips.
            .accept_encoding("identity")
            .http_status_as_error(false)
            .max_idle_connections(connections)
            .max_idle_connections_per_host(connections)
            .timeout_resolve(Some(timeout))
            .timeout_connect(Some(timeout))
            .timeout_recv_response(Some(timeout))
            .timeout_per_write(Some(timeout))
            .timeout_per_read(Some(timeout));
        Self {
            agent: config.build().into(),
            address,
        }
    }
}

impl Transport for Http {
    fn get(&self, file: &str, range: Option<Range<u64>>) -> Result<Answer> {
        let Address {
            shown,
            folder,
            query,
        } = &self.address;
        let url = format!("{shown}/{file}");
        let mut request = self.agent.get(format!("{folder}/{file}{query}"));
        if file == head::FILE {
            // Proxies obey the header. CDNs ignore it, but most keep each query apart.
            let fresh = getrandom::u64().unwrap_or_default().to_string();
            request = request
                .header(header::CACHE_CONTROL, "no-cache")
                .query("fresh", fresh);
        }
        if let Some(Range { start, end }) = range {
            request = request.header(header::RANGE, format!("bytes={start}-{}", end - 1));
        }
        let (response, body) = match request.call() {
            Ok(response) => response.into_parts(),
            Err(error) => {
                return Err(Error::Network {
                    url,
                    reason: error.to_string(),
                });
            }
        };
        let headers = &response.headers;
        let (start, file_size) = match response.status.as_u16() {
            200 => (0, body.content_length()),
            // A part that does not say which it is serves no request.
            206 => content_range(headers).unwrap_or((u64::MAX, None)),
            511 => return Err(Error::LoginPage { url }),
            status => {
                let seconds = text(headers, header::RETRY_AFTER).and_then(|text| text.parse().ok());
                let retry_after = seconds.map(Duration::from_secs);
                return Err(Error::Http {
                    url,
                    status,
                    retry_after,
                });
            }
        };
        if let Some(encoding) = text(headers, header::CONTENT_ENCODING)
            && !encoding.eq_ignore_ascii_case("identity")
        {
            let reason = format!("it came encoded as {encoding:?}, which was not asked for");
            return Err(Error::Corrupt { url, reason });
        }
        Ok(Answer {
            body: Box::new(body.into_reader()),
            start,
            file_size,
        })
    }
}

fn text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// The start and the file's size in `bytes 100-199/1000`.
fn content_range(headers: &HeaderMap) -> Option<(u64, Option<u64>)> {
    let (range, size) = text(headers, header::CONTENT_RANGE)?
        .strip_prefix("bytes ")?
        .split_once('/')?;
    Some((range.split_once('-')?.0.parse().ok()?, size.parse().ok()))
}
