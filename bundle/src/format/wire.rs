//! Blocks and manifests as they travel: zstd, against a base for a delta, or raw if that is no
//! longer.

use zstd_safe::{CCtx, CParameter, DCtx};

use super::Damage;
use super::manifest::{Hash, hash};

/// A delta gets zstd's slowest level only if its base and its bytes together are at most this long.
const SMALL_DELTA: usize = 2 << 20;
/// zstd's usual tables forget most of a base that is longer than this.
const LONG_BASE: usize = 32 << 10;
/// The smallest window that zstd accepts, as a power of two.
const MIN_WINDOW_LOG: u32 = 10;

/// Two levels of zstd. The thorough one is tried only if the quick one shows that it could pay.
struct Levels {
    quick: i32,
    thorough: i32,
}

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
    if hash(bytes) != *expected {
        return Err(Damage);
    }
    Ok(bytes.into())
}

/// Compresses `bytes` on their own.
pub(crate) fn whole(bytes: &[u8]) -> Vec<u8> {
    let levels = Levels {
        quick: 1,
        thorough: 9,
    };
    encode(bytes, &[], levels)
}

/// Compresses `bytes` for a player who has `base`. Most players fetch this, so it gets more time.
pub(crate) fn delta(bytes: &[u8], base: &[u8]) -> Vec<u8> {
    let is_small = base.len() + bytes.len() <= SMALL_DELTA;
    let levels = Levels {
        // Below level 5, zstd skips over short matches in compressed data.
        quick: 5,
        thorough: if is_small { 19 } else { 9 },
    };
    encode(bytes, base, levels)
}

fn encode(bytes: &[u8], base: &[u8], levels: Levels) -> Vec<u8> {
    let mut best = compress(bytes, base, levels.quick);

    // Most of a game is compressed already, or is almost unchanged. The quick try finds that out.
    let hardly_shrinks = best.len() >= bytes.len() - bytes.len() / 64;
    let is_tiny = best.len() < bytes.len() / 256;
    if !hardly_shrinks && !is_tiny {
        let thorough = compress(bytes, base, levels.thorough);
        if thorough.len() < best.len() {
            best = thorough;
        }
    }

    if best.len() < bytes.len() {
        best
    } else {
        bytes.into()
    }
}

fn compress(bytes: &[u8], base: &[u8], level: i32) -> Vec<u8> {
    const VALID: &str = "zstd takes these settings, and the buffer has room";

    let window_log = (base.len() + bytes.len()).next_power_of_two().ilog2();
    let mut context = CCtx::create();
    for parameter in [
        CParameter::CompressionLevel(level),
        CParameter::WindowLog(window_log.max(MIN_WINDOW_LOG)),
        CParameter::ContentSizeFlag(false),
        CParameter::EnableLongDistanceMatching(base.len() > LONG_BASE),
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
