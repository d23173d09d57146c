//! The file: a snapshot and a log of checksummed frames, in blocks that are each stored twice.
//!
//! ```text
//! file    | block 0 | its twin | block 1 | its twin | ...      `blocks`
//!           ^ a mark, then 4,088 bytes of the stream
//! stream  | header | snapshot ... | save | save | zeros |      `frame`, `scan`, `writer`
//! frame   | number | length | checksums | record | record |    `journal`
//! ```
//!
//! Each module uses only those before it in this list: `os`, `lock`, `copies`, `disk`, `blocks`,
//! `frame`, `scan`, `writer`, `open`, `salvage`.

mod blocks;
mod copies;
mod disk;
mod frame;
mod lock;
mod open;
mod os;
mod salvage;
mod scan;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use open::{conflicts, delete, open, open_read_only, save_as};
pub use salvage::Salvage;
pub(crate) use salvage::salvage;
