//! Blocks and manifests as they travel: zstd, against a base for a delta, or raw if that is no
//! longer.

use zstd_safe::{CCtx, CParameter, DCtx};

use super::Damage;
use super::manifest::{Hash, hash};

/// Turns `wire` back into `size` bytes, which are still to be checked.
pub(crate) fn expand<'a>(
    wire: &'a [u8],
    base: &[u8],
    size: usize,
    buffer: &'a mut Vec<u8>,
) -> Result<&'a [u8], Damage> {
    if wire.len() == size {
        return Ok(wire);
    }
    buffer.clear();
    buffer.reserve(size);
    let mut context = DCtx::create();
    context.ref_prefix(base).map_err(|_| Damage)?;
    // This writes within the buffer's capacity, whatever size the frame claims.
    match context.decompress(buffer, wire) {
        Ok(len) if len == size => Ok(buffer),
        _ => Err(Damage),
    }
}

/// Turns `wire` back into the `size` bytes that have the hash `expected`.
pub(crate) fn decode(
    wire: &[u8],
    base: &[u8],
    expected: &Hash,
    size: usize,
) -> Result<Vec<u8>, Damage> {
    let mut buffer = Vec::new();
    let bytes = expand(wire, base, size, &mut buffer)?;
    let is_right = hash(bytes) == *expected;
    is_right.then(|| bytes.into()).ok_or(Damage)
}

/// `bytes` on their own.
pub(crate) fn whole(bytes: &[u8]) -> Vec<u8> {
    encode(bytes, &[], [1, 9])
}

/// `bytes` for a player who has `base`. Most players fetch this, so it gets more time.
pub(crate) fn delta(bytes: &[u8], base: &[u8]) -> Vec<u8> {
    // Below level 5, zstd skips over short matches in compressed data.
    let small = base.len() + bytes.len() <= 2 << 20;
    encode(bytes, base, [5, if small { 19 } else { 9 }])
}

fn encode(bytes: &[u8], base: &[u8], [quick, thorough]: [i32; 2]) -> Vec<u8> {
    let mut best = compress(bytes, base, quick);
    // Most of a game is compressed already, or is all but unchanged. The quick try finds that out.
    if (bytes.len() / 256..bytes.len() - bytes.len() / 64).contains(&best.len()) {
        best = std::cmp::min_by_key(best, compress(bytes, base, thorough), Vec::len);
    }
    let is_shorter = best.len() < bytes.len();
    if is_shorter { best } else { bytes.into() }
}

fn compress(bytes: &[u8], base: &[u8], level: i32) -> Vec<u8> {
    const VALID: &str = "zstd takes these settings, and the buffer has room";
    let window = (base.len() + bytes.len()).next_power_of_two().ilog2();
    let mut context = CCtx::create();
    for parameter in [
        CParameter::CompressionLevel(level),
        CParameter::WindowLog(window.max(10)),
        CParameter::ContentSizeFlag(false),
        // The usual tables forget most of a long base.
        CParameter::EnableLongDistanceMatching(base.len() > 32 << 10),
        // The default of 64 bytes finds nothing between edits that are closer together.
        CParameter::LdmMinMatch(16),
    ] {
        context.set_parameter(parameter).expect(VALID);
    }
    context.ref_prefix(base).expect(VALID);
    let mut out = Vec::with_capacity(zstd_safe::compress_bound(bytes.len()));
    context.compress2(&mut out, bytes).expect(VALID);
    out.shrink_to_fit();
    out
}
