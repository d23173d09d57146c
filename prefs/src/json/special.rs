//! The special keys. A value that JSON has no form for is an object with just one of them.

/// Bytes, in base64: `{"$bytes": "aGk="}`.
pub(super) const BYTES: &str = "$bytes";

/// A float that is not finite: `{"$float": "NaN"}`.
pub(super) const FLOAT: &str = "$float";

/// A map that cannot be an object, as its pairs: `{"$map": [[1, "one"]]}`.
pub(super) const MAP: &str = "$map";

/// A `Some` that would otherwise be taken for `None`: `{"$some": null}`.
pub(super) const SOME: &str = "$some";

pub(super) fn is_special(key: &str) -> bool {
    matches!(key, BYTES | FLOAT | MAP | SOME)
}
