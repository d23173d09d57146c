//! Moves the records of a stream's intact frames together.

use super::survey::Body;
use crate::file::stream::{Stream, StreamCopy};

/// The `bodies`, end to end. They must be in the order in which the stream has them.
///
/// To save memory, they are moved to the front of the stream's first copy. A body only ever moves
/// towards the front, so it overwrites none that is still to be moved.
pub(super) fn records(stream: Stream, bodies: &[Body]) -> Vec<u8> {
    let mut first = stream.first;
    let second = stream.second.unwrap_or_default();

    let mut gathered_len = 0;
    for body in bodies {
        let source = body.range.clone();
        let target = gathered_len..gathered_len + source.len();
        gathered_len = target.end;
        match body.copy {
            StreamCopy::First => first.copy_within(source, target.start),
            StreamCopy::Second => first[target].copy_from_slice(&second[source]),
        }
    }

    first.truncate(gathered_len);
    first
}
