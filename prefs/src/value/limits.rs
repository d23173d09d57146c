//! How deep a value may nest, how long its names may be, and how hard a load checks it.

/// How deep a stored value may nest. Each struct, collection, enum payload and `Some` is a level.
pub const MAX_DEPTH: usize = 128;

/// The longest name of a struct's field or an enum's variant, in bytes.
pub const MAX_NAME: usize = 1024;

/// The most kinds of stored field that one load examines, of those that the type does not write
/// again. Past that, the load reports no more of them, and a copy is kept before the value is
/// overwritten.
pub const MAX_PROBES: usize = 512;

/// Reading allows more, since a later version of a type may wrap each level in an `Option`.
pub(crate) const MAX_READ_DEPTH: usize = 2 * MAX_DEPTH + 2;
