//! Getting the manifest that a head names.

use bytes::Bytes;

use crate::format::head::Claims;
use crate::format::manifest::{Release, SiteFile, hash};
use crate::format::{Damage, wire};
use crate::job::Reporter;
use crate::net::Client;
use crate::site::Kind;
use crate::{Error, Result};

/// Takes it from the `manifests` on this device if it can, else as a delta from one, else whole.
pub(super) fn fetch_manifest<'a>(
    client: &Client,
    claims: &Claims,
    manifests: impl Iterator<Item = &'a Bytes>,
    reporter: &Reporter,
) -> Result<Release> {
    let fetch = |file: &SiteFile, base: &[u8], retries: u32| {
        reporter.set_left(file.size);
        let mut remote = client.open(Kind::Index, file, reporter);
        let mut wire = vec![0; file.size as usize];
        let mut failures = client.retries - retries;
        loop {
            remote.read(0, &mut wire, file.size)?;
            remote.end_request();
            match wire::decode(&wire, base, &claims.manifest, claims.manifest_size as usize) {
                Ok(bytes) => return Ok(Bytes::from(bytes)),
                Err(Damage) => remote.reject(wire.len(), &mut failures)?,
            }
        }
    };
    let here: Vec<_> = manifests.map(|bytes| (hash(bytes), bytes)).collect();
    let find = |wanted| {
        here.iter()
            .find(|(hash, _)| *hash == wanted)
            .map(|(_, bytes)| *bytes)
    };
    let deltas = claims
        .deltas
        .iter()
        .filter_map(|(base, file)| Some((file, find(*base)?)));
    let bytes = match (
        find(claims.manifest),
        deltas.min_by_key(|(file, _)| file.size),
    ) {
        (Some(bytes), _) => Bytes::copy_from_slice(bytes),
        (None, Some((file, base))) => match fetch(file, base, 0) {
            Err(Error::Corrupt { .. }) => fetch(&claims.whole, &[], client.retries)?,
            bytes => bytes?,
        },
        (None, None) => fetch(&claims.whole, &[], client.retries)?,
    };
    let url = client.url(&Kind::Index.file_name(&claims.whole.hash));
    Release::decode(bytes).map_err(|Damage| Error::invalid(url, "not an index"))
}
