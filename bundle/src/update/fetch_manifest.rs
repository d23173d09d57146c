//! Getting the manifest that a head names.

use bytes::Bytes;

use crate::format::head::{Claims, ManifestDelta};
use crate::format::manifest::{Release, hash};
use crate::format::{Damage, wire};
use crate::job::Reporter;
use crate::net::Client;
use crate::site::Kind;
use crate::{Error, Result};

/// Takes the shortest chain of deltas from one of the `manifests` on this device, which is empty if
/// one of them is the head's. If there is no chain, or it is broken, the manifest comes whole.
pub(crate) fn fetch_manifest<'a>(
    client: &Client,
    claims: &Claims,
    manifests: impl Iterator<Item = &'a Bytes>,
    reporter: &Reporter,
) -> Result<Release> {
    let fetch = |delta: &ManifestDelta, base: &[u8], is_whole: bool| {
        // A delta with wrong bytes gets no retries: the whole manifest is tried instead.
        let mut failures = if is_whole { 0 } else { client.retries };
        let mut remote = client.open(Kind::Manifest, &delta.file, reporter);
        let mut wire = vec![0; delta.file.size as usize];
        loop {
            remote.read(0, &mut wire, delta.file.size)?;
            remote.end_request();
            match wire::decode(&wire, base, &delta.result, delta.result_size as usize) {
                Ok(bytes) => return Ok(bytes),
                Err(Damage) => remote.reject(wire.len(), &mut failures)?,
            }
        }
    };
    let size = |chain: &[ManifestDelta]| chain.iter().map(|delta| delta.file.size).sum();
    let chains = manifests.filter_map(|bytes| Some((bytes, claims.chain_from(hash(bytes))?)));
    let chain = chains.min_by_key(|(_, chain)| size(chain));
    let followed = chain.map(|(start, chain)| {
        reporter.set_left(size(&chain));
        let follow = |base: Vec<u8>, delta| fetch(delta, &base, false);
        chain.iter().try_fold(start.to_vec(), follow)
    });
    let bytes = match followed {
        Some(Ok(bytes)) => bytes,
        Some(Err(error)) if !is_bad_file(&error) => return Err(error),
        _ => {
            reporter.set_left(claims.whole.size);
            fetch(&claims.delta_from([0; 32], claims.whole), &[], true)?
        }
    };
    let url = client.url(&Kind::Manifest.file_name(&claims.whole.hash));
    Release::decode(bytes.into()).map_err(|Damage| Error::invalid(url, "not a manifest"))
}

/// Whether the fault is in one file and not in the network, so that another file is worth a try.
fn is_bad_file(error: &Error) -> bool {
    error.is_missing_file() || matches!(error, Error::Corrupt { .. } | Error::Io { .. })
}
