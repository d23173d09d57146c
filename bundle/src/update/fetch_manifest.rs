//! Getting the manifest that a head names.

use bytes::Bytes;

use crate::format::head::{Claims, ManifestDelta};
use crate::format::manifest::{Release, hash};
use crate::format::{Damage, wire};
use crate::job::Reporter;
use crate::net::{Client, RemoteFile};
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
    let fetch = |base: Vec<u8>, delta: &ManifestDelta| {
        // A delta with wrong bytes gets no retries: the whole manifest is tried instead.
        let mut failures = if base.is_empty() { 0 } else { client.retries };
        let (name, size) = (Kind::Manifest.file_name(&delta.file.hash), delta.file.size);
        let mut remote = RemoteFile::new(client, name, size, reporter);
        let mut wire = vec![0; size as usize];
        loop {
            remote.read(0, &mut wire, size)?;
            remote.end_request();
            match wire::decode(&wire, &base, &delta.result, delta.result_size as usize) {
                Ok(bytes) => return Ok(bytes),
                Err(Damage) => remote.reject(wire.len(), &mut failures)?,
            }
        }
    };
    let size = |chain: &[ManifestDelta]| chain.iter().map(|delta| delta.file.size).sum();
    let follow = |start: &[u8], chain: &[ManifestDelta]| {
        reporter.set_left(size(chain));
        chain.iter().try_fold(start.to_vec(), fetch)
    };
    let chains = manifests.filter_map(|bytes| Some((bytes, claims.chain_from(hash(bytes))?)));
    let shortest = chains.min_by_key(|(_, chain)| size(chain));
    let bytes = match shortest.map(|(start, chain)| follow(start, &chain)) {
        Some(Ok(bytes)) => bytes,
        Some(Err(error)) if !is_bad_file(&error) => return Err(error),
        _ => follow(&[], &[claims.delta_from([0; 32], claims.whole)])?,
    };
    let url = client.url(&Kind::Manifest.file_name(&claims.whole.hash));
    Release::decode(bytes.into()).map_err(|Damage| Error::invalid(url, "not a manifest"))
}

/// Whether the fault is in one file and not in the network, so that another file is worth a try.
fn is_bad_file(error: &Error) -> bool {
    error.is_missing_file() || matches!(error, Error::Corrupt { .. } | Error::Io { .. })
}
