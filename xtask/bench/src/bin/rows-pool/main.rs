//! The `pool/` rows. Everyone runs on mimalloc, which is also a peer by itself.

mod buffer;
mod frame;
mod handoff;
mod lease;
mod shared_peers;
mod threads;

use harness::Goal::Ratio;
use harness::row;

#[global_allocator]
static HEAP: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    row("pool/lease", Ratio(1.1), lease::cases);
    row("pool/frame", Ratio(2.5), frame::cases);
    row("pool/threads", Ratio(2.0), threads::cases);
    row("pool/handoff", Ratio(1.2), handoff::cases);
}
