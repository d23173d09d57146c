//! The file: a snapshot and a log of checksummed frames, in blocks that are each stored twice.
//!
//! ```text
//! file    | block 0 | its twin | block 1 | its twin | ...      `blocks`, `stream`
//!           ^ a mark, then 4,088 bytes of the stream
//! stream  | header | snapshot ... | save | save | zeros |      `scan`, `draft`, `writer`
//! frame   | number | length | checksums | record | record |    `frame`, `record`
//! ```
//!
//! Each module uses only those before it in this list: `os`, `lock`, `copies`, `disk`, `blocks`,
//! `lenient`, `stream`, `frame`, `header`, `scan`, `stamp`, `draft`, `writer`, `open`, `salvage`,
//! `delete`.

mod blocks;
mod copies;
mod delete;
mod disk;
mod draft;
mod frame;
mod header;
mod lenient;
mod lock;
mod open;
mod os;
mod salvage;
mod scan;
mod stamp;
mod stream;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use delete::delete;
pub(crate) use open::{conflicts, is_same, open, open_read_only, open_to_replace};
pub use salvage::Salvage;
pub(crate) use salvage::salvage;
