//! The bytes on a device and on a site. `docs/bundle-formats.md` describes them.

pub(crate) mod block;
pub(crate) mod catalog;
#[cfg(any(feature = "pack", feature = "update"))]
pub(crate) mod head;
pub(crate) mod index;
#[cfg(any(feature = "pack", feature = "update"))]
pub(crate) mod manifest;
#[cfg(any(feature = "pack", feature = "update"))]
pub(crate) mod seal;
#[cfg(any(feature = "pack", feature = "update"))]
pub(crate) mod wire;

/// Seven bytes that name a format, then its version.
pub(crate) type Magic = [u8; 8];

/// Stored bytes fail their check, or contradict each other. The caller knows whose they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Damage;

/// Whether `bytes` start as another version of the format `magic`, and if so, what to tell.
pub(crate) fn other_version(bytes: &[u8], magic: &Magic) -> Option<String> {
    let ([name @ .., found], [wanted @ .., known]) = (bytes.first_chunk::<8>()?, magic);
    (name == wanted && found != known)
        .then(|| format!("it is in format {found}, and this build reads format {known}"))
}

/// The checksum of stored bytes.
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    // A fuzzer cannot forge checksums, and would never get past them.
    if cfg!(fuzzing) {
        return 0;
    }
    twox_hash::XxHash3_64::oneshot(bytes)
}
