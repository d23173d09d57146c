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
    // Wrong bytes are asked for again only if `failures` is under the client's retries.
    let fetch = |step: &ManifestDelta, base: &[u8], mut failures: u32| {
        let mut remote = client.open(Kind::Index, &step.file, reporter);
        let mut wire = vec![0; step.file.size as usize];
        loop {
            remote.read(0, &mut wire, step.file.size)?;
            remote.end_request();
            match wire::decode(&wire, base, &step.result, step.result_size as usize) {
                Ok(bytes) => return Ok(bytes),
                Err(Damage) => remote.reject(wire.len(), &mut failures)?,
            }
        }
    };
    let size = |steps: &[ManifestDelta]| steps.iter().map(|step| step.file.size).sum();
    let chains = manifests.filter_map(|bytes| Some((bytes, claims.steps_from(hash(bytes))?)));
    let chain = chains.min_by_key(|(_, steps)| size(steps));
    let followed = chain.map(|(start, steps)| {
        reporter.set_left(size(&steps));
        let follow = |base: Vec<u8>, step| fetch(step, &base, client.retries);
        steps.iter().try_fold(start.to_vec(), follow)
    });
    let bytes = match followed {
        Some(Ok(bytes)) => bytes,
        Some(Err(error)) if !is_bad_file(&error) => return Err(error),
        _ => {
            reporter.set_left(claims.whole.size);
            fetch(&claims.step([0; 32], claims.whole), &[], 0)?
        }
    };
    let url = client.url(&Kind::Index.file_name(&claims.whole.hash));
    Release::decode(bytes.into()).map_err(|Damage| Error::invalid(url, "not an index"))
}

/// Whether one file is wrong or missing, so that another may still come.
fn is_bad_file(error: &Error) -> bool {
    matches!(
        error,
        Error::Corrupt { .. }
            | Error::Io { .. }
            | Error::Http {
                status: 403 | 404 | 410,
                ..
            }
    )
}
