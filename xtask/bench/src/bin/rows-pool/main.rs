//! The `pool/` rows. Everyone runs on mimalloc, which is also a peer by itself.

mod buffer;
mod frame;
mod lease;
mod threads;

use harness::{Goal::Ratio, row};

#[global_allocator]
static HEAP: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    row("pool/lease", Ratio(1.4), lease::row);
    row("pool/frame", Ratio(2.5), frame::row);
    row("pool/threads", Ratio(2.0), threads::row);
    row("pool/handoff", Ratio(1.5), threads::handoff);
}
